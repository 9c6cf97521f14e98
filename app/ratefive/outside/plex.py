"""Plex, through plexapi: the PIN at plex.tv, and what one account may see on the admin's server."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from urllib.parse import urlencode
from xml.etree.ElementTree import Element, ParseError

import requests
from plexapi.exceptions import PlexApiException
from plexapi.myplex import MyPlexAccount, MyPlexPinLogin
from plexapi.server import PlexServer
from plexapi.utils import parseXMLString

from ratefive.domain.connections import (
    Account,
    Handshake,
    MediaServer,
    ServerFilm,
    Service,
    ServiceError,
)
from ratefive.outside import film_facts, listings, plex_films, posters, sessions
from ratefive.outside.errors import (
    ExpiredError,
    StatusError,
    UnreadableError,
    meaning,
    noticing_revocation,
)
from ratefive.outside.sessions import LimitedSession, Limits

NAME = "Plex"
ACCOUNTS = "plex.tv"
SHOWS_THE_OWNERS = (
    "Plex would show you its owner's films and history. Ask the owner to take this site's "
    "address off Plex's list of networks that are allowed without auth."
)

_FILMS = {
    "type": 1,  # films, even those that a collection hides
    "includeGuids": 1,
    "sort": "id",  # a film that is added meanwhile moves no other
    "X-Plex-Container-Size": listings.PAGE_SIZE,
}
_REFUSALS = {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN}

logging.getLogger("plexapi").disabled = True  # a config.ini could have it log tokens to a file


class _Session(LimitedSession):
    """plexapi has one identity for the whole process, and plex.tv's address in its code."""

    def __init__(self, service: str, limits: Limits, plex_url: str, device_id: str) -> None:
        super().__init__(service, limits)
        self._plex_url = plex_url
        self._identity = {
            "X-Plex-Client-Identifier": device_id,
            "X-Plex-Product": sessions.PRODUCT,
            "X-Plex-Device-Name": sessions.PRODUCT,
            "X-Plex-Version": sessions.VERSION,
        }

    def prepare_request(self, request: requests.Request) -> requests.PreparedRequest:
        request.url = re.sub(r"^https://plex\.tv(?=/)", lambda _: self._plex_url, str(request.url))
        request.headers = {**request.headers, **self._identity}
        return super().prepare_request(request)


class _Pin(MyPlexPinLogin):
    """Another worker may be the one to ask, and `checkLogin` takes any failure for expiry."""

    def begin(self) -> tuple[str, str]:
        return _word(self.pin), _word(self._id)

    def token_for(self, pin_id: str) -> str | None:
        token = _root(self._query(f"{self.PINS}/{pin_id}"), "pin").get("authToken")
        return _word(token) if token else None


class Plex:
    def __init__(self, address: str, plex_url: str, device_id: str) -> None:
        self._address = address.rstrip("/")
        self._plex_url = plex_url.rstrip("/")
        self._device_id = device_id

    def identify(self) -> MediaServer:
        """Plex tells its name only to an account."""
        with (
            meaning({HTTPStatus.NOT_FOUND, HTTPStatus.UNAUTHORIZED}, UnreadableError(NAME)),
            self._talking_to(NAME) as session,
        ):
            identity = parseXMLString(session.get(f"{self._address}/identity").text)
            server_id = _word(_root(identity).get("machineIdentifier"))
        return MediaServer(Service.PLEX, self._address, server_id, NAME)

    def begin_link(self, server: MediaServer) -> Handshake:
        with self._talking_to(ACCOUNTS) as session:
            code, pin_id = _Pin(session).begin()
        return Handshake(code, f"{self._plex_url}/link/?{urlencode({'pin': code})}", pin_id)

    def finish_link(self, server: MediaServer, handshake: Handshake) -> Account | None:
        """Only the token for this one server is kept. For its owner, that may be the account's."""
        with self._talking_to(ACCOUNTS) as session:
            with meaning({HTTPStatus.NOT_FOUND}, ExpiredError()):
                account_token = _Pin(session).token_for(handshake.secret)
            if account_token is None:
                return None
            user = MyPlexAccount(token=account_token, session=session)
            ours = [each for each in user.resources() if each.clientIdentifier == server.server_id]
            if not ours or not ours[0].accessToken:
                raise ExpiredError(
                    "That Plex account can't use this server; ask its owner to share a library."
                )
            name = film_facts.text(user.title or user.username)  # a managed user has only a title
            token = _word(ours[0].accessToken)
            account = Account(_word(user.uuid), name, token, owns_server=bool(ours[0].owned))
        if self._mistakes_for_its_owner(account):
            raise ExpiredError(SHOWS_THE_OWNERS)
        return account

    def films(self, account: Account) -> Iterator[ServerFilm]:
        with (
            noticing_revocation(NAME, self.identify),
            self._talking_to(NAME, sessions.PATIENT) as session,
        ):
            server = PlexServer(self._address, _word(account.token), session)
            if self._mistakes_for_its_owner(account):
                raise ServiceError(SHOWS_THE_OWNERS)
            libraries = _root(server.query("/library/sections"))
            keys = [_word(each.get("key")) for each in libraries if each.get("type") == "movie"]
            yield from listings.every_film(NAME, (partial(_page, server, key) for key in keys))

    def poster(self, account: Account, item_id: str, poster: str) -> posters.Poster:
        # Not plexapi's `transcodeImage`, which puts the token in the address.
        query = {"url": poster, "width": posters.WIDTH, "height": posters.HEIGHT, "format": "jpeg"}
        return posters.poster_in(self._get(f"/photo/:/transcode?{urlencode(query)}", account), NAME)

    def _mistakes_for_its_owner(self, account: Account) -> bool:
        """Whether it lets anyone in from here, and gives this account what only an owner gets."""
        if account.owns_server:
            return False
        try:
            self._get("/library/sections")
            self._get("/:/prefs", account)
        except StatusError as refusal:
            if refusal.status in _REFUSALS:
                return False
            raise
        return True

    def _get(self, path: str, account: Account | None = None) -> requests.Response:
        headers = {"X-Plex-Token": account.token} if account and account.token else {}
        with self._talking_to(NAME) as session:
            return session.get(self._address + path, headers=headers)

    @contextmanager
    def _talking_to(self, service: str, limits: Limits = sessions.BRIEF) -> Iterator[_Session]:
        try:
            with _Session(service, limits, self._plex_url, self._device_id) as session:
                yield session
        # plexapi trusts a reply's layout, so one of another kind can fail in any of these ways.
        except (PlexApiException, ParseError, AttributeError, TypeError, ValueError):
            raise UnreadableError(service) from None


def _page(server: PlexServer, library: str, start: int) -> listings.Page:
    """As XML: plexapi's `Movie` asks the server again for each fact that a film lacks."""
    query = _FILMS | {"X-Plex-Container-Start": start}
    page = _root(server.query(f"/library/sections/{library}/all", params=query))
    films = [plex_films.film(video, _word(video.get("ratingKey"))) for video in page.iter("Video")]
    return listings.Page(films, int(page.get("totalSize", "" if films else "0")))


def _root(reply: Element | None, tag: str = "MediaContainer") -> Element:
    if reply is None or reply.tag != tag:
        raise ValueError(f"not a {tag}")
    return reply


def _word(text: str | None) -> str:
    """An id or a token that is safe in a path and in a header."""
    if text is None or not re.fullmatch(r"[\w-][\w.-]*", text, re.ASCII):
        raise ValueError("not an id")
    return text
