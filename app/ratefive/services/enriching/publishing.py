"""Remembers that the snapshots know less than the catalogue, so that a job publishes only then."""

from ratefive.services.catalogue.films import current_data_set
from ratefive.services.jobs import runner
from ratefive.services.site import Site, stored_values
from ratefive.services.training import snapshots
from ratefive.store import site_values
from ratefive.store.database import Connection
from ratefive.store.site_values import Name

STORING_A_LIBRARY = "Taking in the films"  # a stage of a sync, which asks at each of its steps


def outdate_snapshots(site: Site, connection: Connection) -> None:
    """Call this in the transaction that changes the films, so that no crash comes in between."""
    newest = max(site.snapshots.numbers(), default=0)
    site_values.put(connection, Name.LAST_OUTDATED_SNAPSHOT, newest)


def ask(connection: Connection) -> None:
    """For changes made outside a main job. They are counted, so none is lost during a training."""
    site_values.count_up(connection, Name.PUBLISHING_ASKED)


def is_due(site: Site) -> bool:
    values = stored_values(site)
    if values.get(Name.PUBLISHING_ASKED) == values.get(Name.PUBLISHING_DONE):
        return False
    sync = runner.status(site, runner.Lane.SYNC)
    if sync and sync.running and sync.stage == STORING_A_LIBRARY:
        return False
    return not runner.is_running(site) and serving_snapshot(site) is not None


def serving_snapshot(site: Site) -> snapshots.Snapshot | None:
    """The one in service, if it knows the active data set."""
    serving, data_set = snapshots.in_service(site), current_data_set(site)
    return serving if serving and data_set and serving.record.is_of(data_set) else None
