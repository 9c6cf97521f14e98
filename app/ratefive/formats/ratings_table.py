"""A data set's ratings table, read in chunks straight into arrays.

pandas reads the rows that are plain numbers. Any other row goes through `tables`, which
forgives it or names its fault, so both ways give the same result.
"""

import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ratefive.errors import BadInputError
from ratefive.formats.bundles import Member
from ratefive.formats.cells import parse_number, parse_whole_number
from ratefive.formats.tables import Layout, Row, find_layout, make_row

_LOWEST_RATING, _HIGHEST_RATING = 0.5, 5.0
_COLUMNS = ("userId", "movieId", "rating", "timestamp")
_CHUNK_ROWS = 250_000  # larger is no faster, and needs more memory
_HEAD_BYTES = 65_536  # enough to hold the header
_WHOLE_NUMBER_LIMIT = 1e15  # as in `parse_whole_number`
_YEAR_1995 = 788_918_400  # MovieLens has no earlier rating
_YEAR_3000 = 32_503_680_000


@dataclass(frozen=True)
class RatingsTable:
    person_ids: list[int]  # in order of first appearance
    person_rows: NDArray[np.int32]  # (ratings,) positions in `person_ids`
    film_rows: NDArray[np.int32]  # (ratings,) positions in the given `film_ids`
    values: NDArray[np.float32]  # (ratings,)
    rated_at: NDArray[np.int64]  # (ratings,) Unix seconds, 0 where unknown

    @property
    def scale(self) -> tuple[float, float]:
        has_half_stars = any(value % 1 for value in pd.unique(self.values))
        return (_LOWEST_RATING if has_half_stars else 1.0, _HIGHEST_RATING)


def read_ratings(
    member: Member, film_ids: Sequence[int], on_progress: Callable[[float], None]
) -> RatingsTable:
    films = pd.Index(film_ids, dtype=np.int64)
    people: dict[int, int] = {}
    # These grow in place. Joining a list of chunks at the end would need twice the memory.
    person_rows, film_rows, values, rated_at = (bytearray() for _ in range(4))
    with member.open() as stream:
        layout = find_layout(stream.read(_HEAD_BYTES), member.path.name, _COLUMNS[:3])
        stream.seek(0)
        body = layout.skip_header(stream)
        for chunk in _read_chunks(body, layout):
            numbers = _to_numbers(chunk, layout)
            person_rows += _number_people(numbers["userId"], people).tobytes()
            film_rows += _find_films(numbers["movieId"], films, layout).tobytes()
            values += numbers["rating"].to_numpy(np.float32).tobytes()
            rated_at += numbers["timestamp"].to_numpy(np.int64).tobytes()
            last_line = chunk.index.max()
            on_progress(stream.tell() / member.size)
        if not people:
            raise BadInputError(f"{layout.file_name} has a header but no ratings.")
        times = np.frombuffer(rated_at, np.int64)
        if _is_cut_off(stream, times):
            raise layout.error(last_line, "the file is cut off in this line; download it again")
    return RatingsTable(
        person_ids=list(people),
        person_rows=np.frombuffer(person_rows, np.int32),
        film_rows=np.frombuffer(film_rows, np.int32),
        values=np.frombuffer(values, np.float32),
        rated_at=times,
    )


def _read_chunks(body: IO[str], layout: Layout) -> Iterator[pd.DataFrame]:
    """Chunks indexed by line number, with a spare last column that shows overlong rows."""
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            for chunk in pd.read_csv(
                body,
                sep=layout.separator,
                names=range(len(layout.columns) + 1),
                index_col=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=[""],
                low_memory=False,
                chunksize=_CHUNK_ROWS,
            ):
                yield chunk.set_axis(chunk.index + layout.header_line + 1)
    except pd.errors.ParserWarning:  # how pandas reports an overlong first row
        raise layout.too_many_cells(layout.header_line + 1) from None
    except pd.errors.ParserError as error:
        if found := re.search(r"fields in line (\d+)", str(error)):
            raise layout.too_many_cells(layout.header_line + int(found[1])) from None
        cause = "has a quotation mark that is never closed, or was cut off"
        raise BadInputError(f"{layout.file_name} {cause}.") from None


def _to_numbers(chunk: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """The chunk's ratings as checked numbers under the names in `_COLUMNS`."""
    numbers = pd.DataFrame({name: _plain_numbers(chunk, layout, name) for name in _COLUMNS})
    is_plain = (
        _is_whole(numbers["userId"], _WHOLE_NUMBER_LIMIT)
        & _is_whole(numbers["movieId"], _WHOLE_NUMBER_LIMIT)
        & numbers["rating"].between(_LOWEST_RATING, _HIGHEST_RATING)
        & _is_whole(numbers["timestamp"], _YEAR_3000)
        & chunk.iloc[:, -1].isna()
    )
    if is_plain.all():
        return numbers
    others = chunk[~is_plain].astype(object).fillna("").astype(str)
    rows = (make_row(layout, line, cells) for line, *cells in others.itertuples())
    parsed = {row.line: _parse_row(row) for row in rows if row}
    mended = pd.DataFrame(list(parsed.values()), list(parsed), list(_COLUMNS), dtype=np.float64)
    return pd.concat([numbers[is_plain], mended]).sort_index()


def _plain_numbers(chunk: pd.DataFrame, layout: Layout, column: str) -> "pd.Series[float]":
    position = layout.position(column)
    if position is None:
        return pd.Series(0.0, index=chunk.index)
    cells = chunk[position]
    if cells.dtype == bool:  # pandas would count "true" as 1
        return pd.Series(np.nan, index=chunk.index)
    return pd.to_numeric(cells, errors="coerce").astype(np.float64)


def _is_whole(numbers: "pd.Series[float]", limit: float) -> "pd.Series[bool]":
    return numbers.between(0, limit, inclusive="left") & (numbers == numbers.round())


def _parse_row(row: Row) -> tuple[int, int, float, int]:
    return (
        row.required("userId", parse_whole_number),
        row.required("movieId", parse_whole_number),
        row.required("rating", _parse_rating),
        row.optional("timestamp", _parse_time) or 0,
    )


def _parse_rating(text: str) -> float:
    rating = parse_number(text)
    if not _LOWEST_RATING <= rating <= _HIGHEST_RATING:
        raise ValueError(f"is not between {_LOWEST_RATING:g} and {_HIGHEST_RATING:g}")
    return rating


def _parse_time(text: str) -> int:
    seconds = parse_whole_number(text)
    if seconds >= _YEAR_3000:
        raise ValueError("is too large to be seconds since 1970")
    return seconds


def _number_people(ids: "pd.Series[float]", people: dict[int, int]) -> NDArray[np.int32]:
    """Each id's position in `people`, to which new ids are added."""
    codes, distinct = pd.factorize(ids.to_numpy(np.int64))
    positions = [people.setdefault(int(person), len(people)) for person in distinct]
    return np.array(positions, np.int32)[codes]


def _find_films(
    ids: "pd.Series[float]", films: "pd.Index[int]", layout: Layout
) -> NDArray[np.int32]:
    positions = films.get_indexer(pd.Index(ids.to_numpy(np.int64)))
    if (positions < 0).any():
        first = int(positions.argmin())
        cause = f"movieId {ids.iloc[first]:.0f} is not in the list of films"
        raise layout.error(ids.index[first], f"{cause}; use whole files from one release")
    return positions.astype(np.int32)


def _is_cut_off(stream: IO[bytes], times: NDArray[np.int64]) -> bool:
    """Whether the last line has lost its end: the line break, and digits of its timestamp."""
    if len(times) < 2 or not times[-1] < _YEAR_1995 <= times[:-1].min():
        return False
    stream.seek(-2, os.SEEK_END)
    return not set(stream.read()) & set(b"\r\n")
