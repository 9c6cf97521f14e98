"""Kaggle's tables of TMDB's films: "The Movies Dataset" and "TMDB 5000".

They share their column names, so one reader takes whichever columns a file has.
"""

import ast
import gzip
import io
import json
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ratefive.domain.errors import BadInputError
from ratefive.domain.films import Facts
from ratefive.formats.cells import parse_imdb_id, parse_number, parse_whole_number
from ratefive.formats.tables import Layout, Row, make_row, possible_layouts, refuse_repeated_columns

MOST_BYTES = 500_000_000  # unpacked; credits.csv, the largest, has 190 MB
MOST_CAST = 20  # further down the bill, a shared name says little about two films
LONGEST_RUNTIME = 60_000  # minutes

_HEADERS = (
    ("id", "title"),
    ("id", "overview"),
    ("id", "keywords"),
    ("id", "cast", "crew"),
    ("movie_id", "cast", "crew"),
)
_WRITING_JOBS = {"Screenplay", "Writer", "Story"}


@dataclass(frozen=True)
class DescribedFilm:
    tmdb_id: int
    imdb_id: str | None
    title: str  # empty where the file has none
    facts: Facts


@dataclass(frozen=True)
class KaggleFile:
    films: list[DescribedFilm]
    broken: list[str]  # a sentence for each row that was skipped


def read_kaggle_file(path: Path, on_progress: Callable[[float], None]) -> KaggleFile:
    data = _unpacked(path)
    layout, id_column = _recognise(data, path.name)
    stream = io.BytesIO(data)
    file = KaggleFile([], [])
    for line, cells in layout.records(stream):
        on_progress(stream.tell() / len(data))
        try:
            if row := make_row(layout, line, cells):
                file.films.append(_film(row, id_column))
        except BadInputError as error:
            file.broken.append(str(error))
    return file


def _unpacked(path: Path) -> bytes:
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            data = stream.read(MOST_BYTES + 1)
        except (gzip.BadGzipFile, zlib.error, EOFError):
            raise BadInputError(f"{path.name} is damaged or cut off; download it again.") from None
    if len(data) > MOST_BYTES:
        raise BadInputError(f"{path.name} holds more than {MOST_BYTES // 10**6} MB; split it.")
    if data.startswith(b"PK\x03\x04"):
        raise BadInputError(f"{path.name} is a zip file or a workbook; give the CSV files.")
    return data


def _recognise(data: bytes, file_name: str) -> tuple[Layout, str]:
    for layout in possible_layouts(data, file_name):
        for columns in _HEADERS:
            if layout.has(*columns):
                refuse_repeated_columns(layout, columns)
                return layout, columns[0]
    raise BadInputError(
        f"{file_name} has none of the headers of Kaggle's movies_metadata.csv, credits.csv, "
        "keywords.csv or TMDB 5000 files; it needs an id column, and overview, keywords, "
        "or cast and crew."
    )


def _film(row: Row, id_column: str) -> DescribedFilm:
    tmdb_id = row.required(id_column, parse_whole_number)
    # A line break in an overview leaves a first half whose later columns are missing.
    if row.layout.has("title") and not row.text("title"):
        raise row.error("the row breaks off before its title")
    crew = row.optional("crew", _entries) or []
    cast = sorted(row.optional("cast", _entries) or [], key=lambda each: each.get("order", 0))
    facts = Facts(
        summary=_overview(row.text("overview")),
        runtime=row.optional("runtime", _minutes) or None,
        budget=row.optional("budget", _dollars) or None,
        revenue=row.optional("revenue", _dollars) or None,
        directors=_names(_doing(crew, {"Director"})),
        writers=_names(_doing(crew, _WRITING_JOBS)),
        cast=_names(cast)[:MOST_CAST],
        keywords=_names(row.optional("keywords", _entries) or []),
    )
    return DescribedFilm(tmdb_id, row.optional("imdb_id", parse_imdb_id), row.text("title"), facts)


def _overview(text: str) -> str | None:
    is_placeholder = text.casefold().rstrip(".") in ("", "no overview", "no overview found")
    return None if is_placeholder else " ".join(text.split())


def _dollars(text: str) -> int:
    return parse_whole_number(text.removeprefix("$"))  # as a spreadsheet's currency format saves it


def _minutes(text: str) -> int:
    minutes = parse_number(text)
    if not 0 <= minutes <= LONGEST_RUNTIME:
        raise ValueError("is not a film's length in minutes")
    return round(minutes)


def _entries(text: str) -> list[dict[str, Any]]:
    """TMDB 5000 writes its lists as JSON, and The Movies Dataset as Python literals."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            entries = parse(text)
            if isinstance(entries, list) and all(map(_is_entry, entries)):
                return entries
    raise ValueError("is not a list of names")


def _is_entry(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and isinstance(entry.get("name"), str)
        and isinstance(entry.get("job", ""), str)
        and isinstance(entry.get("order", 0), int)
    )


def _doing(crew: list[dict[str, Any]], jobs: Collection[str]) -> list[dict[str, Any]]:
    return [each for each in crew if each.get("job") in jobs]


def _names(entries: list[dict[str, Any]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for each in entries if (name := each["name"].strip())))
