"""What each browser sent last, and how it was answered: one small file a browser.

Not a table, because every rating would wait for two more commits. A file's lock makes a second
request wait for the first in any worker, and a killed worker frees it.
"""

import fcntl
import json
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from ratefive.domain.errors import StorageError
from ratefive.services.site import Site

FOLDER = "sent-forms"
SECONDS_KEPT = 24 * 3600  # longer than the admin stays signed in
MOST_BROWSERS = 10_000  # about 40 MB

log = logging.getLogger(__name__)


@dataclass
class Sent:
    last_answer: str = ""  # encrypted
    answered_with_pages: list[str] = field(default_factory=list)  # digests of forms


@contextmanager
def held(site: Site, browser: str) -> Iterator[Sent]:
    """One holder at a time for each browser. What the block changes is saved."""
    path = site.settings.home / FOLDER / browser
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
        file = path.open("r+b", buffering=0)
    except OSError as error:
        raise StorageError(f"{path.parent} can't be written to ({error.strerror}).") from error
    with file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            sent = Sent(**json.load(file))
        except ValueError:  # new, or cut off by a crash
            sent = Sent()
        yield sent
        try:
            file.seek(0)
            file.write(json.dumps(vars(sent)).encode())
            file.truncate()
        except OSError as error:  # the form has been carried out, so its answer must stand
            log.error("A form's answer couldn't be kept: %s", error.strerror)


def sweep(site: Site) -> None:
    ages = {}
    for path in (site.settings.home / FOLDER).glob("*"):
        with suppress(FileNotFoundError):  # another worker swept it first
            ages[path] = time.time() - path.stat().st_mtime
    for place, path in enumerate(sorted(ages, key=ages.__getitem__)):
        if place >= MOST_BROWSERS or ages[path] > SECONDS_KEPT:
            path.unlink(missing_ok=True)
