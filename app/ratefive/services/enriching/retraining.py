"""Brings new films and facts into the picks: at the end of a job, or as a job of its own."""

from ratefive.services.enriching.publishing import serving_snapshot
from ratefive.services.imports.rematching import match_again
from ratefive.services.jobs import runner
from ratefive.services.jobs.progress import Report, part
from ratefive.services.site import Site, stored_values
from ratefive.services.training import trainer
from ratefive.store import site_values


def train_if_outdated(site: Site, report: Report) -> str:
    """Returns a sentence on the new snapshot, which is empty if none was needed."""
    outdated = stored_values(site).get(site_values.Name.LAST_OUTDATED_SNAPSHOT)
    if (serving := serving_snapshot(site)) is None:
        return trainer.train(site, {}, report).outcome
    if serving.number > (outdated or 0):
        return ""
    return trainer.publish_facts(site, serving, report).outcome


def publish(site: Site, report: Report) -> str:
    """Returns what was done, in a sentence."""
    with runner.keeping_jobs_out(site):
        asked = stored_values(site).get(site_values.Name.PUBLISHING_ASKED)
        if (serving := serving_snapshot(site)) is None:
            return "No snapshot knows this data set yet; run `ratefive train`."
        match_again(site, part(report, 0, 0.1))
        snapshot = trainer.publish_facts(site, serving, part(report, 0.1, 1))
        if asked:
            with site.database.writing() as connection:
                site_values.put(connection, site_values.Name.PUBLISHING_DONE, asked)
    return snapshot.outcome
