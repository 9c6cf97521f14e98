"""Describes the films that an update leaves, which can take hours, and keeps no job out."""

import time
from contextlib import closing

from ratefive.services.catalogue.films import item_noun
from ratefive.services.enriching import describing, preferences, publishing
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.services.jobs import runner
from ratefive.services.jobs.progress import Report, part
from ratefive.services.site import Site, stored_values
from ratefive.store import site_values
from ratefive.store.database import in_batches

# Each snapshot pushes an older one out of reach of a roll-back, and has Explore made again.
FILMS_PER_SNAPSHOT = 20_000
SECONDS_BETWEEN_LOOKS = 1


def is_wanted(site: Site) -> bool:
    return bool(stored_values(site).get(site_values.Name.LONG_TAIL)) and item_noun(site) == "film"


def set_wanted(site: Site, wanted: bool) -> None:
    with site.database.writing() as connection:
        site_values.put(connection, site_values.Name.LONG_TAIL, wanted)


def describe_rest(site: Site, report: Report) -> str:
    """Returns what was done, in sentences."""

    def in_turn(stage: str, share: float) -> None:
        while is_wanted(site) and runner.is_running(site):  # which may be asking Wikimedia too
            report("Waiting for another job to end", share)
            time.sleep(SECONDS_BETWEEN_LOOKS)
        if not is_wanted(site):
            raise runner.CancelledError("Describing was stopped; the next update goes on with it.")
        report(stage, share)

    waiting = describing.waiting(site)
    tally = describing.Tally()
    with closing(Wikimedia(preferences.with_contact(site), in_turn)) as wikimedia:
        for done, some in enumerate(in_batches(waiting, FILMS_PER_SNAPSHOT)):
            start, changed = done * FILMS_PER_SNAPSHOT, tally.changed
            stretch = start / len(waiting), (start + len(some)) / len(waiting)
            try:
                describing.describe(site, wikimedia, some, part(wikimedia.report, *stretch), tally)
            finally:
                if tally.changed > changed:
                    with site.database.writing() as connection:
                        publishing.ask(connection)
    set_wanted(site, False)
    return str(tally)
