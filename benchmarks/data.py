"""The data sets that the benchmarks share, in the form that the models take."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import surprise

from ratefive import starter as starter_data
from ratefive.domain.films import Facts, Film
from ratefive.domain.profiles import Profile
from ratefive.formats.movielens import read_data_set
from ratefive.formats.records import ListedFilm
from ratefive.services.datasets.loading import MOST_TAGS
from ratefive.services.training.training_data import describe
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
    film_ids: np.ndarray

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
    return _release("starter", starter_data.RATINGS_ARCHIVE)


def latest_small() -> DataSet:
    return _release("ml-latest-small", archive("small"))


def hundred_thousand() -> DataSet:
    return _release("ML-100K", archive("100k"))


def one_million() -> DataSet:
    """ML-1M has no IMDb ids, so its films have only titles, years and genres."""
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


def _release(name: str, path: Path) -> DataSet:
    release = read_data_set(path)
    ratings = Ratings.from_triples(
        release.person_rows,
        release.film_rows,
        release.values,
        person_count=len(release.people),
        film_count=len(release.films),
        seconds=release.rated_at,
    )
    facts = starter_data.read_facts()
    films = [_describe(film, facts.get(film.imdb_id or "", Facts())) for film in release.films]
    groups = [Profile(each.age, each.gender, each.occupation).groups for each in release.people]
    person_ids = [person.source_id for person in release.people]
    film_ids = np.array([film.movielens_id for film in release.films])
    return DataSet(name, ratings, films, groups, person_ids, film_ids)


def _describe(film: ListedFilm, facts: Facts) -> Description:
    described = Film(0, film.title, film.year, film.genres, facts=facts)
    return describe(described, dict(film.tags[:MOST_TAGS]))
