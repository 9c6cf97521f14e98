"""Remembers that the snapshots know less than the catalogue, so that a job trains only then."""

from ratefive.services.catalogue.films import active_data_set
from ratefive.services.jobs import runner
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site
from ratefive.services.training import snapshots, trainer
from ratefive.store import site_values
from ratefive.store.database import Connection


def outdate_snapshots(site: Site, connection: Connection) -> None:
    """Call this in the transaction that changes the films, so that no crash comes in between."""
    newest = max(site.snapshots.numbers(), default=0)
    site_values.put(connection, site_values.Name.LAST_OUTDATED_SNAPSHOT, newest)


def train_if_untrained(site: Site, report: Report) -> None:
    """Train unless the snapshot in service knows the active data set."""
    if not _has_snapshot(site, after=0):
        snapshot = trainer.train(site, {}, report)
        runner.note_finished(site, f"Trained snapshot {snapshot.number}.")


def train_if_outdated(site: Site, report: Report) -> str:
    """Returns a sentence on the new snapshot, which is empty if none was needed."""
    with site.database.reading() as connection:
        outdated = site_values.get(connection, site_values.Name.LAST_OUTDATED_SNAPSHOT)
    if _has_snapshot(site, after=outdated or 0):
        return ""
    if _has_snapshot(site, after=0) and (serving := snapshots.in_service(site)):
        return trainer.publish_facts(site, serving, report).outcome
    return trainer.train(site, {}, report).outcome


def _has_snapshot(site: Site, after: int) -> bool:
    with site.database.reading() as connection:
        data_set = active_data_set(connection)
    serving = snapshots.in_service(site)
    if serving is None or not serving.record.is_of(data_set):
        return False
    return any(
        each.number > after and each.record.is_of(data_set) for each in snapshots.history(site)
    )
