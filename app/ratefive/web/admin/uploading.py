"""Taking large files from the admin."""

from flask import request, session
from werkzeug.datastructures import FileStorage
from werkzeug.utils import secure_filename

from ratefive.services.accounts import admin_access
from ratefive.services.datasets import uploads
from ratefive.web.context import site

LONGEST_FILE_NAME = 100


def make_room(_endpoint: str | None, _values: object) -> None:
    """A `url_value_preprocessor` runs before the check for forgery, which reads the whole body."""
    if admin_access.is_valid(site(), session.get("admin", "")):
        request.max_content_length = uploads.MOST_BYTES


def safe_name(file: FileStorage) -> str:
    name = secure_filename(file.filename or "")[-LONGEST_FILE_NAME:]
    # Only ASCII is kept, which can leave nothing of a name but its ending.
    return name if "." in name else f"{file.name}.{name}".rstrip(".")
