"""A backup's file: a zip of the database, the secret key and perhaps a snapshot."""

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ratefive.domain.errors import BadInputError, NewerVersionError, StorageError
from ratefive.store.files import sync

FORMAT = 1
MANIFEST = "backup.json"
COMPRESSION_LEVEL = 1  # several times as quick as zlib's default, for a little more room

_REQUIRED = {"ratefive.db", "secret-key"}
_OF_A_SNAPSHOT = re.compile(
    r"snapshots/(in-service|[0-9]{6}/(record\.json|model/\w[\w.-]*\.(npy|json)))"
)


def pack(path: Path, files: Mapping[str, Path]) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    draft = path.with_name(f"{path.name}.part")
    draft.unlink(missing_ok=True)
    try:
        with (
            open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file,
            ZipFile(
                file, "w", ZIP_DEFLATED, compresslevel=COMPRESSION_LEVEL, strict_timestamps=False
            ) as archive,
        ):
            archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "files": list(files)}))
            for name, source in files.items():
                archive.write(source, name)
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def unpack(path: Path, folder: Path) -> None:
    """Each file is checked against the zip's checksum as it is read."""
    with path.open("rb") as file, _explaining_damage(path), ZipFile(file) as archive:
        names = _checked_names(archive, path)
        needed = sum(archive.getinfo(name).file_size for name in names)
        if needed > shutil.disk_usage(folder).free:
            raise StorageError(f"{path.name} needs {needed / 1e6:,.0f} MB; free some disk space.")
        for name in names:
            Path(archive.extract(name, folder)).chmod(0o600)
    for each in folder.rglob("*"):
        sync(each)


def secret_key_in(path: Path) -> str:
    with path.open("rb") as file, _explaining_damage(path), ZipFile(file) as archive:
        _checked_names(archive, path)
        return archive.read("secret-key").decode()


def damaged(path: Path) -> BadInputError:
    return BadInputError(f"{path.name} is damaged, cut off or no backup; copy it again.")


def _checked_names(archive: ZipFile, path: Path) -> list[str]:
    for entry in archive.infolist():  # zipfile would take these for faults of the disk
        if entry.header_offset < 0 or entry.compress_type not in (ZIP_DEFLATED, ZIP_STORED):
            raise damaged(path)
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise NewerVersionError(path.name)
    names = [name for name in archive.namelist() if name != MANIFEST]
    for name in names:
        if name not in _REQUIRED and not _OF_A_SNAPSHOT.fullmatch(name):
            raise BadInputError(f"{path.name} holds {name!r}, which no backup does; use another.")
    if sorted(names) != sorted(manifest["files"]) or not _REQUIRED.issubset(names):
        raise damaged(path)
    return names


@contextmanager
def _explaining_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError):
        raise damaged(path) from None
