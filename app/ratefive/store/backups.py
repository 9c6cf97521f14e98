"""Making backups, and the folder in which the site keeps them."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from ratefive.store import archives, dumps
from ratefive.store.database import Database
from ratefive.store.files import locked
from ratefive.store.snapshots import SnapshotFolder


class BackupKind(StrEnum):
    DAILY = "daily"
    UPGRADE = "upgrade"
    FULL = "full"


KEPT = {BackupKind.DAILY: 7, BackupKind.UPGRADE: 3}  # a full one is the admin's own, and stays

_TIME = "%Y-%m-%d-%H%M%S"
_NAME = re.compile(rf"({'|'.join(BackupKind)})-(.+)\.zip")


@dataclass(frozen=True)
class Backup:
    path: Path
    kind: BackupKind
    made_at: datetime
    size: int  # bytes


def new_name(kind: BackupKind) -> str:
    return f"{kind}-{datetime.now(UTC):{_TIME}}.zip"


def listed(home: Path, kind: BackupKind | None = None) -> list[Backup]:
    """Newest first."""
    found = []
    for path in _folder(home).glob(f"{kind or '*'}-*.zip"):
        if named := _NAME.fullmatch(path.name):
            with suppress(ValueError, FileNotFoundError):  # not named by us, or pruned just now
                made_at = datetime.strptime(named[2], _TIME).replace(tzinfo=UTC)
                found.append(Backup(path, BackupKind(named[1]), made_at, path.stat().st_size))
    return sorted(found, key=lambda backup: backup.made_at, reverse=True)


@contextmanager
def turn_to_back_up(home: Path) -> Iterator[None]:
    """Backups wait for each other, but neither for a job nor for a writer."""
    _folder(home).mkdir(mode=0o700, exist_ok=True)
    with locked(home / "backup.lock"):
        yield


def make(home: Path, database: Database, kind: BackupKind, path: Path | None = None) -> Path:
    """Only in one's `turn_to_back_up`."""
    path = path or _folder(home) / new_name(kind)
    with _workshop(home) as workshop:
        # The snapshot is chosen first, so that the database has every film that it names.
        snapshots = SnapshotFolder(home / "snapshots")
        files = snapshots.files_in_service(workshop) if kind is BackupKind.FULL else {}
        files = {f"snapshots/{name}": file for name, file in files.items()}
        files["secret-key"] = home / "secret-key"
        files[dumps.FILE_NAME] = dumps.dump(database, workshop, whole=kind is BackupKind.FULL)
        archives.pack(path, files)
    if kind in KEPT:
        # A clock that was once ahead must not make the new one look like the oldest.
        others = [backup for backup in listed(home, kind) if backup.path != path]
        for old in others[KEPT[kind] - 1 :]:
            old.path.unlink()
    return path


def make_before_migration(home: Path, database: Database) -> None:
    with turn_to_back_up(home):
        make(home, database, BackupKind.UPGRADE)


@contextmanager
def _workshop(home: Path) -> Iterator[Path]:
    """An empty folder, after clearing away what a killed backup left."""
    for part in _folder(home).glob("*.zip.part"):
        part.unlink()
    workshop = _folder(home) / "draft"
    shutil.rmtree(workshop, ignore_errors=True)
    workshop.mkdir(mode=0o700)
    try:
        yield workshop
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


def _folder(home: Path) -> Path:
    return home / "backups"
