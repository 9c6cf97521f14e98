"""MovieLens's CSV releases (20M, 25M, 32M, latest and latest-small), as a zip file or a folder."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ratefive.errors import BadInputError
from ratefive.formats.bundles import Member, open_bundle
from ratefive.formats.cells import parse_whole_number
from ratefive.formats.ratings_table import read_ratings
from ratefive.formats.records import DataSetFile, ListedFilm, ListedPerson
from ratefive.formats.tables import Row, read_rows
from ratefive.formats.titles import parse_genres, parse_title


def read_data_set(path: Path, on_progress: Callable[[float], None] | None = None) -> DataSetFile:
    """Read and check a whole release. `on_progress` gets the share of the ratings read so far."""
    with open_bundle(path) as members:
        files = _find_release(members, path)
        films = _read_films(files["movies.csv"])
        if "links.csv" in files:
            films |= _with_links(films, files["links.csv"])
        if "tags.csv" in files:
            films |= _with_tags(films, files["tags.csv"])
        ratings = read_ratings(files["ratings.csv"], list(films), on_progress or (lambda _: None))
    return DataSetFile(
        name=files["ratings.csv"].path.parent.name or _own_name(path),
        films=list(films.values()),
        people=[ListedPerson(str(person)) for person in ratings.person_ids],
        person_rows=ratings.person_rows,
        film_rows=ratings.film_rows,
        values=ratings.values,
        rated_at=ratings.rated_at,
        scale=ratings.scale,
    )


def _own_name(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.stem


def _find_release(members: list[Member], path: Path) -> dict[str, Member]:
    """The files beside the outermost ratings.csv, by lower-case name."""
    folders = [each.path.parent for each in members if each.path.name.lower() == "ratings.csv"]
    if not folders:
        raise _missing_file(path, "ratings.csv")
    depth = min(len(folder.parts) for folder in folders)
    folder, *rivals = (folder for folder in folders if len(folder.parts) == depth)
    if rivals:
        raise BadInputError(
            f"{path} holds more than one data set ({folder}, {rivals[0]}); give just one of them."
        )
    files = {each.path.name.lower(): each for each in members if each.path.parent == folder}
    if "movies.csv" not in files:
        raise _missing_file(path, "movies.csv")
    return files


def _missing_file(path: Path, name: str) -> BadInputError:
    return BadInputError(
        f"{path} has no {name}; give a MovieLens release with ratings.csv and movies.csv."
    )


def _rows(member: Member, *required: str) -> Iterator[Row]:
    return read_rows(member.read(), member.path.name, required)


def _read_films(member: Member) -> dict[int, ListedFilm]:
    films: dict[int, ListedFilm] = {}
    for row in _rows(member, "movieId", "title"):
        movie_id = row.required("movieId", parse_whole_number)
        title = row.required("title", parse_title)
        film = ListedFilm(
            source_id=str(movie_id),
            title=title.title,
            year=title.year,
            genres=parse_genres(row.text("genres")),
            other_titles=title.other_titles,
            movielens_id=movie_id,
        )
        if films.setdefault(movie_id, film) != film:
            raise row.error(f"movieId {movie_id} is already another film's; give each its own")
    return films


def _with_links(films: dict[int, ListedFilm], member: Member) -> dict[int, ListedFilm]:
    linked = {}
    for row in _rows(member, "movieId"):
        movie_id = row.required("movieId", parse_whole_number)
        if movie_id in films:
            linked[movie_id] = replace(
                films[movie_id],
                imdb_id=row.optional("imdbId", _parse_imdb_id),
                tmdb_id=row.optional("tmdbId", parse_whole_number) or None,
            )
    return linked


def _parse_imdb_id(text: str) -> str | None:
    """MovieLens leaves out the "tt", and a spreadsheet then drops the leading zeros."""
    number = parse_whole_number(text.lower().removeprefix("tt"))
    return f"tt{number:07}" if number else None


def _with_tags(films: dict[int, ListedFilm], member: Member) -> dict[int, ListedFilm]:
    given: defaultdict[int, set[tuple[str, str]]] = defaultdict(set)
    for row in _rows(member, "userId", "movieId", "tag"):
        movie_id = row.required("movieId", parse_whole_number)
        tag = " ".join(row.text("tag").lower().split())
        if tag and movie_id in films:
            # Millions of rows repeat far fewer tags and people, so each text is kept once.
            given[movie_id].add((sys.intern(tag), sys.intern(row.text("userId"))))
    return {
        movie_id: replace(films[movie_id], tags=_count_people(pairs))
        for movie_id, pairs in given.items()
    }


def _count_people(pairs: set[tuple[str, str]]) -> tuple[tuple[str, int], ...]:
    return tuple(Counter(sorted(tag for tag, _person in pairs)).most_common())
