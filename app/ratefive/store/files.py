"""Locks and whole-or-nothing writes in the data folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

OTHERS_RIGHTS = 0o077


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """A lock that holds across threads and processes, and that a dying holder frees.

    Without `wait`, one that is held raises `BlockingIOError`.
    """
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


def make_private(path: Path) -> None:
    """Take away what other users may do with a file or folder, if it is there and is ours."""
    with suppress(FileNotFoundError, PermissionError):
        if (mode := path.stat().st_mode) & OTHERS_RIGHTS:
            path.chmod(mode & ~OTHERS_RIGHTS)


def sync(path: Path) -> None:
    """Put a file, or a folder's list of names, on disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_text(path: Path, text: str) -> None:
    """Readers see the old text or the new, never a part. Only the owner can read the file."""
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
        draft = Path(file.name)
    try:
        draft.write_text(text, encoding="utf-8")
        sync(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
