"""For `gunicorn wsgi:app`."""

from ratefive.web import create_app
from ratefive.web.housekeeping import keep_house

app = create_app()
keep_house(app)
