"""Starts the `update` job, and starts it again when it was cut off."""

from ratefive.services.datasets.releases import RELEASES
from ratefive.services.jobs import runner
from ratefive.services.site import Site
from ratefive.store import data_sets, site_values

RELEASE = RELEASES["ml-32m"]
MOST_RESUMPTIONS = 5  # a job that keeps being killed, as for want of memory, needs the admin


def needs_release(site: Site) -> bool:
    with site.database.reading() as connection:
        data_set = data_sets.active(connection)
    return data_set is None or data_set.name != RELEASE.name


def start(site: Site, resumptions: int = 0) -> None:
    runner.start(site, "update")
    with site.database.writing() as connection:
        site_values.put(connection, site_values.Name.UPDATE_RESUMPTIONS, resumptions)


def should_resume(site: Site) -> bool:
    last = runner.status(site)
    if not last or (last.name, last.state) != ("update", runner.State.CUT_OFF):
        return False
    return not runner.is_cancelled(site) and _resumptions(site) < MOST_RESUMPTIONS


def resume(site: Site) -> None:
    start(site, _resumptions(site) + 1)


def _resumptions(site: Site) -> int:
    with site.database.reading() as connection:
        return site_values.get(connection, site_values.Name.UPDATE_RESUMPTIONS) or 0
