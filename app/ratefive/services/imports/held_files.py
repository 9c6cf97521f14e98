"""Uploads that wait for the answer to a question. They are in the data folder, which all of a
site's servers share, and are no part of a backup.
"""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ratefive.services.site import Site
from ratefive.store.files import locked

MINUTES_HELD = 30
MOST_BYTES_HELD = 200_000_000  # for all visitors together
MOST_FILES_HELD = 1_000


def hold(site: Site, visitor: str, data: bytes) -> str:
    """Returns the ticket for `fetch`. A visitor's earlier file makes way."""
    _folder(site).mkdir(mode=0o700, exist_ok=True)
    with _held(site, visitor) as path:
        path.unlink(missing_ok=True)
        _sweep(site, room_for=len(data))
        path.touch(mode=0o600)
        path.write_bytes(data)
    return _digest(data)


def fetch(site: Site, visitor: str, ticket: str) -> bytes | None:
    """None if the file has gone, or another has taken its place."""
    with _held(site, visitor) as path:
        data = path.read_bytes() if path.exists() and not _has_expired(path) else None
    return data if data is not None and _digest(data) == ticket else None


def release(site: Site, visitor: str) -> None:
    with _held(site, visitor) as path:
        path.unlink(missing_ok=True)


def delete_expired(site: Site) -> None:
    if _folder(site).exists():
        with locked(site.settings.home / "held.lock"):
            _sweep(site, room_for=0)


def _sweep(site: Site, room_for: int) -> None:
    """The largest files go first, so that a few huge uploads can't push out the ordinary ones."""
    smallest_first = sorted(_folder(site).iterdir(), key=lambda path: path.stat().st_size)
    room, places = MOST_BYTES_HELD - room_for, MOST_FILES_HELD - bool(room_for)
    for path in smallest_first:
        size = path.stat().st_size
        if _has_expired(path) or size > room or not places:
            path.unlink()
        else:
            room, places = room - size, places - 1


@contextmanager
def _held(site: Site, visitor: str) -> Iterator[Path]:
    with locked(site.settings.home / "held.lock"):
        yield _folder(site) / _digest(visitor.encode())


def _has_expired(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > 60 * MINUTES_HELD


def _folder(site: Site) -> Path:
    return site.settings.home / "held"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
