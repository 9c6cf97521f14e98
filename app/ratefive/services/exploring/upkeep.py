"""Keeps the atlas up to date with the snapshot in service, without anyone asking."""

import time
from contextlib import suppress

from ratefive.domain.errors import BusyError
from ratefive.services.exploring.results import current
from ratefive.services.jobs import runner
from ratefive.services.site import Site
from ratefive.services.training import snapshots
from ratefive.store import data_sets

# A job that failed or was killed, as for want of memory, would probably go the same way at once.
SECONDS_BEFORE_RETRY = {runner.State.FAILED: 600, runner.State.CUT_OFF: 60}


def snapshot_to_explore(site: Site) -> int | None:
    """The one in service, if it is of the active data set."""
    with site.database.reading() as connection:
        active = data_sets.active(connection)
    serving = snapshots.in_service(site)
    return serving.number if serving and active and serving.record.is_of(active) else None


def status(site: Site) -> runner.Status | None:
    return runner.status(site, runner.Lane.EXPLORE)


def explore_if_due(site: Site) -> None:
    atlas = current(site)
    if atlas and atlas.snapshot == site.snapshots.in_service():
        return
    if snapshot_to_explore(site) and _may_start(site):
        with suppress(BusyError, OSError):  # another worker was quicker, or the disk is full
            runner.start(site, "explore")


def _may_start(site: Site) -> bool:
    if runner.is_running(site):
        return False
    if (last := status(site)) is None:
        return True
    rested = time.time() - last.updated_at >= SECONDS_BEFORE_RETRY.get(last.state, 0)
    return rested and not last.running
