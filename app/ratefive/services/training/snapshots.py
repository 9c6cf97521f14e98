"""The snapshot in service, the ones before it, and going back to one."""

import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ratefive import starter
from ratefive.domain.errors import BadInputError, NotFoundError, NotReadyError
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.connections import library
from ratefive.services.datasets.releases import RELEASES
from ratefive.services.datasets.staging import Staged
from ratefive.services.site import Site, once_per_request
from ratefive.services.training.model import Model
from ratefive.store import data_sets
from ratefive.store.data_sets import DataSet
from ratefive.store.snapshots import DamagedSnapshotError
from ratefive_models import persist
from ratefive_models.pipeline import FORMAT

SECONDS_BETWEEN_LOOKS = 1  # for damage; looking at dozens of files would slow every request
KEPT_FOR_ROLL_BACK = 10  # older snapshots keep their line in the history, but not their arrays


@dataclass(frozen=True)
class Record:
    """How a snapshot came about."""

    format: int
    trained_at: str  # ISO 8601
    seconds: float
    data_set_id: int
    data_set_name: str
    rating_count: int
    visitor_rating_count: int
    engine: str
    settings: dict[str, Any]
    scores: dict[str, float]
    held_out: str  # scores compare only between snapshots that agree in this
    held_back: str | None = None  # why it waited for the admin's word
    facts_at: str | None = None  # when it took in newer facts, without a retrain
    facts_digest: str | None = None  # equal where two retrains read the same films and facts

    @property
    def data_set_key(self) -> Hashable:
        return _data_set_key(self.data_set_id, self.data_set_name, self.rating_count)

    def is_of(self, data_set: DataSet) -> bool:
        return self.data_set_key == _data_set_key(data_set.id, data_set.name, data_set.rating_count)


def _data_set_key(data_set_id: int, name: str, rating_count: int) -> Hashable:
    """The starter or a release is the same at each load. Someone's own files may have changed."""
    return (name, rating_count) if name in (starter.NAME, *RELEASES) else data_set_id


@dataclass(frozen=True)
class Snapshot:
    number: int
    record: Record
    in_service: bool
    can_serve: bool

    @property
    def trained_at(self) -> datetime:
        return datetime.fromisoformat(self.record.trained_at)

    @property
    def outcome(self) -> str:
        """What to say when it has just been trained."""
        if self.record.held_back:
            return (
                f"Snapshot {self.number} waits for your word: {self.record.held_back} "
                f"Put it in service on the admin page, or with `ratefive use {self.number}`."
            )
        rmse = self.record.scores.get("rmse")
        scored = f", with a held-out RMSE of {rmse:.3f}" if rmse is not None else ""
        return f"Snapshot {self.number} is in service{scored}."


def number_in_service(site: Site) -> int | None:
    """Also finishes the switch of a job that was killed just after it activated its data set."""
    if successor := site.snapshots.successor():
        with site.database.reading() as connection:
            active = data_sets.active(connection)
        with suppress(DamagedSnapshotError):
            if active and active.id == site.snapshots.record(successor).get("data_set_id"):
                site.snapshots.promote_successor()
    return site.snapshots.in_service()


@once_per_request
def usable_model(site: Site) -> Model | None:
    """The model in service, unless it is missing, damaged or of another format.

    It holds every private film, so find none through it.
    """
    number = number_in_service(site)
    if number is None:
        return None
    look = (number, site.snapshots.model_stamp(number), time.monotonic() // SECONDS_BETWEEN_LOOKS)
    stamp = site.memo.get("model's files", look, lambda: site.snapshots.files_stamp(number))
    return site.memo.get("model", (number, stamp), lambda: _read(site, number))


def model_in_service(site: Site) -> Model:
    """It lists only the films that the site's viewers may see, and that suit its age limit."""
    if model := usable_model(site):
        model = model.seen_in(library.view(site))
        return model if site.age_limit is None else model.limited_to(site.age_limit)
    raise NotReadyError("There is no trained model yet; run `ratefive train`.")


def publish(site: Site, model: Model, record: Record, staged: Staged | None = None) -> int:
    """Store a snapshot and, unless it is held back, put it in service.

    A staged data set is activated with it. That one commit decides for both, because the snapshot
    is named as the successor beforehand, and a successor serves once its data set is active.
    """
    number = site.snapshots.add(vars(record), *persist.take_apart(model))
    if not record.held_back:
        site.snapshots.name_successor(number)
    if staged:
        with site.database.writing() as connection:
            staged.activate(connection)
    if not record.held_back:
        site.snapshots.promote_successor()
    for old in site.snapshots.numbers()[KEPT_FOR_ROLL_BACK:]:
        if old != site.snapshots.in_service():
            site.snapshots.drop_model(old)
    return number


def history(site: Site) -> list[Snapshot]:
    """Newest first."""
    serving = number_in_service(site)
    snapshots = []
    for number in site.snapshots.numbers():
        with suppress(DamagedSnapshotError, TypeError):
            record = Record(**site.snapshots.record(number))
            can_serve = record.format == FORMAT and site.snapshots.model_stamp(number) is not None
            snapshots.append(Snapshot(number, record, number == serving, can_serve))
    return snapshots


def in_service(site: Site) -> Snapshot | None:
    """None unless it can serve."""
    serving = next((each for each in history(site) if each.in_service), None)
    return serving if usable_model(site) else None


def put_in_service(site: Site, number: int) -> None:
    if number not in site.snapshots.numbers():
        raise NotFoundError(f"There is no snapshot {number}.")
    record = next((each.record for each in history(site) if each.number == number), None)
    if record is None or _read(site, number) is None:
        raise BadInputError(f"Snapshot {number} is pruned, damaged or too old; retrain instead.")
    with site.database.writing() as connection:  # so that no load switches meanwhile
        if not record.is_of(active_data_set(connection)):
            raise BadInputError(
                f"Snapshot {number} learned from {record.data_set_name}, which a later load "
                "replaced; to go back, load that data set again."
            )
        site.snapshots.put_in_service(number)


def _read(site: Site, number: int) -> Model | None:
    try:
        if site.snapshots.record(number).get("format") != FORMAT:
            return None
        model: Model = persist.put_together(Model, *site.snapshots.read_model(number))
        return model
    except (DamagedSnapshotError, KeyError, ValueError):  # or a part isn't as this version needs
        return None
