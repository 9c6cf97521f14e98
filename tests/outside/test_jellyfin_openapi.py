"""Our requests and the stand-in's replies, against Jellyfin's own OpenAPI file."""

import gzip
import json
import re
from contextlib import suppress
from fnmatch import fnmatch

import jsonschema_rs
import pytest
import requests

from ratefive.domain.connections import ServiceError
from tests.support.stand_ins import Movie, many_movies

FORMATS = {
    "uuid": lambda text: bool(re.fullmatch(r"[0-9a-f]{32}", text))
}  # as Jellyfin writes them


class Api:
    def __init__(self, document):
        self.paths, self.components = document["paths"], document["components"]

    def check(self, request):
        """Gives the name of the operation."""
        operation, in_path = self._operation(request)
        assert not operation.get("deprecated")
        parameters = {each["name"]: each for each in operation.get("parameters", ())}
        given = in_path | request.query
        assert given.keys() <= parameters.keys()
        assert given.keys() >= {name for name, each in parameters.items() if each.get("required")}
        for name, text in given.items():
            assert not parameters[name].get("deprecated")
            self._validate(_typed(text, parameters[name]["schema"]), parameters[name]["schema"])
        if "security" in operation:
            assert 'Token="' in request.headers["Authorization"]
        if request.body or "requestBody" in operation:
            self._check_body(
                operation["requestBody"], request.headers["Content-Type"], request.body
            )
        reply = request.reply
        response = operation["responses"][str(reply.status)]
        if "content" in response:
            self._check_body(response, reply.mimetype, reply.body)
        return operation["operationId"]

    def _operation(self, request):
        for path, methods in self.paths.items():
            found = re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", path), request.path)
            if found and request.method.lower() in methods:
                return methods[request.method.lower()], found.groupdict()
        raise AssertionError(f"Jellyfin has no {request.method} {request.path}")

    def _check_body(self, described, mimetype, body):
        mimetype = mimetype.partition(";")[0]
        (content,) = (
            each for kind, each in described["content"].items() if fnmatch(mimetype, kind)
        )
        if mimetype == "application/json":
            self._validate(json.loads(body), content["schema"])

    def _validate(self, value, schema):
        whole = schema | {"components": self.components}
        jsonschema_rs.Draft4Validator(whole, formats=FORMATS, validate_formats=True).validate(value)


def _typed(text, schema):
    if schema.get("type") == "array":
        return text.split(",")
    return json.loads(text) if schema.get("type") in ("integer", "boolean") else text


def _with_nulls(node):
    """JSON Schema lacks OpenAPI 3.0's `nullable`."""
    return {"anyOf": [node, {"type": "null"}]} if node.get("nullable") is True else node


@pytest.fixture(scope="module")
def api(test_data):
    with gzip.open(test_data / "services" / "jellyfin-openapi.json.gz") as file:
        return Api(json.load(file, object_hook=_with_nulls))


def test_every_request_and_reply_agrees_with_the_file(api, jellyfin, client_of, link):
    bare = Movie(4, year=None, imdb_id=None, tmdb_id=None, minutes=None, poster=None)
    jellyfin.films += [*many_movies(3), bare, Movie(5, collection="Tides")]
    jellyfin.page_cap = 3
    client, ann = client_of(jellyfin), jellyfin.add_user("ann", watched={1}, stars={1: 5})
    account = link(jellyfin, ann)
    for film in client.films(account):
        with suppress(ServiceError):
            client.poster(account, film.item_id, film.poster or "gone")
    handshake = client.begin_link(jellyfin.server)
    client.finish_link(jellyfin.server, handshake)
    jellyfin.expire_codes()
    jellyfin.revoke(ann)
    with suppress(ServiceError):
        client.finish_link(jellyfin.server, handshake)
    with suppress(ServiceError):
        list(client.films(account))
    jellyfin.has_quick_connect = False
    with suppress(ServiceError):
        client.begin_link(jellyfin.server)

    assert {(api.check(each), each.reply.status) for each in jellyfin.requests} == {
        ("GetPublicSystemInfo", 200),
        ("InitiateQuickConnect", 200),
        ("InitiateQuickConnect", 401),
        ("GetQuickConnectState", 200),
        ("GetQuickConnectState", 404),
        ("AuthenticateWithQuickConnect", 200),
        ("GetItems", 200),
        ("GetItems", 401),
        ("GetItemImage", 200),
        ("GetItemImage", 404),
    }


@pytest.mark.parametrize("query", [{"fields": "Plot"}, {"userId": "ann"}, {"pageSize": "5"}])
def test_the_check_finds_a_wrong_request(api, jellyfin, films_on, query):
    films_on(jellyfin)
    (request,) = jellyfin.requests
    request.query |= query
    with pytest.raises((AssertionError, jsonschema_rs.ValidationError)):
        api.check(request)


@pytest.mark.parametrize(
    "item", [{"Title": "Low Tide"}, {"ProductionYear": "1990"}, {"UserData": {"Played": None}}]
)
def test_the_check_finds_a_wrong_reply(api, jellyfin, films_on, item):
    films_on(jellyfin)
    (request,) = jellyfin.requests
    request.reply = request.reply._replace(body=json.dumps({"Items": [item]}).encode())
    with pytest.raises(jsonschema_rs.ValidationError):
        api.check(request)


def test_the_stand_in_is_as_strict_as_version_12(jellyfin):
    jellyfin.films.append(Movie(1, collection="Tides"))
    token = jellyfin.account_of(jellyfin.add_user("ann")).token
    credentials = f'MediaBrowser Token="{token}"'
    items = f"{jellyfin.url}/Items?recursive=true&includeItemTypes=Movie"
    assert requests.get(f"{items}&api_key={token}").status_code == 401
    assert requests.get(items, headers={"X-Emby-Token": token}).status_code == 401
    assert requests.get(items, headers={"X-Emby-Authorization": credentials}).status_code == 401
    assert requests.get(f"{jellyfin.url}/QuickConnect/Initiate").status_code == 405
    (item,) = requests.get(items, headers={"Authorization": credentials}).json()["Items"]
    assert item["Type"] == "BoxSet"
