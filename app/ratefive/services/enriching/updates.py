"""How much of the catalogue is described, and when an update starts or resumes."""

import time
from dataclasses import dataclass

from ratefive.domain.errors import BadInputError
from ratefive.domain.films import Source
from ratefive.services.catalogue.films import active_data_set, current_data_set, item_noun
from ratefive.services.datasets.releases import RELEASES
from ratefive.services.enriching import preferences
from ratefive.services.jobs import runner
from ratefive.services.jobs.readiness import is_ready
from ratefive.services.site import Site, stored_values
from ratefive.store import answers, data_sets, films, site_values
from ratefive.store.catalogue import catalogue_audiences

RELEASE = RELEASES["ml-32m"]
WEEK = 7 * 24 * 3600
MOST_RESUMPTIONS = 5  # a job that keeps being killed, as for want of memory, needs the admin


def needs_release(site: Site) -> bool:
    data_set = current_data_set(site)
    return data_set is None or data_set.name != RELEASE.name


def start(site: Site, resumptions: int = 0) -> None:
    runner.start(site, "update")
    with site.database.writing() as connection:
        site_values.put(connection, site_values.Name.UPDATE_RESUMPTIONS, resumptions)
        site_values.put(connection, site_values.Name.UPDATE_ASKED_FOR, False)
        site_values.put(connection, site_values.Name.UPDATE_STARTED_AT, time.time())


def is_asked_for(site: Site) -> bool:
    return preferences.is_update_asked_for(site) and _can_start(site)


def is_weekly_due(site: Site) -> bool:
    started_at = stored_values(site).get(site_values.Name.UPDATE_STARTED_AT, 0)
    return preferences.is_weekly(site) and time.time() - started_at >= WEEK and _can_start(site)


def start_weekly(site: Site) -> None:
    """The release never changes, and no data set may be replaced while nobody is looking."""
    runner.start(site, "enrich")
    with site.database.writing() as connection:
        site_values.put(connection, site_values.Name.UPDATE_STARTED_AT, time.time())


def _can_start(site: Site) -> bool:
    return not runner.is_running(site) and is_ready(site) and item_noun(site) == "film"


def should_resume(site: Site) -> bool:
    last = runner.status(site)
    if not last or (last.name, last.state) != ("update", runner.State.CUT_OFF):
        return False
    return not runner.is_cancelled(site) and _resumptions(site) < MOST_RESUMPTIONS


def resume(site: Site) -> None:
    start(site, _resumptions(site) + 1)


def _resumptions(site: Site) -> int:
    return stored_values(site).get(site_values.Name.UPDATE_RESUMPTIONS) or 0


@dataclass(frozen=True)
class Coverage:
    films: int
    with_summary: int
    looked_up: int  # in Wikidata and Wikipedia, whether or not they knew the film
    added: int


def coverage(site: Site) -> Coverage:
    with site.database.reading() as connection:
        data_set = data_sets.active(connection)
        listed = set(catalogue_audiences(connection, data_set) if data_set else ())
        return Coverage(
            len(listed),
            len(listed & films.with_summary(connection)),
            len(listed & answers.times(connection, Source.WIKIPEDIA).keys()),
            len(listed & films.added(connection)),
        )


def require_films(site: Site) -> None:
    with site.database.reading() as connection:
        noun = active_data_set(connection).item_noun
    if noun != "film":
        raise BadInputError(f"This site recommends {noun}s, and this job is only for films.")
