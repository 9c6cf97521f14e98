"""A zip file or a folder, seen as one set of files."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ratefive.errors import BadInputError


@dataclass(frozen=True)
class Member:
    path: PurePosixPath  # inside the bundle
    size: int  # bytes, unpacked
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()


@contextmanager
def open_bundle(path: Path) -> Iterator[list[Member]]:
    """List the files, without macOS's litter. A failure to read one becomes a BadInputError."""
    try:
        if path.is_dir():
            yield _without_litter(_list_folder(path))
        else:
            with _open_zip(path) as archive:
                yield _without_litter(_list_zip(archive))
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise BadInputError(f"{path.name} is damaged or cut off; download it again.") from None
    except NotImplementedError:
        raise BadInputError(f"{path.name} is packed in an unusual way; unpack it first.") from None
    except OSError as error:
        reason = error.strerror or error
        raise BadInputError(f"{error.filename or path} can't be read: {reason}.") from None


def _open_zip(path: Path) -> zipfile.ZipFile:
    with path.open("rb") as stream:
        if stream.read(2) != b"PK":
            raise BadInputError(f"{path.name} is not a zip file; give a zip file or a folder.")
    archive = zipfile.ZipFile(path)
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        archive.close()
        raise BadInputError(f"{path.name} is locked with a password; unpack it first.")
    return archive


def _list_zip(archive: zipfile.ZipFile) -> Iterator[Member]:
    for entry in archive.infolist():
        if not entry.is_dir():
            path = PurePosixPath(entry.filename.replace("\\", "/"))  # as older Windows tools write
            yield Member(path, entry.file_size, partial(archive.open, entry))


def _list_folder(folder: Path) -> Iterator[Member]:
    # Unpacking adds at most one level, and a slip such as "/" must not walk the whole disk.
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        if path.is_file():
            inside = PurePosixPath(path.relative_to(folder).as_posix())
            yield Member(inside, path.stat().st_size, partial(_open_file, path))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _without_litter(members: Iterator[Member]) -> list[Member]:
    return [
        member
        for member in members
        if not any(part == "__MACOSX" or part.startswith("._") for part in member.path.parts)
    ]
