"""Jellyfin 10.10 to 12: Quick Connect, and what one account may see."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

import requests
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_pascal

from ratefive.domain.connections import (
    Account,
    Handshake,
    MediaServer,
    ServerFilm,
    Service,
    ServiceError,
)
from ratefive.outside import film_facts, listings, posters, sessions, web_apps
from ratefive.outside.errors import (
    ExpiredError,
    UnreadableError,
    meaning,
    noticing_revocation,
)
from ratefive.outside.sessions import LimitedSession

NAME = "Jellyfin"
TICKS_A_SECOND = 10_000_000

_FILMS = {
    "includeItemTypes": "Movie",
    "recursive": "true",
    "collapseBoxSetItems": "false",  # or a collection may stand in for its films
    "excludeLocationTypes": "Virtual",  # films that it knows of, but has no file for
    "fields": "ProviderIds,Overview,Genres,People,ProductionLocations,OriginalTitle,CustomRating",
    "enableImageTypes": "Primary",
    "sortBy": "DateCreated,SortName",  # a film that is added meanwhile moves no other
    "limit": listings.PAGE_SIZE,
}

_Id = Annotated[str, Field(pattern=r"^[0-9A-Za-z-]{1,128}$")]  # safe in a path and in a header


class _Reply(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal, defer_build=True)


_R = TypeVar("_R", bound=_Reply)


class _System(_Reply):
    id: _Id
    server_name: str | None = None
    product_name: str = ""


class _QuickConnect(_Reply):
    code: _Id
    secret: _Id
    authenticated: bool


class _User(_Reply):
    id: _Id
    name: str


class _SignIn(_Reply):
    access_token: _Id
    user: _User


class _Person(_Reply):
    name: str | None = None
    type: str | None = None


class _UserData(_Reply):
    """Its `Rating` is left out: a like is stored there as 10, which nobody gave as stars."""

    played: bool = False
    is_favorite: bool = False
    last_played_date: AwareDatetime | None = None


class _Item(_Reply):
    id: _Id
    user_data: _UserData
    name: str | None = None
    original_title: str | None = None
    production_year: int | None = None
    provider_ids: dict[str, str | None] | None = None
    overview: str | None = None
    run_time_ticks: int | None = None
    genres: list[str] | None = None
    people: list[_Person] | None = None
    production_locations: list[str] | None = None
    official_rating: str | None = None
    custom_rating: str | None = None  # the household's own certificate
    image_tags: dict[str, str] | None = None


class _Items(_Reply):
    items: list[_Item]
    total_record_count: int


class Jellyfin:
    def __init__(self, address: str, device_id: str) -> None:
        self._address = address.rstrip("/")
        self._client = {
            "Client": sessions.PRODUCT,
            "Device": sessions.PRODUCT,
            "DeviceId": device_id,
            "Version": sessions.VERSION,
        }

    def identify(self) -> MediaServer:
        with meaning({HTTPStatus.NOT_FOUND, HTTPStatus.UNAUTHORIZED}, UnreadableError(NAME)):
            system = _read(_System, self._ask("GET", "/System/Info/Public"))
        if NAME not in system.product_name:  # Emby answers here too
            raise UnreadableError(NAME)
        name = film_facts.text(system.server_name) or NAME
        return MediaServer(Service.JELLYFIN, self._address, system.id, name)

    def begin_link(self, server: MediaServer) -> Handshake:
        off = ServiceError("Quick Connect is off in Jellyfin; ask its admin to turn it on.")
        with meaning({HTTPStatus.UNAUTHORIZED}, off):
            begun = _read(_QuickConnect, self._ask("POST", "/QuickConnect/Initiate"))
        return Handshake(begun.code, web_apps.quick_connect_link(server, begun.code), begun.secret)

    def finish_link(self, server: MediaServer, handshake: Handshake) -> Account | None:
        with meaning({HTTPStatus.NOT_FOUND, HTTPStatus.UNAUTHORIZED}, ExpiredError()):
            state = self._ask("GET", "/QuickConnect/Connect", params={"secret": handshake.secret})
            if not _read(_QuickConnect, state).authenticated:
                return None
            reply = self._ask(
                "POST", "/Users/AuthenticateWithQuickConnect", json={"Secret": handshake.secret}
            )
        sign_in = _read(_SignIn, reply)
        return Account(sign_in.user.id, film_facts.text(sign_in.user.name), sign_in.access_token)

    def films(self, account: Account) -> Iterator[ServerFilm]:
        with noticing_revocation(NAME, self.identify):
            yield from listings.every_film(NAME, [partial(self._page, account)])

    def poster(self, account: Account, item_id: str, poster: str) -> posters.Poster:
        path = f"/Items/{quote(item_id, safe='')}/Images/Primary"
        size = {"maxWidth": posters.WIDTH, "maxHeight": posters.HEIGHT}
        reply = self._ask("GET", path, account, params={"tag": poster, "format": "Jpg", **size})
        return posters.poster_in(reply, NAME)

    def _page(self, account: Account, start: int) -> listings.Page:
        query = _FILMS | {"userId": account.id, "startIndex": start}
        page = _read(_Items, self._ask("GET", "/Items", account, patient=True, params=query))
        return listings.Page([_film(item) for item in page.items], page.total_record_count)

    def _ask(
        self,
        method: str,
        path: str,
        account: Account | None = None,
        *,
        patient: bool = False,
        **content: Any,
    ) -> requests.Response:
        fields = self._client | ({"Token": account.token} if account and account.token else {})
        credentials = ", ".join(f'{name}="{quote(value)}"' for name, value in fields.items())
        headers = {"Authorization": f"MediaBrowser {credentials}"}
        with LimitedSession(NAME, sessions.PATIENT if patient else sessions.BRIEF) as session:
            return session.request(method, self._address + path, headers=headers, **content)


def _read(kind: type[_R], response: requests.Response) -> _R:
    try:
        return kind.model_validate_json(response.content)
    except ValidationError:
        raise UnreadableError(NAME) from None  # the cause quotes the reply


def _film(item: _Item) -> ServerFilm:
    def named(job: str) -> list[str | None]:
        return [person.name for person in item.people or () if person.type == job]

    ids = {name.lower(): value for name, value in (item.provider_ids or {}).items()}
    viewing = item.user_data
    return ServerFilm(
        item_id=item.id,
        title=film_facts.text(item.name),
        year=film_facts.year(item.production_year),
        imdb_id=film_facts.imdb_id(ids.get("imdb")),
        tmdb_id=film_facts.tmdb_id(ids.get("tmdb")),
        genres=film_facts.genres(item.genres or ()),
        facts=film_facts.facts(
            summary=item.overview,
            seconds=(item.run_time_ticks or 0) // TICKS_A_SECOND,
            directors=named("Director"),
            writers=named("Writer"),
            cast=named("Actor"),
            countries=item.production_locations or (),
            original_title=item.original_title if item.original_title != item.name else None,
            certificates=(item.official_rating, item.custom_rating),
        ),
        poster=film_facts.text((item.image_tags or {}).get("Primary")) or None,
        is_watched=viewing.played,
        is_favourite=viewing.is_favorite,
        stars=None,
        watched_at=_moment(viewing.last_played_date) if viewing.played else None,
        rated_at=None,
    )


def _moment(moment: datetime | None) -> datetime | None:
    """.NET writes the year 1 for a date that was never set."""
    return moment.astimezone(UTC) if moment and moment.year in film_facts.YEARS else None
