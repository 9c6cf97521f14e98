"""Whether picks can be served, and getting there when they can't."""

import time
from contextlib import suppress

from ratefive.errors import BusyError
from ratefive.services.modelling.snapshots import usable_model
from ratefive.services.operations import jobs
from ratefive.services.site import Site
from ratefive.store import data_sets

# Long enough to read why it failed, short enough that a mended cause needs no restart.
SECONDS_BEFORE_RETRY = {jobs.State.FAILED: 30, jobs.State.CANCELLED: 30, jobs.State.CUT_OFF: 3}


def has_data_set(site: Site) -> bool:
    with site.database.reading() as connection:
        return data_sets.active(connection) is not None


def is_ready(site: Site) -> bool:
    return usable_model(site) is not None and has_data_set(site)


def ensure_ready(site: Site) -> bool:
    """True if the site is ready. If not, sees to it that `ratefive prepare` is on its way."""
    if is_ready(site):
        return True
    last = jobs.status(site)
    if last is None or not (last.running or _has_just_failed(last)):
        with suppress(BusyError, OSError):  # on a full disk, a later request tries again
            jobs.start(site, "prepare", attached=True)
    return False


def _has_just_failed(last: jobs.Status) -> bool:
    waited = time.time() - last.updated_at
    return last.name == "prepare" and waited < SECONDS_BEFORE_RETRY.get(last.state, 0)
