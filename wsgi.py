"""For `gunicorn wsgi:app`."""

from ratefive.web import create_app

app = create_app()
