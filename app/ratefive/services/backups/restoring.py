"""Fills an empty database: from a backup, or by moving a site from SQLite to PostgreSQL.

A backup is unpacked and checked aside, then put in place, the database last.
"""

import shutil
from contextlib import closing
from functools import partial
from pathlib import Path

from ratefive.domain.errors import BadInputError, NewerVersionError, StorageError
from ratefive.services.jobs.progress import Report
from ratefive.services.site import RESTORE_STAGING, Site
from ratefive.settings import Settings
from ratefive.store import archives, data_sets, dumps, moving
from ratefive.store.database import Database
from ratefive.store.files import locked, sync
from ratefive.store.schema import migrate

PLACED_FIRST = ("secret-key", "snapshots")


def restore(settings: Settings, backup: Path) -> bool:
    """Returns whether the backup held its data set."""
    home, staging = settings.home, settings.home / RESTORE_STAGING
    if backup.resolve().is_relative_to(staging.resolve()):
        raise BadInputError(f"Restoring clears {staging}; move the backup out of there.")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(home / "setup.lock"):  # a server that starts meanwhile waits
        _check_empty(settings)
        _take_back(home)
        staging.mkdir(mode=0o700)
        try:
            archives.unpack(backup, staging)
            has_data_set = _bring_up_to_date(staging, backup)
            _put_in_place(settings, staging)
        except BaseException:
            if not _has_database(settings):
                _take_back(home)
            raise
        shutil.rmtree(staging)
        sync(home)
    return has_data_set


def move(site: Site, url: str, report: Report) -> int:
    """Returns the number of rows moved. The data folder goes on holding snapshots and the key."""
    with closing(Database(site.settings.home, url)) as target:
        return moving.move(site.database, target, partial(report, "Moving to PostgreSQL"))


def _check_empty(settings: Settings) -> None:
    home = settings.home
    has_files = any((home / name).exists() for name in PLACED_FIRST)
    if settings.database_url and _has_database(settings):
        raise BadInputError("RATEFIVE_DATABASE_URL holds a site already; name an empty database.")
    if _has_database(settings) or (has_files and not (home / RESTORE_STAGING).exists()):
        raise BadInputError(f"{home} holds a site already; set RATEFIVE_HOME to an empty folder.")


def _has_database(settings: Settings) -> bool:
    if not settings.database_url:
        return any(settings.home.glob(f"{dumps.FILE_NAME}*"))  # a stray log would corrupt ours
    with closing(Database(settings.home, settings.database_url)) as database:
        return dumps.holds_anything(database)


def _take_back(home: Path) -> None:
    (home / "secret-key").unlink(missing_ok=True)
    for folder in ("snapshots", RESTORE_STAGING):
        shutil.rmtree(home / folder, ignore_errors=True)


def _bring_up_to_date(staging: Path, backup: Path) -> bool:
    with closing(Database(staging, None)) as database:
        try:
            is_sound = dumps.is_sound(database)
        except StorageError:
            is_sound = False
        if not is_sound:
            raise archives.damaged(backup)
        try:
            migrate(database)
        except NewerVersionError:
            raise NewerVersionError(backup.name) from None
        dumps.make_ready_to_serve(database)
        data_sets.remove_inactive(database)  # one that was being loaded at the time
        with database.reading() as connection:
            return data_sets.active(connection) is not None


def _put_in_place(settings: Settings, staging: Path) -> None:
    home = settings.home
    for name in PLACED_FIRST:
        if (staging / name).exists():
            (staging / name).rename(home / name)
    sync(home)
    if not settings.database_url:
        (staging / dumps.FILE_NAME).rename(home / dumps.FILE_NAME)
        return
    with (
        closing(Database(staging, None)) as source,
        closing(Database(home, settings.database_url)) as target,
    ):
        moving.copy_database(source, target, on_progress=lambda _share: None)
