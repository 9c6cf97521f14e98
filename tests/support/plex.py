"""Loopback stand-ins for a Plex server and for plex.tv. See `stand_ins.py` for how to use them.

They are on two ports, so a test can tell what each was sent. Point `plex_url` at the second:
`Settings(**plex.settings)`.
"""

from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha1
from itertools import count
from xml.etree.ElementTree import Element, tostring

from ratefive.domain.connections import Account, MediaServer, Service
from tests.support.stand_ins import RATED_AT, WATCHED_AT, MediaStandIn, Reply, StandIn

_ADDED_AT = 1_700_000_000
_LIBRARY = {"identifier": "com.plexapp.plugins.library", "mediaTagPrefix": "/system/bundle/media/"}
_VERSION = "1.42.2.10156-f737b826c"


@dataclass
class PlexTv(StandIn):
    plex: "Plex" = field(default=None, repr=False)
    pins: dict = field(default_factory=dict)  # by their ids
    tokens: dict = field(default_factory=dict)  # each account token's user
    _serial: count = field(default_factory=lambda: count(1))

    def answer(self, request):
        if not (device_id := request.headers.get("X-Plex-Client-Identifier")):
            return _error(400, 1000, "X-Plex-Client-Identifier is missing")
        token = request.headers.get("X-Plex-Token")
        match request.method, request.path.removeprefix("/api/v2/").split("/"):
            case "POST", ["pins"]:
                return self._new_pin(device_id, request.headers["X-Plex-Product"])
            case "GET", ["pins", pin_id]:
                if self.pins.get(pin_id, {}).get("clientIdentifier") != device_id:
                    return _error(404, 1020, "Code not found or expired")
                return _pin(self.pins[pin_id], 200)
            case "GET", ["user" | "resources"] if token not in self.tokens:
                return _error(401, 1001, "User could not be authenticated")
            case "GET", ["user"]:
                return _xml(self._user(self.tokens[token], token))
            case "GET", ["resources"]:
                return _xml(self._resources(self.tokens[token]))
        return _error(404, 1002, "The requested resource or endpoint could not be found")

    def _new_pin(self, device_id, product):
        serial = next(self._serial)
        pin = self.pins[str(880_000 + serial)] = {
            "id": 880_000 + serial,
            "code": f"K{serial:03X}",
            "product": product,
            "trusted": 0,
            "qr": f"{self.url}/api/v2/pins/qr/K{serial:03X}",
            "clientIdentifier": device_id,
            "expiresIn": 900,
            "createdAt": "2024-03-09T21:00:00Z",
            "expiresAt": "2024-03-09T21:15:00Z",
            "authToken": "",
            "newRegistration": "",
        }
        return _pin(pin, 201)

    def _user(self, user, token):
        is_managed = user.name in self.plex.managed
        return _node(
            "user",
            _node("profile", autoSelectAudio=1, defaultAudioLanguage="en", autoSelectSubtitle=0),
            _node("entitlements"),
            _node("subscription", _node("features"), active=0, subscribedAt="", status="Inactive"),
            _node("services"),
            id=5_000 + user.number,
            uuid=_uuid(user),
            username="" if is_managed else user.name,
            title=user.name,
            email="" if is_managed else f"{user.name}@example.org",
            friendlyName="",
            locale="",
            confirmed=1,
            joinedAt=_ADDED_AT,
            authToken=token,
            scrobbleTypes="",
            restricted=int(is_managed),
            home=int(is_managed),
            guest=0,
            homeSize=1,
            maxHomeSize=15,
        )

    def _resources(self, user):
        plex = self.plex
        servers = [_resource("A friend's", "f" * 40, "token-for-another-server", owned=False)]
        if user.name not in plex.strangers:
            token = plex.account_of(user).token
            servers.append(_resource(plex.name, plex.server_id, token, user.name == plex.owner))
        phone = _node("resource", _node("connections"), clientIdentifier="p1", provides="client")
        return _node("resources", phone, *servers)


@dataclass
class Plex(MediaStandIn):
    service = Service.PLEX
    server_id: str = "7c1d9e0b3a5f48269d0e1f2a3b4c5d6e7f809a1b"
    tv: PlexTv = field(default_factory=PlexTv)
    # Users, by name
    owner: str = "owner"
    managed: set = field(default_factory=set)
    strangers: set = field(default_factory=set)  # with whom the server isn't shared
    old_agents: dict = field(default_factory=dict)  # "imdb" or "themoviedb", by library
    trusts_our_network: bool = False  # so that everyone is taken for the owner
    _serial: count = field(default_factory=count)

    @property
    def server(self):
        return MediaServer(self.service, self.url, self.server_id, "Plex")

    @property
    def settings(self):
        return {"plex_url": self.tv.url}

    @contextmanager
    def running(self, tls=None):
        self.tv.plex = self
        with self.tv.running(), super().running(tls):
            yield self

    @staticmethod
    def item_id(number):
        return str(4_000 + number)

    def approve(self, code, user):
        (pin,) = (each for each in self.tv.pins.values() if each["code"] == code)
        pin["authToken"] = self._new_token("Acc")
        self.tv.tokens[pin["authToken"]] = user

    def expire_codes(self):
        self.tv.pins.clear()

    def account_of(self, user):
        token = next((each for each, owner in self.tokens.items() if owner is user), None)
        token = token or self._new_token("Srv")
        self.tokens[token] = user
        return Account(_uuid(user), user.name, token)

    def _new_token(self, start):
        return f"{start}-_{sha1(str(next(self._serial)).encode()).hexdigest()[:15]}"

    def answer(self, request):
        def given(name, default=None):
            return request.headers.get(name) or request.query.get(name, default)

        if request.path == "/identity":
            return _container(claimed=1, machineIdentifier=self.server_id, version=_VERSION)
        user = self.tokens.get(given("X-Plex-Token"))
        if self.trusts_our_network:
            user = next(each for each in self.users if each.name == self.owner)
        if user is None:
            return _refusal(401, "Unauthorized")
        match request.method, request.path.strip("/").split("/"):
            case "GET", [""]:
                return self._root()
            case "GET", [":", "prefs"]:
                return _container() if user.name == self.owner else _refusal(403, "Forbidden")
            case "GET", ["library", "sections"]:
                return self._sections(user)
            case "GET", ["library", "sections", key, "all"] if key in self._libraries(user):
                start = given("X-Plex-Container-Start", 0)
                size = given("X-Plex-Container-Size", self.page_cap)
                return self._listing(user, key, start, size, request.query)
            case "GET", ["photo", ":", "transcode"]:
                return self._image(user, request.query["url"])
        return _refusal(404, "Not Found")

    def _image(self, user, thumb):
        for film in self.seen_by(user):
            if film.poster and self._thumb(film) == thumb:
                return Reply(200, film.poster, "image/png")
        return _refusal(404, "Not Found")

    def _root(self):
        return _container(
            _node("Directory", count=1, key="library", title="library"),
            allowSync=1,
            friendlyName=self.name,
            machineIdentifier=self.server_id,
            multiuser=1,
            myPlex=1,
            myPlexSigninState="ok",
            platform="Linux",
            transcoderActiveVideoSessions=0,
            transcoderPhoto=1,
            updatedAt=_ADDED_AT,
            version=_VERSION,
        )

    def _libraries(self, user):
        """Their names by their keys. One in which the user sees nothing isn't shared with them."""
        names = dict.fromkeys(["Films", *(film.library for film in self.films)])
        shared = {"Films", *(film.library for film in self.seen_by(user))}
        return {str(key): name for key, name in enumerate(names, 2) if name in shared}

    def _sections(self, user):
        def section(key, title, kind, agent):
            location = _node("Location", id=key, path=f"/media/{title}")
            return _node("Directory", location, key=key, type=kind, title=title, agent=agent)

        films = [
            section(key, name, "movie", self._agent(name))
            for key, name in self._libraries(user).items()
        ]
        shows = section(1, "Shows", "show", "tv.plex.agents.series")
        return _container(shows, *films, allowSync=0, title1="Plex Library")

    def _agent(self, library):
        old = self.old_agents.get(library)
        return f"com.plexapp.agents.{old}" if old else "tv.plex.agents.movie"

    def _listing(self, user, key, start, size, query):
        library = self._libraries(user)[key]
        films = [film for film in self.seen_by(user) if film.library == library]
        has_guids = query.get("includeGuids") == "1"
        return _container(
            *(self._video(film, user, has_guids) for film in self.page_of(films, start, size)),
            totalSize=len(films),
            offset=start,
            librarySectionID=key,
            librarySectionTitle=library,
            viewGroup="movie",
            **_LIBRARY,
        )

    def _thumb(self, film):
        changed_at = _ADDED_AT + int(sha1(film.poster).hexdigest()[:4], 16)
        return f"/library/metadata/{self.item_id(film.number)}/thumb/{changed_at}"

    def _guids(self, film):
        """The film's own guid, and the list that only the new agent has."""
        ids = {"imdb": film.imdb_id, "tmdb": film.tmdb_id}
        if old := self.old_agents.get(film.library):
            if known := ids["imdb" if old == "imdb" else "tmdb"]:
                return f"{self._agent(film.library)}://{known}?lang=en", []
        elif listed := [f"{kind}://{value}" for kind, value in ids.items() if value]:
            return f"plex://movie/5d77{film.number:020x}", [*listed, f"tvdb://{film.number}"]
        return f"local://{self.item_id(film.number)}", []

    def _video(self, film, user, has_guids):
        key, duration = self.item_id(film.number), film.minutes and film.minutes * 60_000
        guid, guids = self._guids(film)
        is_watched, stars = film.number in user.watched, user.stars.get(film.number)
        watched_at = user.watched.get(film.number) or WATCHED_AT
        part = {"key": f"/library/parts/{key}/{_ADDED_AT}/file.mkv", "file": f"/media/{key}.mkv"}
        tags = {  # a listing has only the first few of each
            "Genre": film.genres[:2],
            "Country": film.countries[:2],
            "Collection": [film.collection] if film.collection else [],
            "Director": film.directors[:2],
            "Writer": film.writers[:2],
            "Role": film.cast[:3],
        }
        return _node(
            "Video",
            *(
                _node("Media", _node("Part", id=key, **part), id=key, videoResolution=resolution)
                for resolution in ("1080", "4k")  # two versions of one film
            ),
            *(_node("Guid", id=each) for each in guids if has_guids),
            *(_node(kind, tag=name) for kind, names in tags.items() for name in names),
            ratingKey=key,
            key=f"/library/metadata/{key}",
            guid=guid,
            type="movie",
            title=film.title,
            originalTitle=film.original_title,
            contentRating=film.certificate,
            summary=film.summary or "",
            audienceRating=6.8,
            userRating=stars and float(stars * 2),
            viewCount=1 if is_watched else None,
            lastViewedAt=int(watched_at.timestamp()) if is_watched else None,
            lastRatedAt=stars and int(RATED_AT.timestamp()),
            year=film.year,
            thumb=film.poster and self._thumb(film),
            duration=duration,
            addedAt=_ADDED_AT,
            updatedAt=_ADDED_AT,
        )


def _uuid(user):
    return f"ac{user.number:014x}"


def _resource(name, server_id, token, owned):
    connection = _node(
        "connection",
        protocol="https",
        address="plex.invalid",
        port=32400,
        uri="https://plex.invalid:32400",
        local=1,
        relay=0,
        IPv6=0,
    )
    return _node(
        "resource",
        _node("connections", connection),
        name=name,
        product="Plex Media Server",
        productVersion=_VERSION,
        clientIdentifier=server_id,
        createdAt="2023-11-14T22:13:20Z",
        lastSeenAt="2024-03-09T21:00:00Z",
        provides="server",
        ownerId="" if owned else 5_000,
        accessToken=token,
        owned=int(owned),
        home=0,
        presence=1,
        httpsRequired=0,
    )


def _node(kind, /, *children, **attributes):
    node = Element(kind, {name: str(each) for name, each in attributes.items() if each is not None})
    node.extend(children)
    return node


def _xml(node, status=200, mimetype="application/xml; charset=utf-8"):
    return Reply(status, tostring(node, "UTF-8", xml_declaration=True), mimetype)


def _container(*children, **attributes):
    node = _node("MediaContainer", *children, size=len(children), **attributes)
    return _xml(node, mimetype="text/xml;charset=utf-8")


def _pin(pin, status):
    return _xml(_node("pin", _node("location", code="GB", country="United Kingdom"), **pin), status)


def _error(status, code, message):
    return _xml(_node("errors", _node("error", code=code, message=message, status=status)), status)


def _refusal(status, words):
    page = f"<html><head><title>{words}</title></head><body><h1>{status} {words}</h1></body></html>"
    return Reply(status, page.encode(), "text/html")
