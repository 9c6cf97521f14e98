"""Whether the Explore pages lag behind the snapshot in service."""

from ratefive.services.enriching.publishing import serving_snapshot
from ratefive.services.exploring.results import current
from ratefive.services.jobs import runner
from ratefive.services.site import Site


def is_due(site: Site) -> bool:
    explored = current(site)
    if explored and explored.snapshot == site.snapshots.in_service():
        return False
    return not runner.is_running(site) and serving_snapshot(site) is not None
