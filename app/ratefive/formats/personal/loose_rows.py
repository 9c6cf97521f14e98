"""The rows of a personal table, where one broken row must not cost the person the rest."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ratefive.domain.personal import MOST_BYTES, UnreadableRow
from ratefive.formats.personal.drafts import BLANKS
from ratefive.formats.tables import (
    Layout,
    Row,
    make_row,
    refuse_repeated_columns,
    refuse_too_many_columns,
)

_MOST_CELLS = 200_000  # in a row: more than the longest quoted cell can hold separators
_SHOWN_CHARACTERS = 80
_OPEN_QUOTE = "A quotation mark is not closed, or the file was cut off."
_TOO_MANY_CELLS = "It has more cells than the header; put quotes around a title with a comma in it."
_CODE_FENCE = "```"  # left by copying from a chat
_RULE = re.compile(r"[\s|:+]*-[-\s|:+]*")  # as under a Markdown table's header
# What a column holds is judged by its first values. More would only cost time.
_SAMPLED_ROWS = 5_000
_SAMPLED_VALUES = 100
_SAMPLED_COLUMNS = 100


@dataclass(frozen=True)
class Table:
    data: bytes
    layout: Layout

    def __post_init__(self) -> None:
        refuse_too_many_columns(self.layout)

    def column(self, names: str) -> str:
        """The first of "A|B" that the table has; if none, a name whose cells are all empty."""
        found = next(iter(self.columns(names)), "")
        refuse_repeated_columns(self.layout, [found] if found else [])
        return found

    def columns(self, names: str) -> list[str]:
        return list(filter(self.layout.has, names.split("|")))

    def distinct(self, column: str) -> list[str]:
        cells = (row.text(column) for row in self.rows() if isinstance(row, Row))
        return list(dict.fromkeys(filter(None, cells)))

    def keys(self, *names: str) -> set[str]:
        """Those of these columns that the table has, spelt as in `layout.columns`."""
        positions = map(self.layout.position, names)
        return {self.layout.columns[each] for each in positions if each is not None}

    def sample(self, column: str) -> list[str]:
        """The column's first values, without blanks."""
        position = self.layout.position(column)
        return [] if position is None else self._samples.get(position, [])

    def columns_of(self, fits: Callable[[str], object]) -> list[str]:
        """The columns in which at least half of the values fit, leaving room for slips."""
        samples = {each: self.sample(each) for each in self.layout.columns[:_SAMPLED_COLUMNS]}
        return [
            column
            for column, values in samples.items()
            if values and 2 * sum(bool(fits(value)) for value in values) >= len(values)
        ]

    def has_more_rows_than(self, count: int) -> bool:
        """Far quicker than reading them."""
        filled = (line for line, _, cells in self._records() if cells is None or any(cells))
        return any(islice(filled, count, None))

    @cached_property
    def _samples(self) -> dict[int, list[str]]:
        samples: dict[int, list[str]] = {}
        for row in islice(self.rows(), _SAMPLED_ROWS):
            cells = row.cells[:_SAMPLED_COLUMNS] if isinstance(row, Row) else ()
            for position, cell in enumerate(cells):
                values = samples.setdefault(position, [])
                if cell.lower() not in BLANKS and len(values) < _SAMPLED_VALUES:
                    values.append(cell)
        return samples

    def rows(self) -> Iterator[Row | UnreadableRow]:
        for line, text, cells in self._records():
            if text.strip() == _CODE_FENCE or _RULE.fullmatch(text):
                continue
            if cells is None:
                yield UnreadableRow(line, _shown(text), _OPEN_QUOTE)
            elif "".join(cells[len(self.layout.columns) :]).replace("\0", "").strip():
                yield UnreadableRow(line, _shown(text), _TOO_MANY_CELLS)
            elif row := make_row(self.layout, line, cells):
                yield row

    def _records(self) -> Iterator[tuple[int, str, list[str] | None]]:
        """Each record's line number, first line and cells; no cells if it is past mending."""
        lines = self.layout.skip_header(io.BytesIO(self.data)).readlines()
        start = read_in_vain = 0
        while start < len(lines):
            line = self.layout.header_line + start + 1
            rest = self._within_reason(map(lines.__getitem__, range(start, len(lines))), line)
            reader = self.layout.reader(rest)
            try:
                yield line, lines[start], next(reader)
                start += reader.line_num
            except csv.Error:
                read_in_vain += sum(map(len, lines[start : start + reader.line_num]))
                if read_in_vain > MOST_BYTES:
                    raise self.layout.error(
                        line, "too many quotation marks are left open"
                    ) from None
                yield line, lines[start], _mend(lines[start].strip("\r\n"), self.layout)
                start += 1

    def _within_reason(self, lines: Iterator[str], first: int) -> Iterator[str]:
        """One record's lines. Each of its cells takes many times the room of its separator."""
        separators = 0
        for text in lines:
            separators += text.count(self.layout.separator)
            if separators > _MOST_CELLS:
                raise self.layout.error(first, f"this row has more than {_MOST_CELLS:,} cells")
            yield text


def _mend(line: str, layout: Layout) -> list[str] | None:
    """Split a line whose inner quotes are bare, as IMDb wrote them, or follow a backslash."""
    cells = line[1:-1].split(f'"{layout.separator}"')
    if line[0] == line[-1] == '"' and len(cells) == len(layout.columns):
        return [cell.replace('\\"', '"') for cell in cells]
    edge = re.escape(layout.separator)
    doubled = re.sub(rf'\\"|(?<=[^{edge}])(?<!{edge} )"(?=[^{edge}])', '""', line)
    with suppress(csv.Error):
        return next(layout.reader([doubled]))
    return None


def _shown(line: str) -> str:
    return "".join(filter(str.isprintable, line[:_SHOWN_CHARACTERS]))
