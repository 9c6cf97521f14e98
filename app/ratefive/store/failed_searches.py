"""What visitors searched for in vain. Nothing here says who, or at what time of day."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, delete, insert, select

from ratefive.store.tables import failed_searches as searches

MOST_KEPT = 200
DAYS_KEPT = 30

_MOST_WANTED = select(searches.c.text).order_by(
    searches.c.times.desc(), searches.c.last_day.desc(), searches.c.text
)


def count(connection: Connection, text: str) -> None:
    times = connection.scalar(select(searches.c.times).filter_by(text=text)) or 0
    forget(connection, text)
    connection.execute(
        delete(searches).where(searches.c.text.not_in(_MOST_WANTED.limit(MOST_KEPT - 1)))
    )
    today = datetime.now(UTC).date()
    connection.execute(insert(searches).values(text=text, times=times + 1, last_day=today))


def most_wanted(connection: Connection, most: int) -> list[str]:
    return list(connection.scalars(_MOST_WANTED.limit(most)))


def forget(connection: Connection, text: str) -> None:
    connection.execute(delete(searches).filter_by(text=text))


def forget_old(connection: Connection) -> None:
    oldest = datetime.now(UTC).date() - timedelta(days=DAYS_KEPT)
    connection.execute(delete(searches).where(searches.c.last_day < oldest))
