"""A zip file or a folder, seen as one set of files."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ratefive.domain.errors import BadInputError

# zipfile unpacks no more of these than is asked for. With the others it has no bound.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True)
class BundledFile:
    path: PurePosixPath  # inside the bundle
    size: int  # bytes, unpacked
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read(self.size + 1)  # bounded, as a zip file can lie about its sizes


@contextmanager
def open_bundle(path: Path) -> Iterator[list[BundledFile]]:
    """List the files, without macOS's litter. A failure to read one becomes a BadInputError."""
    with _explaining_failures(path.name):
        if path.is_dir():
            yield _without_litter(_list_folder(path))
        else:
            with path.open("rb") as stream, _open_zip(stream, path.name) as archive:
                yield _without_litter(_list_zip(archive))


@contextmanager
def open_upload(data: bytes, name: str, most_bytes: int) -> Iterator[list[BundledFile]]:
    """As `open_bundle`, for a stranger's zip file, which may unpack to at most `most_bytes`."""
    with _explaining_failures(name), _open_zip(io.BytesIO(data), name) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > most_bytes:
            raise BadInputError(
                f"{name} unpacks to more than {most_bytes // 1_000_000} MB; "
                "unpack it, and give only the file with the ratings."
            )
        if any(entry.compress_type not in _BOUNDED_METHODS for entry in archive.infolist()):
            raise NotImplementedError
        yield _without_litter(_list_zip(archive))


@contextmanager
def _explaining_failures(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise _damaged(name) from None
    except NotImplementedError:
        raise BadInputError(f"{name} is packed in an unusual way; unpack it first.") from None
    except OSError as error:
        reason = error.strerror or error
        raise BadInputError(f"{error.filename or name} can't be read: {reason}.") from None


def _damaged(name: str) -> BadInputError:
    return BadInputError(f"{name} is damaged or cut off; download it again.")


def _open_zip(stream: IO[bytes], name: str) -> zipfile.ZipFile:
    if stream.read(2) != b"PK":
        raise BadInputError(f"{name} is not a zip file; give a zip file or a folder.")
    try:
        archive = zipfile.ZipFile(stream)
    except ValueError:  # a garbled file name
        raise _damaged(name) from None
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise BadInputError(f"{name} is locked with a password; unpack it first.")
    return archive


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(entry)
    except (ValueError, OverflowError) as error:  # a garbled name or offset
        raise zipfile.BadZipFile from error


def _list_zip(archive: zipfile.ZipFile) -> Iterator[BundledFile]:
    for entry in archive.infolist():
        if not entry.is_dir():
            path = PurePosixPath(entry.filename.replace("\\", "/"))  # as older Windows tools write
            yield BundledFile(path, entry.file_size, partial(_open_entry, archive, entry))


def _list_folder(folder: Path) -> Iterator[BundledFile]:
    # Unpacking adds at most one level, and a slip such as "/" must not walk the whole disk.
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        if path.is_file():
            inside = PurePosixPath(path.relative_to(folder).as_posix())
            yield BundledFile(inside, path.stat().st_size, partial(_open_file, path))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _without_litter(members: Iterator[BundledFile]) -> list[BundledFile]:
    return [
        member
        for member in members
        if not any(part == "__MACOSX" or part.startswith("._") for part in member.path.parts)
    ]
