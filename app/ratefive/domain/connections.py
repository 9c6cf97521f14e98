"""The household's other services, and members' accounts at them."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from ratefive.domain.errors import RateFiveError
from ratefive.domain.films import Facts


class Service(StrEnum):
    JELLYFIN = "jellyfin"
    PLEX = "plex"
    LETTERBOXD = "letterboxd"


MEDIA_SERVICES = (Service.JELLYFIN, Service.PLEX)


@dataclass(frozen=True)
class MediaServer:
    service: Service
    address: str
    server_id: str
    name: str
    browser_address: str | None = None


@dataclass(frozen=True)
class Handshake:
    """A link that the member is yet to approve at the service."""

    code: str  # which they type there
    page: str  # where they do that
    secret: str = field(repr=False)  # with which we ask whether they have


@dataclass(frozen=True)
class Account:
    id: str
    name: str
    token: str | None = field(default=None, repr=False)  # Letterboxd's feed needs none
    owns_server: bool = False


@dataclass(frozen=True)
class Link:
    """One member's connection to one service."""

    id: int
    visitor: str = field(repr=False)  # the member's key
    service: Service
    device_id: str
    account: Account | None  # None until it is first approved
    handshake: Handshake | None
    import_id: int | None


@dataclass(frozen=True)
class ServerFilm:
    """A film on a media server, as one account sees it."""

    item_id: str
    title: str
    year: int | None
    imdb_id: str | None
    tmdb_id: int | None
    genres: tuple[str, ...]
    facts: Facts  # `min_age` is from its certificate
    poster: str | None  # what the server's client needs to fetch it
    is_watched: bool
    is_favourite: bool
    stars: float | None
    watched_at: datetime | None
    rated_at: datetime | None


class ServiceError(RateFiveError):
    """A service is down, slow or makes no sense. The message holds no token."""


class RevokedError(ServiceError):
    """The service no longer accepts this account's token."""
