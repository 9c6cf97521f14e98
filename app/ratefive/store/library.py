"""What the household's libraries hold, and whose each one is."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, or_, select

from ratefive.domain.connections import MEDIA_SERVICES, Service
from ratefive.store.films import IS_PRIVATE
from ratefive.store.tables import connections, library_items, movies, visitors

_PRIVATE = select(movies.c.id).where(IS_PRIVATE)
_HELD = select(library_items.c.movie_id)
# Built once, as every request to a site with a library runs it.
_OWNERS = (
    select(connections.c.id, visitors.c.key)
    .join(visitors)
    .where(
        connections.c.service.in_(MEDIA_SERVICES),
        connections.c.account_id.is_not(None),
        or_(
            visitors.c.key.in_(bindparam("members", expanding=True)),
            connections.c.id == bindparam("shared"),
        ),
    )
)


class Item(NamedTuple):
    """A film in one link's library."""

    link_id: int
    service: Service
    item_id: str  # the server's own
    poster: str | None
    is_favourite: bool
    min_age: int | None  # by its certificate there


def private_films(connection: Connection) -> frozenset[int]:
    """Those that are known only from a library."""
    return frozenset(connection.scalars(_PRIVATE))


def departed_films(connection: Connection) -> frozenset[int]:
    """The private films that have left every library."""
    return frozenset(connection.scalars(_PRIVATE.where(movies.c.id.not_in(_HELD))))


def held_films(connection: Connection) -> set[int]:
    """Those in anyone's library."""
    return set(connection.scalars(_HELD))


def owners(connection: Connection, members: Collection[str], shared: int | None) -> dict[int, str]:
    """The member's key by link id, for these members' approved media links and for one more."""
    rows = connection.execute(_OWNERS, {"members": list(members), "shared": shared})
    return dict(rows.all())


def items(connection: Connection, link_id: int) -> dict[int, Item]:
    """By film id."""
    columns = library_items.c["movie_id", "item_id", "poster", "is_favourite", "min_age"]
    query = select(connections.c.service, *columns).join_from(library_items, connections)
    rows = connection.execute(query.where(connections.c.id == link_id))
    return {film_id: Item(link_id, Service(service), *rest) for service, film_id, *rest in rows}
