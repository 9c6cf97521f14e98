"""What Rate Five asks of a media server, whichever it is. Every failure is a `ServiceError`."""

from collections.abc import Iterator
from typing import Protocol

from ratefive.domain.connections import (
    Account,
    Handshake,
    MediaServer,
    ServerFilm,
    Service,
    ServiceError,
)
from ratefive.outside.errors import ExpiredError
from ratefive.outside.jellyfin import Jellyfin
from ratefive.outside.posters import Poster
from ratefive.outside.web_apps import play_link
from ratefive.settings import Settings

__all__ = ["ExpiredError", "MediaClient", "Poster", "checked_client", "client", "play_link"]


class MediaClient(Protocol):
    def identify(self) -> MediaServer:
        """Which server is at the address. It needs no account."""

    def begin_link(self, server: MediaServer) -> Handshake: ...

    def finish_link(self, server: MediaServer, handshake: Handshake) -> Account | None:
        """None until the member has approved the code, and `ExpiredError` once it is too late."""

    def films(self, account: Account) -> Iterator[ServerFilm]:
        """All that the account may see. An error can come after some films: then keep none.

        A film that is in two libraries, or in two editions, comes once for each.
        """

    def poster(self, account: Account, item_id: str, poster: str) -> Poster: ...


def client(service: Service, address: str, settings: Settings, device_id: str) -> MediaClient:
    """`device_id` is what the service knows one connection by, from `begin_link` on."""
    if service is Service.JELLYFIN:
        return Jellyfin(address, device_id)
    from ratefive.outside.plex import Plex  # a site without Plex never loads plexapi

    return Plex(address, settings.plex_url, device_id)


def checked_client(server: MediaServer, settings: Settings, device_id: str) -> MediaClient:
    """First asks who answers at the address, so that no other server gets this one's token."""
    found = client(server.service, server.address, settings, device_id)
    if found.identify().server_id != server.server_id:
        name = server.service.title()
        raise ServiceError(f"Another server has taken {name}’s address; tell the admin.")
    return found
