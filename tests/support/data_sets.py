"""Small invented data sets, written in MovieLens's CSV layout."""

import csv
import shutil
from pathlib import Path

from ratefive.domain.films import OutsideId
from ratefive.services.catalogue.films import films_having
from ratefive.services.datasets.loading import load
from ratefive.services.training.trainer import train

NAMES = (  # noqa: SIM905
    "Amber Birch Cedar Dune Ember Fjord Grove Heath Inlet Jetty Kelp Lagoon Marsh Nook Oasis "
    "Prairie Quarry Reef Shoal Tundra Upland Vale Wharf Yarrow Zenith Atoll Bluff Cove Delta Eddy"
).split()


def quietly(stage, share):
    pass


def write_data_set(folder, films, ratings, links=(), tags=()):
    """`films` are (id, title, genres), `ratings` (person, film, stars) with or without a time."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = {
        "movies.csv": (("movieId", "title", "genres"), films),
        "ratings.csv": (
            ("userId", "movieId", "rating", "timestamp"),
            [(*r, 0)[:4] for r in ratings],
        ),
        "links.csv": (("movieId", "imdbId", "tmdbId"), links),
        "tags.csv": (("userId", "movieId", "tag", "timestamp"), [(*tag, 0) for tag in tags]),
    }
    for name, (header, rows) in tables.items():
        if rows:
            with (folder / name).open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([header, *rows])
    return folder


def plain_films(count):
    return [(n, f"{NAMES[n - 1]} ({1980 + n})", "Drama") for n in range(1, count + 1)]


def two_camps():
    """People 1-10 love films 1-10 and hate films 11-20; people 11-20 the reverse."""
    return [
        (person, film, 5 if (person <= 10) == (film <= 10) else 1)
        for person in range(1, 21)
        for film in range(1, 21)
    ]


def load_and_train(site, folder):
    load(site, folder, quietly)
    return train(site, {}, quietly)


def film_id(site, movielens_id):
    named = OutsideId("movielens_id", str(movielens_id))
    return films_having(site, [named])[named][0]


def zipped_camps(tmp_path, name):
    """The bytes of a release whose folder has this name."""
    write_data_set(tmp_path / name, plain_films(20), two_camps())
    return Path(shutil.make_archive(tmp_path / name, "zip", tmp_path, name)).read_bytes()
