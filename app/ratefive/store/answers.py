"""When a source last answered about each film, whether or not it knew the film."""

from collections.abc import Collection
from datetime import UTC, datetime

from sqlalchemy import Connection, delete, insert, select

from ratefive.domain.films import Source
from ratefive.store.tables import answers


def times(connection: Connection, source: Source) -> dict[int, datetime]:
    query = select(answers.c.movie_id, answers.c.answered_at).filter_by(source=source)
    return {row.movie_id: row.answered_at for row in connection.execute(query)}


def note(connection: Connection, source: Source, film_ids: Collection[int]) -> None:
    if film_ids:
        earlier = delete(answers).filter_by(source=source).where(answers.c.movie_id.in_(film_ids))
        connection.execute(earlier)
        now = insert(answers).values(source=source, answered_at=datetime.now(UTC))
        connection.execute(now, [{"movie_id": each} for each in film_ids])
