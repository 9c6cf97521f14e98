"""For `gunicorn wsgi:app`."""

import os

from ratefive.services.jobs import schedule
from ratefive.web import create_app

os.umask(0o077)  # what the site writes is for its own user alone
app = create_app()
schedule.start(app.extensions["site"])
