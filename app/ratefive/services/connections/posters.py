"""Posters from the visitor's library, fetched with their own link's token."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ratefive.domain.connections import ServiceError
from ratefive.domain.errors import NotFoundError
from ratefive.outside.media_servers import Poster, client
from ratefive.services.connections import library
from ratefive.services.site import Site
from ratefive.store import connections
from ratefive.store.library import Item

AT_ONCE = 6  # for each worker and server: as many as one browser asks for
# A browser has six connections to us, so posters that hang would hold up its next page.
LONGEST_WAIT, PAUSE = 3.0, 30.0  # seconds


class _Fetcher:
    """Fetches one server's posters, and leaves it alone for a while once it has been slow."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(AT_ONCE)
        self._paused_until = 0.0

    def fetch(self, ask: Callable[[], Poster]) -> Poster:
        if time.monotonic() >= self._paused_until:
            asked = self._threads.submit(ask)
            try:
                return asked.result(LONGEST_WAIT)
            except TimeoutError:
                asked.cancel()
                self._paused_until = time.monotonic() + PAUSE
        raise ServiceError("The media server is too slow to give posters just now.")


def version(site: Site, film_id: int) -> str | None:
    """Changes when the poster in the visitor's library does, and reveals no id of the server's."""
    if (item := _item(site, film_id)) is None:
        return None
    return site.sign(f"poster {item.link_id} {item.item_id} {item.poster}").hex()[:16]


def fetching(site: Site, film_id: int) -> Callable[[], Poster]:
    """What fetches the poster. That reads no database, so the caller can end its transaction."""
    if item := _item(site, film_id):
        with site.database.reading() as connection:
            link = connections.link(connection, item.link_id)
            server = connections.servers(connection).get(item.service)
        if server and link and link.account and item.poster:
            media = client(server.service, server.address, site.settings, link.device_id)
            fetcher = site.memo.get(f"posters from {server.service}", server.address, _Fetcher)
            ask = partial(media.poster, link.account, item.item_id, item.poster)
            return partial(fetcher.fetch, ask)
    raise NotFoundError("There is no such poster.")


def _item(site: Site, film_id: int) -> Item | None:
    return next((item for item in library.view(site).items_of(film_id) if item.poster), None)
