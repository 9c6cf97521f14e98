"""The address of one of the household's servers, from what the admin types or pastes."""

import re

from pydantic import HttpUrl, TypeAdapter, ValidationError

from ratefive.domain.errors import BadInputError

LONGEST_ADDRESS = 500
NOT_AN_ADDRESS = "That isn’t a web address. Give one like 192.168.1.20:8096 or films.example.org."

_SCHEME = re.compile(r"https?:|[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_HTTPS_PORTS = (443, 8920)  # the second is Jellyfin's
# An IP address, a bare name such as a container's, or a name that only a home network knows.
_HOST_AT_HOME = re.compile(r"[0-9.]+|\[.+\]|[^.]+|.+\.(local|localhost|lan|home|arpa|internal)")
# What follows the base path in the address bar of Jellyfin or Plex, and then of Seerr.
_PAGE = re.compile(r"(/web(/index\.html)?|/login|/requests|/discover(/.*)?|/movie/\d+)?/*$")


def checked(text: str) -> str:
    """The scheme, host, port and base path, with no slash at the end."""
    text = text.strip()
    if len(text) > LONGEST_ADDRESS:
        raise BadInputError(f"An address can have at most {LONGEST_ADDRESS} characters.")
    if text.isdecimal():  # a port alone, which the parser would read as an IP address
        raise BadInputError(NOT_AN_ADDRESS)
    url = _parsed(text if _SCHEME.match(text) else f"{_likely_scheme(text)}://{text}")
    if url.username or url.password:
        raise BadInputError("Leave the name and password out of the address.")
    port = "" if (url.scheme, url.port) in (("http", 80), ("https", 443)) else f":{url.port}"
    return f"{url.scheme}://{url.host}{port}{_PAGE.sub('', url.path or '', count=1)}"


def _likely_scheme(text: str) -> str:
    url = _parsed(f"http://{text}")
    has_port = re.match(r"[^/?#]*:[0-9]+([/?#]|$)", text)
    is_plain = url.port not in _HTTPS_PORTS if has_port else _HOST_AT_HOME.fullmatch(url.host or "")
    return "http" if is_plain else "https"


def _parsed(text: str) -> HttpUrl:
    try:
        return TypeAdapter(HttpUrl).validate_python(text)
    except ValidationError:
        raise BadInputError(NOT_AN_ADDRESS) from None
