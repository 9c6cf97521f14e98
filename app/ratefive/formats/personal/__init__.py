"""One person's ratings, from whichever site or spreadsheet they come."""

import json
import re
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from ratefive.errors import BadInputError
from ratefive.formats.bundles import Member, open_upload
from ratefive.formats.personal import (
    criticker,
    imdb,
    letterboxd,
    movielens_org,
    own_export,
    plain,
    trakt,
)
from ratefive.formats.personal.drafts import Reading
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.personal.settling import settle
from ratefive.formats.tables import possible_layouts
from ratefive.personal import (
    MOST_BYTES,
    MOST_EXPORT_BYTES,
    MOST_EXPORT_ROWS,
    MOST_ROWS,
    MOST_UNPACKED_BYTES,
    Hints,
    PersonalFile,
)

# The first that recognises a file reads it.
_TABLE_SOURCES = (
    (letterboxd.recognises, letterboxd.read),
    (imdb.recognises, imdb.read),
    (movielens_org.recognises, movielens_org.read),
    (criticker.recognises, criticker.read),
    (plain.has_ratings, plain.read),
    (plain.names_films_and_more, plain.read),
    (plain.names_films, plain.read),
)

_JSON_START = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*(?:\[\s*[\[\]{]|\{\s*["}])')
_DATA_SUFFIXES = (".csv", ".tsv", ".json")
_MOST_FILES = 2_000  # Trakt's parts of 100,000 rows fit
# Far above any real row, yet a file of nothing but these is refused before it is parsed.
_MOST_LINES_A_ROW = 10
_MOST_JSON_VALUES = 24 * MOST_EXPORT_ROWS


def read_personal_file(data: bytes, file_name: str, hints: Hints) -> PersonalFile:
    """Raises AmbiguousFileError with a question; call again with its answer added to `hints`."""
    if len(data) > (MOST_EXPORT_BYTES if _is_json(data, file_name) else MOST_BYTES):
        raise BadInputError(
            f"{file_name} is larger than {MOST_BYTES // 1_000_000} MB; zip it, or split it."
        )
    parts = [(data, file_name)]
    if data.startswith(b"PK\x03\x04"):
        with open_upload(data, file_name, MOST_UNPACKED_BYTES) as members:
            parts = [(each.read(), each.path.name) for each in _wanted(members, file_name)]
    readings: list[Reading] = []
    room = MOST_ROWS
    for content, name in parts:
        if not _is_json(content, name):
            reading = _read_table(content, name, hints)
        elif own_export.recognises(document := _parse_json(content, name)):
            return _read_own_export(document, name)
        elif trakt.recognises(document):
            reading = trakt.read(document, name, hints)
        else:
            raise BadInputError(
                f"{name} is JSON, but not from Trakt or Rate Five; give a CSV file."
            )
        drafts = list(islice(reading.drafts, room + 1))
        room -= len(drafts)
        if room < 0:
            raise _too_many_rows(file_name)
        readings.append(replace(reading, drafts=drafts))
    if not any(reading.drafts for reading in readings):
        raise BadInputError(f"{file_name} lists no titles; export it again, or give another file.")
    return settle(readings, hints)


def _wanted(members: list[Member], file_name: str) -> list[Member]:
    """A known export's own files, or else every file that may hold ratings."""
    files = [each for each in members if each.size and each.path.suffix.lower() in _DATA_SUFFIXES]
    known = letterboxd.wanted(files) or [each for each in files if trakt.is_wanted(each.path)]
    if not files:
        raise BadInputError(
            f"{file_name} holds no CSV or JSON file; if it is a spreadsheet, save it as CSV."
        )
    if len(known or files) > _MOST_FILES:
        raise BadInputError(f"{file_name} holds more than {_MOST_FILES:,} files; give fewer.")
    return known or files


def _read_own_export(document: Any, name: str) -> PersonalFile:
    if len(document["entries"]) > MOST_EXPORT_ROWS:
        raise _too_many_rows(name, MOST_EXPORT_ROWS)
    return own_export.read(document, name)


def _is_json(data: bytes, name: str) -> bool:
    start = data[:200].replace(b"\0", b"")
    return bool(_JSON_START.match(start)) or PurePosixPath(name).suffix.lower() == ".json"


def _read_table(data: bytes, name: str, hints: Hints) -> Reading:
    if not data.strip():
        raise BadInputError(f"{name} is empty; export it again.")
    line_count = max(data.count(b"\n"), data.count(b"\r"))
    if line_count > MOST_ROWS * _MOST_LINES_A_ROW:
        raise _too_many_rows(name)
    layouts = list(possible_layouts(data, name))
    for recognises, read in _TABLE_SOURCES:
        if layout := next(filter(recognises, layouts), None):
            table = Table(data, layout)
            if line_count > MOST_ROWS and table.has_more_rows_than(MOST_ROWS):
                raise _too_many_rows(name)
            return read(table, hints)
    raise BadInputError(
        f"{name} has no header line that names a column of titles; "
        "add one such as Title,Year,Rating, or give the file with your ratings."
    )


def _parse_json(data: bytes, name: str) -> Any:
    if sum(map(data.count, (b",", b"[", b"{"))) > _MOST_JSON_VALUES:
        raise _too_many_rows(name)
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise BadInputError(
            f"{name} is not valid JSON{where}, or was cut off; export it again."
        ) from None


def _too_many_rows(name: str, most: int = MOST_ROWS) -> BadInputError:
    return BadInputError(f"{name} has more than {most:,} rows; split it.")
