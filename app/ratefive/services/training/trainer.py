"""Trains, scores and publishes a snapshot."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from ratefive.domain.errors import RateFiveError
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.datasets.staging import Staged
from ratefive.services.jobs.progress import Report, part, without_library_threads
from ratefive.services.site import Site
from ratefive.services.training import kept_settings, snapshots
from ratefive.services.training.engines import Engine, open_engine
from ratefive.services.training.film_rows import FilmRows
from ratefive.services.training.gate import reason_to_hold_back
from ratefive.services.training.model import Model
from ratefive.services.training.snapshots import Record, Snapshot
from ratefive.services.training.training_data import (
    Gathered,
    descriptions,
    gather,
    held_films,
    other_than,
    private_among,
)
from ratefive.store.catalogue import catalogue_audiences
from ratefive_models import training
from ratefive_models.content import Content
from ratefive_models.content.facets import Facets
from ratefive_models.content.search_index import SearchIndex
from ratefive_models.data import Description
from ratefive_models.errors import ClusterError, DivergedError
from ratefive_models.pipeline import FORMAT
from ratefive_models.ranking.ranker import RankingFit


def train(
    site: Site,
    options: Mapping[str, Any],
    report: Report,
    spark_master: str | None = None,
    staged: Staged | None = None,
) -> Snapshot:
    """On the active data set, or on a staged one, which becomes active with its snapshot."""
    started = time.monotonic()
    if not spark_master:
        options = {**kept_settings.in_force(site, staged.data_set if staged else None), **options}
    try:
        with open_engine(site, options, spark_master, report) as engine, without_library_threads():
            gathered = gather(site, part(report, 0, 0.15), staged=staged)
            digest = _digest(gathered)
            same, ranking = _still_holding(site, digest, engine)
            content = same.recommender.content if same else None
            progress = part(report, 0.15, 0.98)
            trained = training.train(gathered.data, engine.settings, progress, content, ranking)
    except (DivergedError, ClusterError) as error:
        raise RateFiveError(f"{error} Nothing was published.") from error

    report("Publishing", 0.98)
    record = Record(
        format=FORMAT,
        trained_at=_now(),
        seconds=time.monotonic() - started,
        data_set_id=gathered.data_set.id,
        data_set_name=gathered.data_set.name,
        rating_count=gathered.data_set.rating_count,
        visitor_rating_count=len(gathered.data.visitor_ratings.stars),
        engine=engine.name,
        settings=engine.recorded,
        scores=trained.scores,
        held_out=trained.held_out,
        facts_digest=digest,
    )
    record = replace(record, held_back=reason_to_hold_back(site, record))
    facets, search = (
        (same.facets, same.search)
        if same
        else _indexes(gathered.data.films, trained.recommender.content)
    )
    model = Model(
        gathered.film_ids,
        trained.recommender,
        gathered.listed,
        facets,
        search,
        gathered.private,
        gathered.only_held,
        trained.ranking,
    )
    number = snapshots.publish(site, model, record, staged)
    return Snapshot(number, record, in_service=not record.held_back, can_serve=True)


def publish_facts(site: Site, serving: Snapshot, report: Report) -> Snapshot:
    """The snapshot in service, with the catalogue's films and facts as they are now.

    No rating is read, so this takes seconds on any data set.
    """
    old = snapshots.model_in_service(site)
    report("Taking in the new facts", 0)
    with site.database.reading() as connection:
        data_set = active_data_set(connection)
        listed = list(catalogue_audiences(connection, data_set, with_private=True))
        wanted = [*listed, *held_films(connection, data_set)]
        film_ids = np.union1d(old.film_ids, wanted).astype(np.int32)
        films = descriptions(connection, data_set, film_ids.tolist())
        private = private_among(connection, film_ids)
    old_rows = FilmRows(old.film_ids).rows_of(film_ids)  # also those that `old` leaves out
    only_held = other_than([*listed, *old.film_ids[old.known_rows(old.film_ids)]], film_ids)
    with without_library_threads():
        recommender = training.with_facts(old.recommender, films, old_rows)
    report("Publishing", 0.9)
    facets, search = _indexes(films, recommender.content)
    model = Model(
        film_ids, recommender, np.isin(film_ids, listed), facets, search, private, only_held
    )
    record = replace(serving.record, facts_at=_now(), facts_digest=None, held_back=None)
    return Snapshot(snapshots.publish(site, model, record), record, in_service=True, can_serve=True)


def _digest(gathered: Gathered) -> str:
    """Of all that content and the indexes are made from. A data set's ratings never change."""
    return hashlib.sha256(repr((gathered.data_set.id, gathered.data.films)).encode()).hexdigest()


def _still_holding(
    site: Site, digest: str, engine: Engine
) -> tuple[Model | None, RankingFit | None]:
    """Most retrains only add visitors' ratings, and can keep what was built from the facts.

    With the same settings, they also keep the ranking, which those ratings hardly move.
    """
    serving, model = snapshots.in_service(site), snapshots.usable_model(site)
    if not (serving and model and serving.record.facts_digest == digest):
        return None, None
    is_alike = (serving.record.engine, serving.record.settings) == (engine.name, engine.recorded)
    return model, model.ranking if is_alike else None


def _indexes(films: Sequence[Description], content: Content) -> tuple[Facets, SearchIndex]:
    return Facets.of(films, content.moods), SearchIndex.of(films, content.grades.renown())


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
