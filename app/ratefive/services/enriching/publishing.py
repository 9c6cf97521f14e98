"""Brings into the picks what was stored outside a main job: look-ups, and the long tail.

Requests are counted, so one that comes during a training or a publishing is not lost.
"""

from ratefive.services.enriching.retraining import serving_snapshot
from ratefive.services.imports.rematching import match_again
from ratefive.services.jobs import runner
from ratefive.services.jobs.progress import Report, part
from ratefive.services.site import Site, stored_values
from ratefive.services.training import trainer
from ratefive.store import site_values
from ratefive.store.database import Connection
from ratefive.store.site_values import Name


def ask(connection: Connection) -> None:
    site_values.count_up(connection, Name.PUBLISHING_ASKED)


def is_due(site: Site) -> bool:
    values = stored_values(site)
    if values.get(Name.PUBLISHING_ASKED) == values.get(Name.PUBLISHING_DONE):
        return False
    return not runner.is_running(site) and serving_snapshot(site) is not None


def publish(site: Site, report: Report) -> str:
    """Returns what was done, in a sentence."""
    with runner.keeping_jobs_out(site):
        asked = stored_values(site).get(Name.PUBLISHING_ASKED)
        if (serving := serving_snapshot(site)) is None:
            return "No snapshot knows this data set yet; run `ratefive train`."
        match_again(site, part(report, 0, 0.1))
        snapshot = trainer.publish_facts(site, serving, part(report, 0.1, 1))
        if asked:
            with site.database.writing() as connection:
                site_values.put(connection, Name.PUBLISHING_DONE, asked)
    return snapshot.outcome
