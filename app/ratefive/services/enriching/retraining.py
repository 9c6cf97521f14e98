"""Remembers that the snapshots know less than the catalogue, so that a job trains only then."""

from ratefive.services.catalogue.films import active_data_set, current_data_set
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site
from ratefive.services.training import snapshots, trainer
from ratefive.store import site_values
from ratefive.store.database import Connection


def outdate_snapshots(site: Site, connection: Connection) -> None:
    """Call this in the transaction that changes the films, so that no crash comes in between."""
    newest = max(site.snapshots.numbers(), default=0)
    site_values.put(connection, site_values.Name.LAST_OUTDATED_SNAPSHOT, newest)


def train_if_outdated(site: Site, report: Report) -> str:
    """Returns a sentence on the new snapshot, which is empty if none was needed."""
    with site.database.reading() as connection:
        outdated = site_values.get(connection, site_values.Name.LAST_OUTDATED_SNAPSHOT)
        data_set = active_data_set(connection)
    if (serving := serving_snapshot(site)) is None:
        return trainer.train(site, {}, report).outcome
    later = (each for each in snapshots.history(site) if each.number > (outdated or 0))
    if any(each.record.is_of(data_set) for each in later):
        return ""
    return trainer.publish_facts(site, serving, report).outcome


def serving_snapshot(site: Site) -> snapshots.Snapshot | None:
    """The one in service, if it knows the active data set."""
    serving, data_set = snapshots.in_service(site), current_data_set(site)
    return serving if serving and data_set and serving.record.is_of(data_set) else None
