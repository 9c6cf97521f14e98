"""What the stand-ins for Jellyfin, Plex and Letterboxd share: a loopback server that can fail.

    jellyfin.films += [Movie(1), Movie(2, "Low Tide", certificate="R")]
    ann = jellyfin.add_user("ann", sees={1}, watched={1: None}, favourites={1})
    jellyfin.approve(handshake.code, ann)    # or skip the handshake: jellyfin.account_of(ann)
    jellyfin.revoke(ann)
    jellyfin.is_down = True

The fixtures are in `household.py`. Outside pytest: `with Jellyfin().running() as jellyfin`.
"""

import base64
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from ratefive.domain.connections import MediaServer

WATCHED_AT = datetime(2024, 3, 9, 21, 30, tzinfo=UTC)
RATED_AT = datetime(2024, 3, 10, 8, 15, tzinfo=UTC)
PNG = base64.b64decode(  # one pixel
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGOQz98CAAHzAUMBh4NgAAAAAElFTkSuQmCC"
)


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object  # whose names ignore case
    body: bytes
    reply: object = None


class Reply(NamedTuple):
    status: int = 200
    body: bytes = b""
    mimetype: str | None = None
    headers: tuple = ()


SIGN_IN_PAGE = Reply(200, b"<!doctype html><title>Sign in</title><form><input></form>", "text/html")


@dataclass
class StandIn:
    url: str = ""
    requests: list = field(default_factory=list)
    is_down: bool = False  # it hangs up
    delay: float = 0  # seconds before each reply, or until `release`
    trickle: float = 0  # seconds before each byte of a reply, its headers included
    # Given each request first. It may answer in the stand-in's place, with a `Reply`.
    interfere: object = lambda request: None
    _released: threading.Event = field(default_factory=threading.Event)

    def answer(self, request):
        raise NotImplementedError

    @property
    def settings(self):
        """Those that point a site at it."""
        return {}

    def asked(self, path):
        return [each for each in self.requests if path in each.path]

    def release(self):
        """Ends every delay, now and later."""
        self._released.set()

    @contextmanager
    def running(self, tls=None):
        with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
            server.stand_in = self
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            self.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield self
            finally:
                self.release()
                server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        stand_in, target = self.server.stand_in, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(target.query))
        request = Request(self.command, target.path, query, self.headers, body)
        stand_in.requests.append(request)
        stand_in._released.wait(stand_in.delay)
        if stand_in.is_down:
            return
        reply = request.reply = stand_in.interfere(request) or stand_in.answer(request)
        headers = {"Content-Type": reply.mimetype, "Content-Length": str(len(reply.body))}
        lines = [
            f"{name}: {text}" for name, text in (headers | dict(reply.headers)).items() if text
        ]
        whole = "\r\n".join([f"HTTP/1.0 {reply.status} -", *lines, "", ""]).encode() + reply.body
        step = 1 if stand_in.trickle else len(whole)
        with suppress(OSError):  # the client has given up
            for start in range(0, len(whole), step):
                stand_in._released.wait(stand_in.trickle)
                self.wfile.write(whole[start : start + step])

    do_GET = do_POST = do_PUT = do_DELETE = _serve  # noqa: N815

    def log_message(self, *_):
        pass


@dataclass
class Movie:
    """A film on a server. Its outside ids are those of the two camps' film with this number."""

    number: int
    title: str = ""
    year: int | None = 1990
    imdb_id: str | None = ""  # None for none
    tmdb_id: int | None = 0  # likewise
    genres: tuple = ("Drama",)
    summary: str | None = None
    minutes: int | None = 100
    directors: tuple = ()
    writers: tuple = ()
    cast: tuple = ()
    countries: tuple = ()
    original_title: str | None = None
    certificate: str | None = None
    poster: bytes | None = PNG
    collection: str | None = None
    library: str = "Films"

    def __post_init__(self):
        self.title = self.title or f"Film {self.number}"
        self.imdb_id = f"tt{9_000_000 + self.number}" if self.imdb_id == "" else self.imdb_id
        self.tmdb_id = 700_000 + self.number if self.tmdb_id == 0 else self.tmdb_id


def many_movies(count, first=1):
    """With as much said of each as a real server says."""
    genres = ("Drama", "Comedy", "Science Fiction", "Thriller", "Family", "Romance", "History")
    return [
        Movie(
            n,
            year=1950 + n % 70,
            genres=(genres[n % 7], genres[n % 5]),
            summary=f"Keeper {n} of a far lighthouse takes in a stranger during a storm. " * 5,
            directors=(f"Director {n % 900}",),
            writers=(f"Writer {n % 1700}", f"Writer {n % 1300 + 1700}"),
            cast=tuple(f"Actor {(n * 37 + place * 101) % 30_000}" for place in range(15)),
            countries=("United States of America",),
            certificate=("G", "PG", "PG-13", "R")[n % 4],
        )
        for n in range(first, first + count)
    ]


@dataclass
class User:
    """Films are named by their numbers."""

    number: int
    name: str
    sees: set | None = None  # None for all
    watched: dict = field(default_factory=dict)  # when; None for WATCHED_AT
    favourites: set = field(default_factory=set)  # Plex has none
    stars: dict = field(default_factory=dict)  # from 0.5 to 5; only Plex's count

    def __post_init__(self):
        if not isinstance(self.watched, dict):
            self.watched = dict.fromkeys(self.watched)


@dataclass
class MediaStandIn(StandIn):
    name: str = "Attic"
    films: list = field(default_factory=list)
    users: list = field(default_factory=list)
    page_cap: int = 1_000_000  # the most films in one reply, whatever is asked for
    tokens: dict = field(default_factory=dict)  # each token's user

    @property
    def server(self):
        """As `identify` finds it."""
        return MediaServer(self.service, self.url, self.server_id, self.name)

    def add_user(self, name, **what):
        self.users.append(User(len(self.users) + 1, name, **what))
        return self.users[-1]

    def revoke(self, user):
        self.tokens = {token: owner for token, owner in self.tokens.items() if owner is not user}

    def seen_by(self, user):
        return [film for film in self.films if user.sees is None or film.number in user.sees]

    def page_of(self, items, start, size):
        return items[int(start) :][: min(int(size), self.page_cap)]
