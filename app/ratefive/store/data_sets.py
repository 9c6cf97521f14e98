"""Data sets: what each lists, its people, and its ratings as arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, insert, select

from ratefive.domain.profiles import Profile
from ratefive.store import postgresql, postgresql_ratings, site_values
from ratefive.store.database import Database, in_batches
from ratefive.store.tables import data_sets, listings, ratings, users

# A few hundredths of a second of writing: the longest that a visitor waits behind a load.
RATINGS_PER_TRANSACTION = 25_000
RATINGS_PER_STATEMENT = 200  # over twice as quick as one at a time
PEOPLE_PER_DELETION = 300

RATING_ROW = np.dtype(
    [("person", np.int32), ("film_id", np.int32), ("rating", np.float32), ("rated_at", np.int64)]
)

# Built once, as every request runs it.
_ACTIVE = select(data_sets).where(data_sets.c.id == site_values.ACTIVE_DATA_SET_ID)


@dataclass(frozen=True)
class DataSet:
    id: int
    name: str
    item_noun: str
    lowest_rating: float
    highest_rating: float
    film_count: int
    person_count: int
    rating_count: int
    loaded_at: datetime
    is_movielens: bool

    @property
    def fingerprint(self) -> str:
        """The same when these ratings are loaded again, as after a restore. Names get reused."""
        return f"{self.name}: {self.film_count} × {self.person_count}, {self.rating_count}"


@dataclass(frozen=True)
class Listing:
    """A film's place in one data set."""

    movie_id: int
    source_ids: list[str]
    audience: int
    star_counts: list[int]
    tags: dict[str, int]


def active(connection: Connection) -> DataSet | None:
    row = connection.execute(_ACTIVE).first()
    return DataSet(*row) if row else None


def add(connection: Connection, **columns: object) -> DataSet:
    query = insert(data_sets).values(columns).returning(data_sets)
    return DataSet(**connection.execute(query).mappings().one())


def activate(connection: Connection, data_set_id: int) -> None:
    site_values.put(connection, site_values.Name.ACTIVE_DATA_SET, data_set_id)
    site_values.count_up(connection, site_values.Name.CATALOGUE_REVISION)
    site_values.count_up(connection, site_values.Name.FILMS_REVISION)


def add_listings(connection: Connection, data_set_id: int, new: Iterable[Listing]) -> None:
    rows = [{"data_set_id": data_set_id, **vars(listing)} for listing in new]
    connection.execute(insert(listings), rows)


def all_listings(connection: Connection, data_set_id: int) -> list[Listing]:
    query = select(listings).filter_by(data_set_id=data_set_id).order_by(listings.c.movie_id)
    return [Listing(*row[1:]) for row in connection.execute(query)]


def listing(connection: Connection, data_set_id: int, film_id: int) -> Listing | None:
    row = connection.execute(
        select(listings).filter_by(data_set_id=data_set_id, movie_id=film_id)
    ).first()
    return Listing(*row[1:]) if row else None


def audiences(connection: Connection, data_set_id: int) -> dict[int, int]:
    """How many of the data set's people rated each film that it lists."""
    query = select(listings.c.movie_id, listings.c.audience).filter_by(data_set_id=data_set_id)
    rows = connection.execute(query.order_by(listings.c.movie_id))
    return {row.movie_id: row.audience for row in rows}


def add_people(connection: Connection, data_set_id: int, people: Sequence[dict[str, Any]]) -> None:
    connection.execute(insert(users), [{"data_set_id": data_set_id, **each} for each in people])


def person_source_ids(connection: Connection, data_set_id: int) -> list[str]:
    query = select(users.c.source_id).filter_by(data_set_id=data_set_id).order_by(users.c.id)
    return list(connection.scalars(query))


def person_profiles(connection: Connection, data_set_id: int) -> list[Profile]:
    query = select(users.c.age, users.c.gender, users.c.occupation).order_by(users.c.id)
    return [Profile(*row) for row in connection.execute(query.filter_by(data_set_id=data_set_id))]


def add_ratings(connection: Connection, data_set_id: int, rows: NDArray[np.void]) -> None:
    """Store `RATING_ROW`s."""
    columns = (rows["person"], rows["film_id"], rows["rating"], rows["rated_at"])
    if postgresql.serves(connection):
        postgresql_ratings.write(connection, data_set_id, *columns)
        return
    # All as floats, which hold these whole numbers exactly; SQLite stores each column's own type.
    table = np.column_stack(columns)
    for start in range(0, len(table), RATINGS_PER_STATEMENT):
        some = table[start : start + RATINGS_PER_STATEMENT]
        places = ", ".join([f"({data_set_id:d}, ?, ?, ?, ?)"] * len(some))
        values = tuple(some.ravel().tolist())
        connection.exec_driver_sql(f"INSERT INTO ratings VALUES {places}", values)


def read_ratings(
    connection: Connection, data_set_id: int, people: Sequence[int]
) -> Iterator[NDArray[np.void]]:
    """The ratings of these people as arrays of `RATING_ROW`, by person and then by film."""
    for batch in in_batches(people):
        if postgresql.serves(connection):
            yield postgresql_ratings.read(connection, data_set_id, batch).astype(RATING_ROW)
            continue
        query = (
            select(ratings.c.user_id, ratings.c.movie_id, ratings.c.rating, ratings.c.rated_at)
            .where(ratings.c.data_set_id == data_set_id, ratings.c.user_id.in_(batch))
            .order_by(ratings.c.user_id, ratings.c.movie_id)
        )
        # The driver's own tuples: wrapping each in a Row would double the time.
        with connection.execute(query) as result:
            yield np.fromiter(iter(result.cursor.fetchone, None), RATING_ROW)


def remove_inactive(database: Database) -> None:
    """Delete replaced and half-written data sets, in transactions that keep nobody waiting."""
    with database.reading() as connection:
        current = active(connection)
        stored = [DataSet(*row) for row in connection.execute(select(data_sets))]
    for data_set in (each for each in stored if each != current):
        for people in in_batches(range(data_set.person_count), PEOPLE_PER_DELETION):
            with database.writing() as connection:
                for table, person in ((ratings, ratings.c.user_id), (users, users.c.id)):
                    connection.execute(
                        delete(table)
                        .filter_by(data_set_id=data_set.id)
                        .where(person.between(people[0], people[-1]))
                    )
        with database.writing() as connection:
            connection.execute(delete(listings).filter_by(data_set_id=data_set.id))
            connection.execute(delete(data_sets).filter_by(id=data_set.id))
