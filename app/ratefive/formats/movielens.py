"""Any MovieLens release, as a zip file or a folder."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ratefive.domain.errors import BadInputError
from ratefive.formats.bundles import BundledFile, open_bundle
from ratefive.formats.cells import parse_imdb_id, parse_whole_number
from ratefive.formats.demographics import parse_person
from ratefive.formats.movielens_layouts import FLAGGED_GENRES, LAYOUTS, ReleaseLayout
from ratefive.formats.ratings_table import RatingsForm, RatingsTable, read_ratings
from ratefive.formats.records import DataSetFile, ListedFilm, ListedPerson
from ratefive.formats.tables import Row
from ratefive.formats.titles import parse_genres, parse_title

_RELEASE_IN_FOLDER = {"ml-10M100K": "ml-10m"}
# For progress: how much longer a byte of tags takes than one of ratings, and a row's usual length.
_COST_OF_TAGS, _BYTES_A_TAG = 12, 35
_TAGS_BETWEEN_REPORTS = 10_000


def read_data_set(path: Path, on_progress: Callable[[float], None] | None = None) -> DataSetFile:
    """Read and check a whole release. `on_progress` gets the share read so far."""
    report = on_progress or (lambda _: None)
    with open_bundle(path) as members:
        layout, files = _find_release(members, path)
        films = _read_films(layout.films.rows(files), has_own_ids=layout.has_own_ids)
        films |= _with_links(films, layout.rows("links", files))
        tag_bytes = layout.size("tags", files)
        tag_cost = _COST_OF_TAGS * tag_bytes
        for_tags = tag_cost / max(tag_cost + files[layout.ratings].size, 1)
        tags = _reporting(layout.rows("tags", files), tag_bytes, lambda s: report(s * for_tags))
        films |= _with_tags(films, tags)
        people = {each.source_id: each for each in map(parse_person, layout.rows("people", files))}
        ratings = read_ratings(
            files[layout.ratings],
            RatingsForm(separator=layout.ratings_separator),
            [film.source_id for film in films.values()],
            lambda share: report(1 - (1 - share) * (1 - for_tags)),
        )
    raters = [people.pop(person, ListedPerson(person)) for person in ratings.person_ids]
    name = files[layout.ratings].path.parent.name or _own_name(path)
    return DataSetFile(
        name=_RELEASE_IN_FOLDER.get(name, name),
        films=list(films.values()),
        people=[*raters, *people.values()],  # and those who are listed, but rated nothing
        person_rows=ratings.person_rows,
        film_rows=ratings.film_rows,
        values=ratings.values,
        rated_at=ratings.rated_at,
        scale=_scale(ratings),
    )


def _own_name(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.stem


def _scale(ratings: RatingsTable) -> tuple[float, float]:
    has_half_stars = any(value % 1 for value in pd.unique(ratings.values))
    return (0.5 if has_half_stars else 1.0, 5.0)


def _find_release(
    members: list[BundledFile], path: Path
) -> tuple[ReleaseLayout, dict[str, BundledFile]]:
    """The files beside the outermost ratings file, by lower-case name."""
    names = {layout.ratings for layout in LAYOUTS}
    folders = sorted({each.path.parent for each in members if each.path.name.lower() in names})
    if not folders:
        raise _missing_file(path, "ratings.csv, ratings.dat or u.data")
    depth = min(len(folder.parts) for folder in folders)
    folder, *rivals = (folder for folder in folders if len(folder.parts) == depth)
    if rivals:
        raise BadInputError(
            f"{path.name} holds more than one data set ({folder}, {rivals[0]}); give just one."
        )
    files = {each.path.name.lower(): each for each in members if each.path.parent == folder}
    begun = [layout for layout in LAYOUTS if layout.ratings in files]
    for layout in begun:
        if layout.films.file_name in files:
            return layout, files
    raise _missing_file(path, begun[0].films.file_name)


def _missing_file(path: Path, name: str) -> BadInputError:
    return BadInputError(
        f"{path.name or path} has no {name}; give a whole MovieLens release, or load it as tables "
        "of your own (--items)."
    )


def _read_films(rows: Iterable[Row], *, has_own_ids: bool) -> dict[int, ListedFilm]:
    films: dict[int, ListedFilm] = {}
    for row in rows:
        movie_id = row.required("movieId", parse_whole_number)
        title = row.required("title", parse_title)
        film = ListedFilm(
            source_id=str(movie_id),
            title=title.title,
            year=title.year,
            genres=parse_genres(_flagged_genres(row) if has_own_ids else row.text("genres")),
            other_titles=title.other_titles,
            movielens_id=None if has_own_ids else movie_id,
        )
        if films.setdefault(movie_id, film) != film:
            raise row.error(f"movieId {movie_id} is already another film's; give each its own")
    return films


def _flagged_genres(row: Row) -> str:
    return "|".join(genre for genre in FLAGGED_GENRES if row.required(genre, parse_whole_number))


def _with_links(films: dict[int, ListedFilm], rows: Iterable[Row]) -> dict[int, ListedFilm]:
    linked = {}
    for row in rows:
        movie_id = row.required("movieId", parse_whole_number)
        if movie_id in films:
            linked[movie_id] = replace(
                films[movie_id],
                imdb_id=row.optional("imdbId", parse_imdb_id),
                tmdb_id=row.optional("tmdbId", parse_whole_number) or None,
            )
    return linked


def _reporting(rows: Iterable[Row], size: int, report: Callable[[float], None]) -> Iterator[Row]:
    for row in rows:
        if row.line % _TAGS_BETWEEN_REPORTS == 0:
            report(min(row.line * _BYTES_A_TAG / size, 1))
        yield row


def _with_tags(films: dict[int, ListedFilm], rows: Iterable[Row]) -> dict[int, ListedFilm]:
    tags: defaultdict[int, list[str]] = defaultdict(list)
    people: defaultdict[int, list[str]] = defaultdict(list)
    for row in rows:
        movie_id = row.required("movieId", parse_whole_number)
        tag = " ".join(row.text("tag").lower().split())
        if tag and movie_id in films:
            # Millions of rows repeat far fewer tags and people, so each text is kept once.
            tags[movie_id].append(sys.intern(tag))
            people[movie_id].append(sys.intern(row.text("userId")))
    return {
        movie_id: replace(films[movie_id], tags=_count_people(own, people[movie_id]))
        for movie_id, own in tags.items()
    }


def _count_people(tags: list[str], people: list[str]) -> tuple[tuple[str, int], ...]:
    pairs = set(zip(tags, people, strict=True))
    return tuple(Counter(sorted(tag for tag, _person in pairs)).most_common())
