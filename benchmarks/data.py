"""The data sets that the benchmarks share, in the form that the models take."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import surprise

from ratefive import starter as starter_data
from ratefive.domain.films import Film, Source
from ratefive.domain.profiles import Profile
from ratefive.formats.movielens import read_data_set
from ratefive.formats.records import ListedFilm
from ratefive.services.datasets.loading import MOST_TAGS
from ratefive.services.matching.labelled import label_films
from ratefive.services.training.training_data import describe
from ratefive.starter.labels import read_labels
from ratefive_models.data import HIGHEST_STARS, Description, Floats, Mask, Ratings, Rows

ARCHIVES = {
    "small": "ml-latest-small.zip",
    "100k": "ml-100k.zip",
    "1m": "ml-1m-no-timestamps.zip",
    "recent": "recent-ratings.zip",
}


@dataclass(frozen=True)
class DataSet:
    name: str
    ratings: Ratings
    films: list[Description]
    groups: list[tuple[str, ...]]  # for each person
    person_ids: list[str]  # as in the archive
    film_ids: np.ndarray  # MovieLens's, and 0 for an added film

    def as_api_ratings(self, films: Rows, stars: Floats) -> list[dict[str, float]]:
        rated = zip(self.film_ids[films].tolist(), stars.tolist(), strict=True)
        return [{"movielens_id": film, "stars": own} for film, own in rated]


def data_folder() -> Path:
    if "RATEFIVE_TEST_DATA" not in os.environ:
        raise SystemExit("Set RATEFIVE_TEST_DATA to the folder that holds the MovieLens archives.")
    return Path(os.environ["RATEFIVE_TEST_DATA"])


def archive(name: str) -> Path:
    return data_folder() / ARCHIVES[name]


def starter() -> DataSet:
    """The films that the labels add come last, with no ratings."""
    return _release("starter", starter_data.RATINGS_ARCHIVE, with_added=True)


def latest_small() -> DataSet:
    return _release("ml-latest-small", archive("small"))


def hundred_thousand() -> DataSet:
    return _release("ML-100K", archive("100k"))


def one_million() -> DataSet:
    """ML-1M has no IMDb ids, so only labels describe its films, by title and year."""
    return _release("ML-1M", archive("1m"))


def recent() -> DataSet:
    """Letterboxd members' ratings up to 2026. Its people are numbered from 1, with no gaps."""
    return _release("recent-ratings", archive("recent"))


BY_NAME = {"small": latest_small, "1m": one_million, "recent": recent}


def one_in_five(ratings: Ratings, seed: int = 0) -> Mask:
    """The ratings that an 80/20 split at random holds out."""
    return np.random.default_rng(seed).random(len(ratings.stars)) < 0.2


def surprise_data(ratings: Ratings) -> surprise.Dataset:
    table = pd.DataFrame(
        {"person": ratings.people(), "film": ratings.films, "stars": ratings.stars}
    )
    reader = surprise.Reader(rating_scale=(float(ratings.stars.min()), HIGHEST_STARS))
    return surprise.Dataset.load_from_df(table, reader)


def surprise_trainset(ratings: Ratings) -> surprise.Trainset:
    return surprise_data(ratings).build_full_trainset()


def reference_split(ratings: Ratings) -> Mask:
    """The ratings that Surprise's `train_test_split(test_size=0.25, random_state=15)` holds out."""
    count = len(ratings.stars)
    held_out = np.zeros(count, np.bool_)
    held_out[np.random.RandomState(15).permutation(count)[count - int(np.ceil(count / 4)) :]] = True
    return held_out


def _release(name: str, path: Path, *, with_added: bool = False) -> DataSet:
    release = read_data_set(path)
    films = _describe(release.films, with_added)
    ratings = Ratings.from_triples(
        release.person_rows,
        release.film_rows,
        release.values,
        person_count=len(release.people),
        film_count=len(films),
        seconds=release.rated_at,
    )
    groups = [Profile(each.age, each.gender, each.occupation).groups for each in release.people]
    person_ids = [person.source_id for person in release.people]
    added = [0] * (len(films) - len(release.films))
    film_ids = np.array([film.movielens_id for film in release.films] + added)
    return DataSet(name, ratings, films, groups, person_ids, film_ids)


def _describe(listed: Sequence[ListedFilm], with_added: bool) -> list[Description]:
    """As a site would. A film's key is its row plus one."""
    films = [
        Film(key, f.title, f.year, f.genres, f.other_titles, f.movielens_id, f.imdb_id, f.tmdb_id)
        for key, f in enumerate(listed, start=1)
    ]
    labelled = label_films(
        read_labels(), films, first_new_id=len(films) + 1 if with_added else None
    )
    extract = starter_data.read_facts()
    tags = {key: dict(film.tags[:MOST_TAGS]) for key, film in enumerate(listed, start=1)}
    described = []
    for film in (*films, *(each for each in labelled.added if each.id > len(films))):
        stated = {
            Source.LABELS: labelled.facts.get(film.id),
            Source.STARTER: extract.get(film.imdb_id or "") if film.id in tags else None,
        }
        known = {source: facts.known() for source, facts in stated.items() if facts}
        described.append(describe(film.described_by(known), tags.get(film.id, {})))
    return described
