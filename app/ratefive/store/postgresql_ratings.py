"""Ratings to and from PostgreSQL in its binary format, with no Python object for each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, text

from ratefive.domain.errors import StorageError

# See "Binary Format" in the manual's page on COPY: a row is its number of fields, and then each
# field's size and value, all big-endian.
_HEADER, _TRAILER = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
_COLUMNS = {
    "data_set_id": ">i4",
    "user_id": ">i4",
    "movie_id": ">i4",
    "rating": ">f8",
    "rated_at": ">i8",
}
_FIELDS = [(name, [("size", ">i4"), ("value", kind)]) for name, kind in _COLUMNS.items()]
_COPIED_ROW = np.dtype([("field_count", ">i2"), *_FIELDS])

_PACKED_ROW = np.dtype(
    [("person", ">i4"), ("film_id", ">i4"), ("rating", ">f8"), ("rated_at", ">i8")]
)
_PACKED = text("""
    SELECT string_agg(
        int4send(user_id) || int4send(movie_id) || float8send(rating) || int8send(rated_at),
        '' ORDER BY user_id, movie_id
    )
    FROM ratings WHERE data_set_id = :data_set_id AND user_id = ANY(CAST(:people AS integer[]))
""")


def write(connection: Connection, *columns: int | NDArray[np.generic]) -> None:
    """COPY, given the table's columns in their order."""
    rows = np.empty(np.broadcast(*columns).size, _COPIED_ROW)
    rows["field_count"] = len(_COLUMNS)
    for name, values in zip(_COLUMNS, columns, strict=True):
        rows[name]["size"], rows[name]["value"] = rows[name]["value"].itemsize, values
    statement = f"COPY ratings ({', '.join(_COLUMNS)}) FROM STDIN (FORMAT binary)"
    try:
        with connection.connection.cursor().copy(statement) as copy:
            copy.write(_HEADER + rows.tobytes() + _TRAILER)
    except connection.dialect.loaded_dbapi.OperationalError as error:  # unseen by SQLAlchemy
        raise StorageError.caused_by(error) from error


def read(connection: Connection, data_set_id: int, people: Sequence[int]) -> NDArray[np.void]:
    """As one value: COPY TO would send, and the driver would handle, each row by itself."""
    wanted = {"data_set_id": data_set_id, "people": [int(person) for person in people]}
    return np.frombuffer(connection.scalar(_PACKED, wanted) or b"", _PACKED_ROW)
