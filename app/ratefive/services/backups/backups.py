"""Backups on request, and the daily one. None is a job, so none waits for a job or hides one."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ratefive.domain.errors import BadInputError, NotFoundError, RateFiveError
from ratefive.services.site import Site
from ratefive.settings import Settings
from ratefive.store import backups
from ratefive.store.backups import Backup, Kind

INTERVAL = timedelta(days=1)
OVERDUE_AFTER = INTERVAL + timedelta(hours=1)
SECONDS_BETWEEN_CHECKS = 60
SECONDS_BEFORE_RETRY = 900  # each try on a full disk takes the last of its room for a moment


def back_up(site: Site, destination: Path | None) -> Path:
    """A full backup: in the file or folder given, or else among the site's own."""
    home = site.settings.home
    if destination and destination.is_dir():
        destination /= backups.new_name(Kind.FULL)
    if destination and destination.exists():
        raise BadInputError(f"{destination} exists already; choose another name.")
    if destination and not destination.parent.is_dir():
        raise BadInputError(f"There is no folder {destination.parent}; make it first.")
    with backups.turn_to_back_up(home):
        return backups.make(home, site.database, Kind.FULL, destination)


def back_up_now(site: Site) -> None:
    """A full backup among the site's own, for a web worker to wait for."""
    child = _back_up_in_a_child(site.settings, output=subprocess.PIPE)
    if child.returncode:
        cause = child.stdout.strip().rpartition("\n")[2].removeprefix("Error: ")
        raise RateFiveError(f"The backup failed. {cause or 'It was cut off.'}")


def back_up_if_due(site: Site) -> Path | None:
    """Of any number of processes that ask at once, one makes the daily backup."""
    home = site.settings.home
    with backups.turn_to_back_up(home):
        return backups.make(home, site.database, Kind.DAILY) if _is_due(home) else None


def back_up_daily(settings: Settings) -> None:
    """From now on, for as long as this process lives."""
    threading.Thread(target=_watch_the_clock, args=(settings,), daemon=True).start()


def kept(site: Site) -> list[Backup]:
    """Newest first."""
    return backups.listed(site.settings.home)


def named(site: Site, name: str) -> Backup:
    for backup in kept(site):
        if backup.path.name == name:
            return backup
    raise NotFoundError("There is no such backup; a newer one may have replaced it.")


def is_overdue(site: Site) -> bool:
    daily = backups.listed(site.settings.home, Kind.DAILY)
    return bool(daily) and datetime.now(UTC) - daily[0].made_at > OVERDUE_AFTER


def _is_due(home: Path) -> bool:
    now = datetime.now(UTC)
    return all(abs(now - each.made_at) >= INTERVAL for each in backups.listed(home, Kind.DAILY))


def _watch_the_clock(settings: Settings) -> None:
    if not backups.listed(settings.home, Kind.DAILY):
        time.sleep(SECONDS_BETWEEN_CHECKS)  # a new site is busy getting ready
    while True:
        pause = SECONDS_BEFORE_RETRY
        with suppress(OSError):  # such as no memory for a process just now
            if (
                not _is_due(settings.home)
                or not _back_up_in_a_child(settings, "--daily").returncode
            ):
                pause = SECONDS_BETWEEN_CHECKS
        time.sleep(pause)


def _back_up_in_a_child(
    settings: Settings, *arguments: str, output: int | None = None
) -> subprocess.CompletedProcess[str]:
    """Copying in a worker would slow its pages. Unless piped, output goes to the server's log."""
    return subprocess.run(
        [sys.executable, "-P", "-m", "ratefive", "backup", *arguments],
        env=settings.child_environment(),
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output and subprocess.STDOUT,
        text=True,
        check=False,
    )
