"""Backups on request, and the daily one. None waits for a job, or hides its news."""

import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ratefive.domain.errors import BadInputError, NotFoundError, RateFiveError
from ratefive.services.site import Site
from ratefive.store import backups
from ratefive.store.backups import Backup, BackupKind

INTERVAL = timedelta(days=1)
OVERDUE_AFTER = INTERVAL + timedelta(hours=1)
_FIRST_BACKUP_AT = time.monotonic() + 50  # a new site is busy getting ready


def back_up(site: Site, destination: Path | None) -> Path:
    """A full backup: in the file or folder given, or else among the site's own."""
    home = site.settings.home
    if destination and destination.is_dir():
        destination /= backups.new_name(BackupKind.FULL)
    if destination and destination.exists():
        raise BadInputError(f"{destination} exists already; choose another name.")
    if destination and not destination.parent.is_dir():
        raise BadInputError(f"There is no folder {destination.parent}; make it first.")
    with backups.turn_to_back_up(home):
        return backups.make(home, site.database, BackupKind.FULL, destination)


def back_up_now(site: Site) -> None:
    """A full backup among the site's own. Copying in the web worker would slow its pages."""
    child = subprocess.run(
        [sys.executable, "-P", "-m", "ratefive", "backup"],
        env=site.settings.child_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if child.returncode:
        cause = child.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
        raise RateFiveError(f"The backup failed. {cause or 'It was cut off.'}")


def back_up_if_due(site: Site) -> Path | None:
    """Of any number of processes that ask at once, one makes the daily backup."""
    home = site.settings.home
    with backups.turn_to_back_up(home):
        return backups.make(home, site.database, BackupKind.DAILY) if _is_due(home) else None


def server_should_back_up(site: Site) -> bool:
    home = site.settings.home
    is_new = not backups.listed(home, BackupKind.DAILY) and time.monotonic() < _FIRST_BACKUP_AT
    return not is_new and _is_due(home)


def kept(site: Site) -> list[Backup]:
    """Newest first."""
    return backups.listed(site.settings.home)


def named(site: Site, name: str) -> Backup:
    for backup in kept(site):
        if backup.path.name == name:
            return backup
    raise NotFoundError("There is no such backup; a newer one may have replaced it.")


def is_overdue(site: Site) -> bool:
    daily = backups.listed(site.settings.home, BackupKind.DAILY)
    return bool(daily) and datetime.now(UTC) - daily[0].made_at > OVERDUE_AFTER


def _is_due(home: Path) -> bool:
    now = datetime.now(UTC)
    return all(
        abs(now - each.made_at) >= INTERVAL for each in backups.listed(home, BackupKind.DAILY)
    )
