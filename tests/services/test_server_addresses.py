import pytest

from ratefive.domain.errors import BadInputError
from ratefive.services.connections.addresses import checked


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" 192.168.1.20:8096 ", "http://192.168.1.20:8096"),
        ("jellyfin:8096/", "http://jellyfin:8096"),
        ("Attic", "http://attic"),
        ("attic.local/jellyfin/", "http://attic.local/jellyfin"),
        ("[fd00::20]:32400", "http://[fd00::20]:32400"),
        ("attic:8920", "https://attic:8920"),
        ("attic:443", "https://attic"),
        ("films.example.org", "https://films.example.org"),
        ("films.example.org:80", "http://films.example.org"),
        ("HTTP://films.example.org//", "http://films.example.org"),
        ("http://attic:443", "http://attic:443"),
        ("attic:32400/web/index.html#!/media/7c1d?source=2", "http://attic:32400"),
        ("https://example.org/media/jf/web/#/home.html", "https://example.org/media/jf"),
        ("https://example.org/web/web/index.html", "https://example.org/web"),
        ("https://example.org/webfilms", "https://example.org/webfilms"),
        ("http://web", "http://web"),
        ("attic:32400?X-Plex-Token=private", "http://attic:32400"),
        ("films.example.org:8096#/home", "http://films.example.org:8096"),
        ("seerr:5055/discover/movies", "http://seerr:5055"),
        ("https://kino.example/für uns", "https://kino.example/f%C3%BCr%20uns"),
    ],
)
def test_an_address_is_taken_as_people_type_it(typed, address):
    assert checked(typed) == address


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        *((each, "isn’t a web address") for each in ("", "http://", "my server", "attic:99999")),
        *((each, "isn’t a web address") for each in ("ftp://attic", "javascript:go()", "8096")),
        ("https://ann:popcorn@attic", "Leave the name and password out"),
        ("ann:popcorn@attic:8096", "Leave the name and password out"),
        ("attic/" + "x" * 500, "at most 500"),
    ],
)
def test_anything_else_is_refused_without_being_quoted(typed, reason):
    with pytest.raises(BadInputError, match=reason) as refusal:
        checked(typed)
    assert "popcorn" not in str(refusal.value)
