"""For `gunicorn wsgi:app`."""

from ratefive.services.operations.backups import back_up_daily
from ratefive.web import create_app

app = create_app()
back_up_daily(app.extensions["site"].settings)
