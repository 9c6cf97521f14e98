"""The data sets that the benchmarks share, in the form that the models take."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ratefive import starter as starter_data
from ratefive.films import Facts
from ratefive.formats.movielens import read_data_set
from ratefive.formats.records import ListedFilm
from ratefive.formats.titles import parse_genres, parse_title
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


def starter() -> DataSet:
    return _csv_release("starter", starter_data.RATINGS_ARCHIVE)


def latest_small() -> DataSet:
    return _csv_release("ml-latest-small", data_folder() / "ml-latest-small.zip")


def one_million() -> DataSet:
    """ML-1M has no IMDb ids, so its films have only titles, years and genres."""
    with zipfile.ZipFile(data_folder() / "ml-1m-no-timestamps.zip") as archive:
        table = pd.read_csv(archive.open("ml-1m/ratings.dat"), sep=":", header=None)
        lines = archive.read("ml-1m/movies.dat").decode("latin-1").splitlines()
    films = {}
    for film_id, listed, genres in (line.split("::") for line in lines):
        title = parse_title(listed)
        films[int(film_id)] = Description(title.title, title.year, parse_genres(genres))
    people, person_ids = pd.factorize(table[0])
    ratings = Ratings.from_triples(
        people,
        pd.Index(list(films)).get_indexer(table[2]),
        table[4],
        person_count=len(person_ids),
        film_count=len(films),
    )
    return DataSet("ML-1M", ratings, list(films.values()))


def reference_split(ratings: Ratings) -> Mask:
    """The ratings that Surprise's `train_test_split(test_size=0.25, random_state=15)` holds out."""
    count = len(ratings.stars)
    held_out = np.zeros(count, np.bool_)
    held_out[np.random.RandomState(15).permutation(count)[count - int(np.ceil(count / 4)) :]] = True
    return held_out


def _csv_release(name: str, archive: Path) -> DataSet:
    release = read_data_set(archive)
    ratings = Ratings.from_triples(
        release.person_rows,
        release.film_rows,
        release.values,
        person_count=len(release.people),
        film_count=len(release.films),
    )
    facts = starter_data.read_facts()
    films = [_describe(film, facts.get(film.imdb_id or "", Facts())) for film in release.films]
    return DataSet(name, ratings, films)


def _describe(film: ListedFilm, facts: Facts) -> Description:
    return Description(
        film.title,
        film.year,
        film.genres,
        directors=facts.directors,
        writers=facts.writers,
        cast=facts.cast,
        tags=tuple(tag for tag, people in film.tags for _ in range(people)),
        summary=facts.summary or "",
        runtime=facts.runtime,
        languages=facts.languages,
    )
