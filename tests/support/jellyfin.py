"""A loopback stand-in for Jellyfin 12. See `stand_ins.py` for how to use it."""

import json
import re
from dataclasses import dataclass, field
from hashlib import md5, sha256
from itertools import count
from urllib.parse import unquote

from ratefive.domain.connections import Account, Service
from tests.support.stand_ins import WATCHED_AT, MediaStandIn, Reply

_CLIENT_FIELDS = {"Client", "Device", "DeviceId", "Version"}
_NOT_FOUND = {"title": "Not Found", "status": 404}


@dataclass
class Jellyfin(MediaStandIn):
    service = Service.JELLYFIN
    server_id: str = "5e7f0c1a9b2d4e6f8a0b1c2d3e4f5a6b"
    has_quick_connect: bool = True
    codes: dict = field(default_factory=dict)  # each open request, by its secret
    _approved: dict = field(default_factory=dict)  # the account that each secret is good for
    _device_tokens: dict = field(default_factory=dict)
    _serial: count = field(default_factory=count)

    @staticmethod
    def item_id(number):
        return f"f11a{number:028x}"

    def approve(self, code, user):
        (secret,) = (secret for secret, each in self.codes.items() if each["Code"] == code)
        self._approved[secret] = self.account_of(user, self.codes[secret]["DeviceId"])
        self.codes[secret]["Authenticated"] = True

    def expire_codes(self):
        self.codes.clear()

    def account_of(self, user, device_id=None):
        """A new sign-in, which ends the user's earlier one on the same device."""
        token = md5(f"token {next(self._serial)}".encode()).hexdigest()
        if device_id:
            self.tokens.pop(self._device_tokens.get((user.number, device_id)), None)
            self._device_tokens[user.number, device_id] = token
        self.tokens[token] = user
        return Account(_user_id(user), user.name, token)

    def answer(self, request):
        scheme, _, fields = request.headers.get("Authorization", "").partition(" ")
        pairs = re.findall(r'(\w+)="([^"]*)"', fields) if scheme == "MediaBrowser" else []
        client = {name: unquote(value) for name, value in pairs}
        match request.method, request.path.split("/")[1:]:
            case "GET", ["System", "Info", "Public"]:
                return _json(self._system())
            case "POST", ["QuickConnect", "Initiate"]:
                return self._initiate(client)
            case "GET", ["QuickConnect", "Connect"]:
                return self._state(request.query["secret"])
            case "POST", ["Users", "AuthenticateWithQuickConnect"]:
                return self._sign_in(json.loads(request.body)["Secret"])
            case "GET", ["Items"]:
                return self._items(self.tokens.get(client.get("Token")), request.query)
            case "GET", ["Items", item_id, "Images", "Primary"]:  # Jellyfin asks for no token
                return self._image(item_id)
        return Reply(405 if request.path == "/QuickConnect/Initiate" else 404)

    def _system(self):
        return {
            "LocalAddress": "http://jellyfin.invalid:8096",
            "ServerName": self.name,
            "Version": "12.1.0",
            "ProductName": "Jellyfin Server",
            "OperatingSystem": "",
            "Id": self.server_id,
            "StartupWizardCompleted": True,
        }

    def _initiate(self, client):
        if not self.has_quick_connect:
            return _json("Quick connect is disabled", 401)
        if not client.keys() >= _CLIENT_FIELDS:
            return Reply(400, b"Error processing request.", "text/plain")
        serial = next(self._serial)
        secret = sha256(f"secret {serial}".encode()).hexdigest().upper()
        self.codes[secret] = {
            "Authenticated": False,
            "Secret": secret,
            "Code": str(481_207 + serial),
            "DeviceId": client["DeviceId"],
            "DeviceName": client["Device"],
            "AppName": client["Client"],
            "AppVersion": client["Version"],
            "DateAdded": _date(WATCHED_AT),
        }
        return _json(self.codes[secret])

    def _state(self, secret):
        if not self.has_quick_connect:
            return _json("Quick connect is disabled", 401)
        return _json(self.codes[secret]) if secret in self.codes else _json(_NOT_FOUND, 404)

    def _sign_in(self, secret):
        if secret not in self.codes or secret not in self._approved:
            return Reply(404, b"Error processing request.", "text/plain")
        account = self._approved[secret]
        user = {"Name": account.name, "ServerId": self.server_id, "Id": account.id}
        session = {"UserId": account.id, "UserName": account.name, "IsActive": True}
        return _json(
            {
                "User": user | {"HasPassword": True, "EnableAutoLogin": False},
                "SessionInfo": session | {"DeviceId": self.codes[secret]["DeviceId"]},
                "AccessToken": account.token,
                "ServerId": self.server_id,
            }
        )

    def _items(self, user, query):
        if user is None:
            return Reply(401)
        if query.get("userId", _user_id(user)) != _user_id(user):
            return Reply(403)
        films = self.seen_by(user)
        if query.get("recursive") != "true" or query.get("includeItemTypes") != "Movie":
            films = [("CollectionFolder", name) for name in sorted({f.library for f in films})]
        elif query.get("collapseBoxSetItems") != "false":
            names = sorted({film.collection for film in films if film.collection})
            films = [f for f in films if not f.collection] + [("BoxSet", name) for name in names]
        start = int(query.get("startIndex", 0))
        fields = query.get("fields", "").split(",")
        items = [
            self._folder(*each) if isinstance(each, tuple) else self._item(each, user, fields)
            for each in self.page_of(films, start, query.get("limit", len(films)))
        ]
        return _json({"Items": items, "TotalRecordCount": len(films), "StartIndex": start})

    def _folder(self, kind, name):
        return {"Name": name, "Id": _hash(name), "IsFolder": True, "Type": kind}

    def _item(self, film, user, fields):
        item_id, is_watched = self.item_id(film.number), film.number in user.watched
        ids = {
            "Imdb": film.imdb_id,
            "Tmdb": film.tmdb_id and str(film.tmdb_id),
            "TmdbCollection": film.collection and "86311",
        }
        jobs = {"Actor": film.cast, "Director": film.directors, "Writer": film.writers}
        on_request = {
            "OriginalTitle": film.original_title or film.title,
            "ProviderIds": _without_nulls(ids),
            "Overview": film.summary,
            "Genres": film.genres,
            "ProductionLocations": film.countries,
            "People": [
                {"Name": name, "Id": _hash(name), "Role": "", "Type": job}
                for job, names in jobs.items()
                for name in names
            ],
        }
        viewing = {
            "Rating": user.stars.get(film.number, 0) * 2 or None,
            "PlaybackPositionTicks": 0,
            "PlayCount": int(is_watched),
            "IsFavorite": film.number in user.favourites,
            "LastPlayedDate": _date(user.watched[film.number] or WATCHED_AT)
            if is_watched
            else None,
            "Played": is_watched,
            "Key": str(film.tmdb_id or item_id),
            "ItemId": item_id,
        }
        always = {
            "Name": film.title,
            "ServerId": self.server_id,
            "Id": item_id,
            "Container": "mkv",
            "OfficialRating": film.certificate,
            "CommunityRating": 6.8,
            "RunTimeTicks": film.minutes and film.minutes * 600_000_000,
            "ProductionYear": film.year,
            "IsFolder": False,
            "Type": "Movie",
            "UserData": _without_nulls(viewing),
            "VideoType": "VideoFile",
            "ImageTags": {"Primary": md5(film.poster).hexdigest()} if film.poster else {},
            "ImageBlurHashes": {},
            "LocationType": "FileSystem",
            "MediaType": "Video",
        }
        asked = {name: value for name, value in on_request.items() if name in fields}
        return _without_nulls(always | asked) | {"ChannelId": None}

    def _image(self, item_id):
        for film in self.films:
            if self.item_id(film.number) == item_id and film.poster:
                return Reply(200, film.poster, "image/png")
        return _json(_NOT_FOUND, 404)


def _user_id(user):
    return f"ac{user.number:030x}"


def _hash(name):
    return md5(name.encode()).hexdigest()


def _date(moment):
    return f"{moment:%Y-%m-%dT%H:%M:%S.%f}0Z"  # .NET has seven decimals


def _without_nulls(values):
    return {name: value for name, value in values.items() if value is not None}


def _json(value, status=200):
    return Reply(status, json.dumps(value).encode(), "application/json; charset=utf-8")
