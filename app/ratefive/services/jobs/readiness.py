"""Whether picks can be served, and getting there when they can't."""

import time
from contextlib import suppress

from ratefive.domain.errors import BusyError
from ratefive.services.jobs import runner
from ratefive.services.site import Site
from ratefive.services.training.snapshots import usable_model
from ratefive.store import data_sets

# Long enough to read why it failed, short enough that a mended cause needs no restart.
SECONDS_BEFORE_RETRY = {
    runner.State.FAILED: 30,
    runner.State.CANCELLED: 30,
    runner.State.CUT_OFF: 3,
}


def has_data_set(site: Site) -> bool:
    with site.database.reading() as connection:
        return data_sets.active(connection) is not None


def is_ready(site: Site) -> bool:
    return usable_model(site) is not None and has_data_set(site)


def ensure_ready(site: Site) -> bool:
    """True if the site is ready. If not, sees to it that `ratefive prepare` is on its way."""
    if is_ready(site):
        return True
    last = runner.status(site)
    if last is None or not (last.running or _has_just_failed(last)):
        with suppress(BusyError, OSError):  # on a full disk, a later request tries again
            runner.start(site, "prepare", attached=True)
    return False


def _has_just_failed(last: runner.Status) -> bool:
    waited = time.time() - last.updated_at
    return last.name == "prepare" and waited < SECONDS_BEFORE_RETRY.get(last.state, 0)
