"""One person's ratings, from whichever site or spreadsheet they come."""

import json
import re
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import (
    MOST_EXPORT_ROWS,
    MOST_ROWS,
    MOST_UNPACKED_BYTES,
    Hints,
    PersonalFile,
    most_bytes_for,
)
from ratefive.formats.bundles import BundledFile, open_upload
from ratefive.formats.personal import own_export, trakt
from ratefive.formats.personal.headers import find_header
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.personal.settling import settle
from ratefive.formats.personal.sources import DraftList
from ratefive.formats.personal.table_rows import TableReader
from ratefive.formats.personal.workbooks import sheet_as_csv

# The tables that count in Letterboxd's zip, and in Netflix's.
_EXPORTED_TABLE = re.compile(r"(?:ratings|diary|reviews|watched|watchlist|viewingactivity)\.csv")
_JSON_START = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*(?:\[\s*[\[\]{]|\{\s*["}])')
_DATA_SUFFIXES = (".csv", ".tsv", ".json")
_MOST_FILES = 2_000  # Trakt's parts of 100,000 rows fit
# Far above any real row, yet a file of nothing but these is refused before it is parsed.
_MOST_LINES_A_ROW = 10
_MOST_JSON_VALUES = 24 * MOST_EXPORT_ROWS


def read_personal_file(
    data: bytes, file_name: str, hints: Hints, noun: str = "film"
) -> PersonalFile:
    """Raises AmbiguousFileError with a question; call again with its answer added to `hints`.

    `noun` is what the site recommends, so that a book is not taken for the film of its name.
    """
    if len(data) > (most := most_bytes_for(data)):
        raise BadInputError(f"{file_name} is larger than {most // 1_000_000} MB; zip or split it.")
    lists: list[DraftList] = []
    room = MOST_ROWS
    for content, name in _parts(data, file_name, hints):
        if not _is_json(content, name):
            draft_list = _read_table(content, name, hints, noun)
        elif own_export.recognises(document := _parse_json(content, name)):
            return _read_own_export(document, name)
        elif trakt.recognises(document):
            draft_list = trakt.read(document, name)
        else:
            raise BadInputError(
                f"{name} is JSON, but not from Trakt or Rate Five; give a CSV file."
            )
        drafts = list(islice(draft_list.drafts, room + 1))
        room -= len(drafts)
        if room < 0:
            raise _too_many_rows(file_name)
        lists.append(replace(draft_list, drafts=drafts))
    if not any(draft_list.drafts for draft_list in lists):
        whose = f" for {hints['person']}" if "person" in hints else ""
        raise BadInputError(f"{file_name} lists no titles{whose}; give another file.")
    return settle(lists, hints)


def _parts(data: bytes, file_name: str, hints: Hints) -> list[tuple[bytes, str]]:
    if not data.startswith(b"PK\x03\x04"):
        return [(data, file_name)]
    with open_upload(data, file_name, MOST_UNPACKED_BYTES) as members:
        if any(each.path.as_posix() == "xl/workbook.xml" for each in members):
            return [sheet_as_csv(data, members, file_name, hints)]
        return [(each.read(), each.path.name) for each in _wanted(members, file_name)]


def _wanted(members: list[BundledFile], file_name: str) -> list[BundledFile]:
    """A known export's own files, or else every file that may hold ratings."""
    files = [each for each in members if each.size and each.path.suffix.lower() in _DATA_SUFFIXES]
    tables = [each for each in files if _EXPORTED_TABLE.fullmatch(each.path.name.lower())]
    # Only the export's root counts: Letterboxd's likes/, lists/ and deleted/ reuse its names.
    root = min((len(each.path.parts) for each in tables), default=0)
    known = [each for each in tables if len(each.path.parts) == root]
    known = known or [each for each in files if trakt.is_wanted(each.path)]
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


def _read_table(data: bytes, name: str, hints: Hints, noun: str) -> DraftList:
    if not data.lstrip(b"\xef\xbb\xbf\xfe\xff").strip():
        raise BadInputError(f"{name} is empty; export it again.")
    line_count = max(data.count(b"\n"), data.count(b"\r"))
    if line_count > MOST_ROWS * _MOST_LINES_A_ROW:
        raise _too_many_rows(name)
    layout, titles = find_header(data, name, hints)
    table = Table(data, layout)
    if line_count >= MOST_ROWS and table.has_more_rows_than(MOST_ROWS):
        raise _too_many_rows(name)
    return TableReader(table, titles, hints, noun).read()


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
