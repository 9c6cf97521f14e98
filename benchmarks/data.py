"""The data sets that the benchmarks share, in the form that the models take."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ratefive_models.data import Description, Mask, Ratings


@dataclass(frozen=True)
class DataSet:
    name: str
    ratings: Ratings
    films: list[Description]


def data_folder() -> Path:
    if "RATEFIVE_TEST_DATA" not in os.environ:
        raise SystemExit("Set RATEFIVE_TEST_DATA to the folder that holds the MovieLens archives.")
    return Path(os.environ["RATEFIVE_TEST_DATA"])


def latest_small() -> DataSet:
    with zipfile.ZipFile(data_folder() / "ml-latest-small.zip") as archive:
        ratings = pd.read_csv(archive.open("ml-latest-small/ratings.csv"))
        films = pd.read_csv(archive.open("ml-latest-small/movies.csv"))
    return _data_set("ml-latest-small", ratings, films)


def one_million() -> DataSet:
    layout = {"sep": "::", "engine": "python", "encoding": "latin-1"}
    with zipfile.ZipFile(data_folder() / "ml-1m-no-timestamps.zip") as archive:
        ratings = pd.read_csv(
            archive.open("ml-1m/ratings.dat"), sep=":", usecols=[0, 2, 4], header=None
        ).set_axis(["userId", "movieId", "rating"], axis=1)
        films = pd.read_csv(
            archive.open("ml-1m/movies.dat"), names=["movieId", "title", "genres"], **layout
        )
    return _data_set("ML-1M", ratings, films)


def reference_split(ratings: Ratings) -> Mask:
    """The ratings that Surprise's `train_test_split(test_size=0.25, random_state=15)` holds out."""
    count = len(ratings.stars)
    held_out = np.zeros(count, np.bool_)
    held_out[np.random.RandomState(15).permutation(count)[count - int(np.ceil(count / 4)) :]] = True
    return held_out


def _data_set(name: str, ratings: pd.DataFrame, films: pd.DataFrame) -> DataSet:
    people, person_ids = pd.factorize(ratings.userId)
    named = films.title.str.extract(r"^(.*?)(?: \((\d{4})\))?\s*$")
    return DataSet(
        name,
        Ratings.from_triples(
            people,
            pd.Index(films.movieId).get_indexer(ratings.movieId),
            ratings.rating,
            person_count=len(person_ids),
            film_count=len(films),
        ),
        [
            Description(
                title,
                None if pd.isna(year) else int(year),
                tuple(genre for genre in genres.split("|") if genre != "(no genres listed)"),
            )
            for title, year, genres in zip(named[0], named[1], films.genres, strict=True)
        ],
    )
