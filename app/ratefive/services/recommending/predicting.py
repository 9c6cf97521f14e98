"""Predicted ratings for pairs of the data set's own person and film ids."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ratefive.formats.pairs import read_pairs, write_predictions
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.datasets.scale import Scale
from ratefive.services.site import Site
from ratefive.services.training.model import Model
from ratefive.services.training.snapshots import model_in_service
from ratefive.store import data_sets
from ratefive.store.data_sets import DataSet
from ratefive.store.database import Connection
from ratefive_models.data import Floats, History, Rows, no_rows

STRANGER = -1
NO_HISTORY = History(no_rows(), np.empty(0, np.float32))


@dataclass(frozen=True)
class Predictions:
    table: str  # CSV
    row_count: int
    unknown_people: int  # rows that name one
    unknown_films: int


def predict(site: Site, pairs_file: bytes) -> Predictions:
    """An unknown person counts as someone with no ratings, an unknown film as an ordinary one."""
    pairs = read_pairs(pairs_file)
    with site.database.reading() as connection:
        data_set = active_data_set(connection)
        model = model_in_service(site)
        listings = data_sets.all_listings(connection, data_set.id)
        film_id_of = {source: each.movie_id for each in listings for source in each.source_ids}
        rows = model.rows_of(film_id_of.get(pair.movie_id, 0) for pair in pairs)

        sources = data_sets.person_source_ids(connection, data_set.id)
        person_of = {source: person for person, source in enumerate(sources)}
        asked: defaultdict[int, list[int]] = defaultdict(list)
        for position, pair in enumerate(pairs):
            asked[person_of.get(pair.user_id, STRANGER)].append(position)

        stars = np.empty(len(pairs), np.float32)
        strangers = asked.pop(STRANGER, [])
        stars[strangers] = _stars(model, NO_HISTORY, rows[strangers])
        histories = dict(_histories(connection, data_set, model, sorted(asked)))
        profiles = data_sets.person_profiles(connection, data_set.id)
        for person, positions in asked.items():
            history = replace(histories.get(person, NO_HISTORY), groups=profiles[person].groups)
            stars[positions] = _stars(model, history, rows[positions])

    ratings = Scale(data_set.lowest_rating, data_set.highest_rating).from_stars(stars)
    table = write_predictions(pairs, ratings.tolist())
    return Predictions(table, len(pairs), len(strangers), int((rows < 0).sum()))


def _histories(
    connection: Connection, data_set: DataSet, model: Model, people: list[int]
) -> Iterator[tuple[int, History]]:
    scale = Scale(data_set.lowest_rating, data_set.highest_rating)
    for batch in data_sets.read_ratings(connection, data_set.id, people):
        present, starts = np.unique(batch["person"], return_index=True)
        for person, own in zip(present.tolist(), np.split(batch, starts)[1:], strict=True):
            rows = model.rows_of(own["film_id"].tolist())
            yield person, History(rows[rows >= 0], scale.to_stars(own["rating"])[rows >= 0])


def _stars(model: Model, history: History, rows: Rows) -> Floats:
    stars = np.empty(len(rows), np.float32)
    stars[rows >= 0] = model.recommender.predict(history, rows[rows >= 0])
    if (rows < 0).any():
        stars[rows < 0] = model.recommender.predict_unknown_film(history)
    return stars
