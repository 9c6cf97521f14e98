"""For `gunicorn wsgi:app`."""

import os

from ratefive.web import create_app
from ratefive.web.middleware.housekeeping import keep_house

os.umask(0o077)  # what the site writes is for its own user alone
app = create_app()
keep_house(app)
