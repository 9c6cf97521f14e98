"""Table files, as people really save them, turned into rows.

Every reader of a table starts here, so all forgive the same things: the encoding, the separator,
lines above the header, the header's case and spacing, the order of columns, and empty rows.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import IO, TYPE_CHECKING, TypeVar

import charset_normalizer

from ratefive.domain.errors import BadInputError

if TYPE_CHECKING:
    from _csv import Reader

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # strictest first: nearly any bytes are valid cp1252
_SEPARATORS = ";\t|,"  # the comma loses a tie, as it is the likeliest to stand in a name
MOST_COLUMNS = 1_000
_HEADER_SEARCH_LINES = 50  # room for any title block, yet a wrong file is refused at once
_QUOTED_CHARACTERS = 40  # of a bad cell, in a message

T = TypeVar("T")


@dataclass(frozen=True)
class Layout:
    """How one file writes its table."""

    file_name: str
    encoding: str
    separator: str
    header_line: int  # counted from 1, as editors do
    columns: tuple[str, ...]  # without case, spaces or punctuation
    names: tuple[str, ...] = ()  # as the header spells them

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {key: place for place, key in reversed(list(enumerate(self.columns))) if key}

    def position(self, column: str) -> int | None:
        return self._positions.get(_column_key(column))

    def has(self, *columns: str) -> bool:
        return all(_column_key(column) in self._positions for column in columns)

    def describe(self, column: str) -> str:
        return f"The column “{self.names[self._positions[column]][:_QUOTED_CHARACTERS]}”"

    def skip_header(self, stream: IO[bytes]) -> IO[str]:
        """The file's text from the line below the header."""
        text = _decode(stream, self.encoding)
        for _ in range(self.header_line):
            text.readline()
        return text

    def reader(self, lines: Iterable[str]) -> "Reader":
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)

    def records(self, stream: IO[bytes], skip: int = 0) -> Iterator[tuple[int, list[str] | None]]:
        """Each record's line and cells, `skip` lines below the header on. None for bad quoting."""
        lines = self.skip_header(stream)
        reader = self.reader(islice(lines, skip, None))
        while True:
            line = self.header_line + skip + reader.line_num + 1
            try:
                yield line, next(reader)
            except StopIteration:
                return
            except csv.Error:
                yield line, None

    def error(self, line: int, cause: str) -> BadInputError:
        return BadInputError(f"{self.file_name}, line {line}: {cause}.")

    def too_many_cells(self, line: int) -> BadInputError:
        cause = "there are more cells than the header has columns"
        return self.error(line, f"{cause}; put quotes around a value that holds {self.separator!r}")


@dataclass(frozen=True)
class Row:
    layout: Layout
    line: int
    cells: Sequence[str]

    def text(self, column: str) -> str:
        """The cell without surrounding space; empty if the row or the table lacks it."""
        position = self.layout.position(column)
        return "" if position is None or position >= len(self.cells) else self.cells[position]

    def optional(self, column: str, parse: Callable[[str], T]) -> T | None:
        return self.required(column, parse) if self.text(column) else None

    def required(self, column: str, parse: Callable[[str], T]) -> T:
        """The parsed cell. `parse` raises a ValueError such as "is not a number"."""
        text = self.text(column)
        if not text:
            raise self.error(f"{column} is missing; fill it in, or see if the file was cut off")
        try:
            return parse(text)
        except ValueError as error:
            raise self.error(f"{column} {text[:_QUOTED_CHARACTERS]!r} {error}") from None

    def error(self, cause: str) -> BadInputError:
        return self.layout.error(self.line, cause)


def read_rows(data: bytes, file_name: str, required: Sequence[str]) -> Iterator[Row]:
    """The rows under the first line that names all the `required` columns."""
    layout = find_layout(data, file_name, required)
    for line, cells in layout.records(io.BytesIO(data)):
        if row := make_row(layout, line, cells):
            yield row


def make_row(layout: Layout, line: int, cells: Sequence[str] | None) -> Row | None:
    """None for an empty row, and for the header again, as in files that were joined."""
    if cells is None:
        cause = "a quotation mark is not closed where its cell ends, or the file was cut off"
        raise layout.error(line, cause)
    cells = [cell.replace("\0", "").strip() for cell in cells]
    if not any(cells) or _is_header(cells, layout):
        return None
    if any(cells[len(layout.columns) :]):
        raise layout.too_many_cells(line)
    return Row(layout, line, cells)


def find_layout(data: bytes, file_name: str, required: Sequence[str]) -> Layout:
    """Find the header. `data` may be only the start of a large file."""
    for layout in possible_layouts(data, file_name):
        if layout.has(*required):
            refuse_too_many_columns(layout)
            refuse_repeated_columns(layout, required)
            return layout
    names = ",".join(required)
    raise BadInputError(f"{file_name} has no header line with the columns {names}; add one.")


def headerless_layout(
    data: bytes, file_name: str, separator: str, columns: Sequence[str]
) -> Layout:
    """For a format that fixes its columns. `data` may be only the start of a large file."""
    keys = tuple(map(_column_key, columns))
    return Layout(file_name, _find_encoding(data, file_name), separator, 0, keys)


def possible_layouts(data: bytes, file_name: str) -> Iterator[Layout]:
    """Each of the first lines taken for the header."""
    encoding = _find_encoding(data, file_name)
    first_lines = islice(_decode(io.BytesIO(data), encoding), _HEADER_SEARCH_LINES)
    for line, text in enumerate(first_lines, start=1):
        separator = max(_SEPARATORS, key=text.count)
        names = tuple(_split_header(text, separator))
        yield Layout(file_name, encoding, separator, line, tuple(map(_simplify, names)), names)


def _find_encoding(data: bytes, file_name: str) -> str:
    # Every encoding that fits, however odd the text: a guess by looks fails on short files.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    if not matches or data.startswith(b"PK\x03\x04"):  # a workbook is a zip file
        raise BadInputError(f"{file_name} is not a text table; save it as CSV in UTF-8.")
    return min((match.encoding for match in matches), key=_ENCODINGS.index)


def _decode(stream: IO[bytes], encoding: str) -> IO[str]:
    # A large file's encoding is judged by its start, so a bad byte may still follow.
    codec = "utf_8_sig" if encoding == "utf_8" else encoding  # which drops a byte order mark
    return io.TextIOWrapper(stream, codec, errors="replace", newline="")


def _split_header(text: str, separator: str) -> list[str]:
    start = text[: csv.field_size_limit()]
    return next(csv.reader([start], delimiter=separator, skipinitialspace=True), [])


def refuse_too_many_columns(layout: Layout) -> None:
    """Empty ones at the end, which spreadsheets leave, cost nothing and don't count."""
    if any(layout.columns[MOST_COLUMNS:]):
        cause = f"there are more than {MOST_COLUMNS:,} columns; remove those that aren't needed"
        raise layout.error(layout.header_line, cause)


def refuse_repeated_columns(layout: Layout, required: Sequence[str]) -> None:
    for column in required:
        if layout.columns.count(_column_key(column)) > 1:
            raise layout.error(layout.header_line, f"two columns are called {column}; remove one")


def _is_header(cells: Sequence[str], layout: Layout) -> bool:
    if cells[0].isdigit():  # most rows, settled cheaply
        return False
    return all(_simplify(cell) == key for cell, key in zip(cells, layout.columns, strict=False))


def _simplify(name: str) -> str:
    """Make "userId", "User ID" and "user_id" the same, with or without a byte order mark."""
    return re.sub(r"[\W_]", "", name).casefold()


_column_key = lru_cache(maxsize=512)(_simplify)  # readers ask for a few names on every row
