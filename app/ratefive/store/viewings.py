"""Films that a visitor set out to watch."""

from datetime import datetime

from sqlalchemy import Connection, delete, insert

from ratefive.store.tables import viewings
from ratefive.store.visitors import find_or_create


def put(connection: Connection, key: str, film_id: int, started_at: datetime) -> None:
    viewing = {"visitor_id": find_or_create(connection, key), "movie_id": film_id}
    connection.execute(delete(viewings).filter_by(**viewing))
    connection.execute(insert(viewings).values(**viewing, started_at=started_at))
