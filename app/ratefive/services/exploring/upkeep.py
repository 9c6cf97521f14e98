"""Whether the Explore pages lag behind the snapshot in service."""

from ratefive.services.exploring.results import current
from ratefive.services.jobs import runner
from ratefive.services.site import Site
from ratefive.services.training import snapshots
from ratefive.store import data_sets


def snapshot_to_explore(site: Site) -> int | None:
    """The one in service, if it is of the active data set."""
    with site.database.reading() as connection:
        active = data_sets.active(connection)
    serving = snapshots.in_service(site)
    return serving.number if serving and active and serving.record.is_of(active) else None


def status(site: Site) -> runner.Status | None:
    return runner.status(site, runner.Lane.EXPLORE)


def is_due(site: Site) -> bool:
    explored = current(site)
    if explored and explored.snapshot == site.snapshots.in_service():
        return False
    return not runner.is_running(site) and snapshot_to_explore(site) is not None
