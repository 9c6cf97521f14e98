"""Moving a site from SQLite to PostgreSQL."""

from contextlib import closing
from functools import partial

from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site
from ratefive.store import moving
from ratefive.store.database import Database


def move(site: Site, url: str, report: Report) -> int:
    """Returns the number of rows moved. The data folder goes on holding snapshots and the key."""
    with closing(Database(site.settings.home, url)) as target:
        return moving.move(site.database, target, partial(report, "Moving to PostgreSQL"))
