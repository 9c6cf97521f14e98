"""A sync writes in many short transactions, and its link can change between any two."""

from collections.abc import Iterator
from contextlib import contextmanager

from ratefive.domain.connections import Link
from ratefive.services.site import Site
from ratefive.store import connections
from ratefive.store.database import Connection

FILMS_PER_TRANSACTION = 500  # a visitor who rates meanwhile waits for one of these at most


class LinkChangedError(Exception):
    """It was removed or given another account, or its member has started over."""


@contextmanager
def writing_for(site: Site, link: Link) -> Iterator[Connection]:
    with site.database.writing() as connection:
        now = connections.link(connection, link.id)
        if not now or (now.account, now.import_id) != (link.account, link.import_id):
            raise LinkChangedError
        yield connection
