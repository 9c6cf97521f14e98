"""A data set's ratings table, read in chunks straight into arrays.

pandas reads the rows that are plain. Any other row goes through `tables`, which forgives it or
names its fault, so both ways give the same result.
"""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ratefive.domain.errors import BadInputError
from ratefive.formats.bundles import BundledFile
from ratefive.formats.cells import parse_number, parse_whole_number
from ratefive.formats.id_columns import Ids, NumberIds, TextIds, plain_numbers, whole_numbers
from ratefive.formats.tables import Layout, Row, find_layout, headerless_layout, make_row

_CHUNK_ROWS = 250_000  # larger is no faster, and needs more memory
HEAD_BYTES = 65_536  # enough to hold the header
_YEAR_1995 = 788_918_400  # no site has an earlier rating
_YEAR_3000 = 32_503_680_000


@dataclass(frozen=True)
class RatingsForm:
    """What a table calls its columns, and what they may hold."""

    person: str = "userId"
    film: str = "movieId"
    rating: str = "rating"
    time: str | None = "timestamp"  # a file may lack it
    scale: tuple[float, float] = (0.5, 5.0)
    has_text_ids: bool = False
    separator: str | None = None  # of a file with no header, whose columns are in this order
    unlisted: str = "is not in the list of films; use whole files from one release"


@dataclass(frozen=True)
class RatingsTable:
    person_ids: list[str]  # in order of first appearance
    person_rows: NDArray[np.int32]  # (ratings,) positions in `person_ids`
    film_rows: NDArray[np.int32]  # (ratings,) positions in the given `film_ids`
    values: NDArray[np.float32]  # (ratings,)
    rated_at: NDArray[np.int64]  # (ratings,) Unix seconds, 0 where unknown


def read_ratings(
    member: BundledFile,
    form: RatingsForm,
    film_ids: Sequence[str],
    on_progress: Callable[[float], None],
) -> RatingsTable:
    ids: Ids = TextIds() if form.has_text_ids else NumberIds()
    films = pd.Index([ids.parse(film_id) for film_id in film_ids], dtype=np.int64)
    people: dict[int, int] = {}
    # These grow in place. Joining a list of chunks at the end would need twice the memory.
    person_rows, film_rows, values, rated_at = (bytearray() for _ in range(4))
    with member.open() as stream:
        layout = _layout(stream.read(HEAD_BYTES), member.path.name, form)
        stream.seek(0)
        body = layout.skip_header(stream)
        for chunk in _read_chunks(body, member, layout, form):
            numbers = _to_numbers(chunk, layout, form, ids)
            person_rows += _number_people(numbers["person"], people).tobytes()
            film_rows += _find_films(numbers["film"], films, layout, form, ids).tobytes()
            values += numbers["rating"].to_numpy(np.float32).tobytes()
            rated_at += numbers["time"].to_numpy(np.int64).tobytes()
            last_line = chunk.index.max()
            on_progress(stream.tell() / max(member.size, 1))
        if not people:
            has = "has" if form.separator else "has a header but"
            raise BadInputError(f"{layout.file_name} {has} no ratings.")
        times = np.frombuffer(rated_at, np.int64)
        if _is_cut_off(stream, times):
            raise layout.error(last_line, "the file is cut off in this line; download it again")
    return RatingsTable(
        person_ids=[ids.spell(person) for person in people],
        person_rows=np.frombuffer(person_rows, np.int32),
        film_rows=np.frombuffer(film_rows, np.int32),
        values=np.frombuffer(values, np.float32),
        rated_at=times,
    )


def _layout(head: bytes, file_name: str, form: RatingsForm) -> Layout:
    required = (form.person, form.film, form.rating)
    if form.separator is None:
        return find_layout(head, file_name, required)
    # pandas is fast only with a separator of one character, so "::" is two around an empty cell.
    character = form.separator[0]
    columns = form.separator.join((*required, form.time or "")).split(character)
    return headerless_layout(head, file_name, character, columns)


def _read_chunks(
    body: IO[str], member: BundledFile, layout: Layout, form: RatingsForm
) -> Iterator[pd.DataFrame]:
    """Chunks indexed by line number, with a spare last column that shows overlong rows."""
    texts = (form.person, form.film) if form.has_text_ids else ()
    lines_read = 0
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            for chunk in pd.read_csv(
                body,
                sep=layout.separator,
                names=range(len(layout.columns) + 1),
                dtype={layout.position(column): str for column in texts},
                index_col=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=[""],
                low_memory=False,
                chunksize=_CHUNK_ROWS,
            ):
                yield chunk.set_axis(chunk.index + layout.header_line + 1)
                lines_read += len(chunk)
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        _refuse_broken_line(member, layout, skip=lines_read)
        raise BadInputError(f"{layout.file_name} is not a table; save it as CSV.") from None


def _refuse_broken_line(member: BundledFile, layout: Layout, skip: int) -> None:
    """pandas names the line only in prose, so read its chunk again."""
    with member.open() as stream:
        for line, cells in layout.records(stream, skip):
            make_row(layout, line, cells)
            if cells and len(cells) > len(layout.columns) + 1:
                raise layout.too_many_cells(line)


def _to_numbers(chunk: pd.DataFrame, layout: Layout, form: RatingsForm, ids: Ids) -> pd.DataFrame:
    """The chunk's ratings as checked numbers: person, film, rating and time."""
    time = layout.position(form.time) if form.time else None
    ratings = plain_numbers(chunk[layout.position(form.rating)])
    numbers = pd.DataFrame(
        {
            "person": ids.plain(chunk[layout.position(form.person)]),
            "film": ids.plain(chunk[layout.position(form.film)]),
            "rating": ratings.where(ratings.between(*form.scale)),
            "time": 0.0 if time is None else whole_numbers(chunk[time], _YEAR_3000),
        }
    )
    is_plain = numbers.notna().all(axis="columns") & chunk.iloc[:, -1].isna()
    if is_plain.all():
        return numbers
    others = chunk[~is_plain].astype(object).fillna("").astype(str)
    rows = (make_row(layout, line, cells) for line, *cells in others.itertuples())
    parsed = {row.line: _parse_row(row, form, ids) for row in rows if row}
    mended = pd.DataFrame(list(parsed.values()), list(parsed), numbers.columns, dtype=np.float64)
    return pd.concat([numbers[is_plain], mended]).sort_index()


def _parse_row(row: Row, form: RatingsForm, ids: Ids) -> tuple[int, int, float, int]:
    return (
        row.required(form.person, ids.parse),
        row.required(form.film, ids.parse),
        row.required(form.rating, partial(_parse_rating, *form.scale)),
        (row.optional(form.time, _parse_time) or 0) if form.time else 0,
    )


def _parse_rating(lowest: float, highest: float, text: str) -> float:
    rating = parse_number(text)
    if not lowest <= rating <= highest:
        raise ValueError(f"is not between {lowest:g} and {highest:g}")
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
    rated: "pd.Series[float]", films: "pd.Index[int]", layout: Layout, form: RatingsForm, ids: Ids
) -> NDArray[np.int32]:
    positions = films.get_indexer(pd.Index(rated.to_numpy(np.int64)))
    if (positions < 0).any():
        first = int(positions.argmin())
        film_id = ids.spell(int(rated.iloc[first]))
        raise layout.error(rated.index[first], f"{form.film} {film_id:.40} {form.unlisted}")
    return positions.astype(np.int32)


def _is_cut_off(stream: IO[bytes], times: NDArray[np.int64]) -> bool:
    """Whether the last line has lost its end: the line break, and digits of its timestamp."""
    if len(times) < 2 or not times[-1] < _YEAR_1995 <= times[:-1].min():
        return False
    stream.seek(-2, os.SEEK_END)
    return not set(stream.read()) & set(b"\r\n")
