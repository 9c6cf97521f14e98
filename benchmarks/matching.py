"""How well, and how fast, rows without ids find their films: python -m benchmarks.matching

The truth is each row's IMDb id, which is taken away before matching. The peer looks up the exact
title and year. Rows that the export calls series don't count as films to find, but do count as
wrong if they are given one. Each file is matched by itself, as it would be imported.
"""

import random
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.data import data_folder
from ratefive.domain.entries import Kind
from ratefive.domain.films import Film
from ratefive.domain.personal import PersonalRow
from ratefive.formats.personal import read_personal_file
from ratefive.services.datasets.loading import load, load_starter
from ratefive.services.matching.matcher import match
from ratefive.services.site import Site, open_site
from ratefive.settings import Settings
from ratefive.store import films as stored_films

EXPORTS = {
    "IMDb, in English": ("imdb-2016.csv", "imdb-2018-cp1252.csv", "imdb-watchlist.csv"),
    "Other sites": ("criticker.csv", "movielens-ratings.csv", "trakt-ratings-movies.json"),
    "IMDb, in Italian": ("imdb-2024-italian.csv",),
}
LEAST_FOUND = 0.98
MOST_WRONG = 0.005
TIMED_ROWS = 5_000
LARGE_CATALOGUE = 87_585  # as many films as ml-32m has


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        starter, small = (open_site(Settings(home=Path(folder, name))) for name in "ab")
        load_starter(starter, _quietly)
        load(small, data_folder() / "ml-latest-small.zip", _quietly)
        print("| Catalogue | Exports | Films it has | Method | Found | Wrong |\n|-|-|-|-|-|-|")
        passed = [_score(starter, "starter"), _score(small, "ml-latest-small")]
        _time(starter)
        _add_invented_films(small)
        _time(small)
    if not all(passed):
        raise SystemExit(f"Below {LEAST_FOUND:.0%} found, or above {MOST_WRONG:.1%} wrong.")


def _score(site: Site, catalogue: str) -> bool:
    """Whether each group of exports meets the target."""
    films = _films(site)
    imdb_ids = {film.id: film.imdb_id for film in films}
    listed = set(imdb_ids.values())
    exact = {(film.title.casefold(), film.year): film.id for film in films}
    passed = True
    for group, names in EXPORTS.items():
        files = [[row for row in _read(name) if row.imdb_id] for name in names]
        rows = [row for file in files for row in file]
        present = sum(row.is_film and row.imdb_id in listed for row in rows)
        for method, film_ids in {
            "ours": [found.film_id for file in files for found in match(site, _bare(file))],
            "exact title": [exact.get((row.title.casefold(), row.year)) for row in rows],
        }.items():
            pairs = zip(film_ids, rows, strict=True)
            outcomes = [(row, imdb_ids[each] == row.imdb_id) for each, row in pairs if each]
            found = sum(row.is_film for row, right in outcomes if right) / present
            wrong = sum(not right for _, right in outcomes) / len(outcomes)
            if method == "ours" and (found < LEAST_FOUND or wrong > MOST_WRONG):
                passed = False
            print(f"| {catalogue} | {group} | {present} | {method} | {found:.1%} | {wrong:.1%} |")
    return passed


def _bare(rows: Sequence[PersonalRow]) -> list[PersonalRow]:
    return [replace(row, imdb_id=None, tmdb_id=None, movielens_id=None) for row in rows]


def _time(site: Site) -> None:
    """Half of the rows are misspelt, which is the slowest way through."""
    films = _films(site)
    rows = [
        PersonalRow(n, film.title + "x" * (n % 2), Kind.SEEN, year=film.year)
        for n, film in enumerate(random.Random(0).sample(films, TIMED_ROWS))
    ]
    fresh = open_site(site.settings)
    first, again = _seconds(fresh, rows), _seconds(fresh, rows)
    print(
        f"{TIMED_ROWS:,} rows among {len(films):,} films: {again:.2f} s of processor time, "
        f"or {first:.2f} s the first time, which builds the index."
    )


def _seconds(site: Site, rows: Sequence[PersonalRow]) -> float:
    start = time.process_time()
    match(site, rows)
    return time.process_time() - start


def _add_invented_films(site: Site) -> None:
    """Each title starts as one real title does, and ends as another."""
    real, draw = _films(site), random.Random(0)
    invented = []
    for film_id in range(len(real) + 1, LARGE_CATALOGUE + 1):
        first, second = draw.sample(real, 2)
        title = " ".join([*first.title.split()[:2], *second.title.split()[-2:]])
        invented.append(Film(film_id, title, first.year, first.genres, second.other_titles))
    with site.database.writing() as connection:
        stored_films.add(connection, invented, "film")


def _films(site: Site) -> list[Film]:
    with site.database.reading() as connection:
        return stored_films.all_without_facts(connection, "film")


def _read(name: str) -> list[PersonalRow]:
    return read_personal_file((data_folder() / "exports" / name).read_bytes(), name, {}).rows


def _quietly(stage: str, share: float) -> None:
    pass


if __name__ == "__main__":
    main()
