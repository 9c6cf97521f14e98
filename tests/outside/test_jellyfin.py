import json
from dataclasses import replace

import pytest

from ratefive.domain.connections import ServiceError
from ratefive.outside.media_servers import play_link
from tests.support.stand_ins import Movie


def rewriting(jellyfin, change):
    """Changes each reply's JSON on its way out."""

    def interfere(request):
        reply = jellyfin.answer(request)
        change(content := json.loads(reply.body))
        return reply._replace(body=json.dumps(content).encode())

    jellyfin.interfere = interfere


def test_a_favourite_is_kept_and_a_like_is_no_rating(jellyfin, films_on):
    jellyfin.films += [Movie(1), Movie(2)]
    films = films_on(jellyfin, favourites={2}, stars={2: 5})
    assert [(film.is_favourite, film.stars) for film in films] == [(False, None), (True, None)]


def test_films_in_a_collection_come_one_by_one(jellyfin, films_on):
    jellyfin.films += [Movie(1, collection="Tides"), Movie(2, collection="Tides")]
    assert [film.tmdb_id for film in films_on(jellyfin)] == [700_001, 700_002]


def test_odd_values_spoil_no_film(jellyfin, films_on):
    jellyfin.films.append(Movie(1, certificate="PG"))
    odd = {
        "Name": "Low\0Tide ",
        "ProductionYear": 1,
        "RunTimeTicks": -5,
        "ProviderIds": {"IMDB": "TT0000042", "Tmdb": "unknown", "Tvdb": None},
        "CustomRating": "GB-15",
        "People": [{"Type": "Director"}],
        "UserData": {"Played": True, "LastPlayedDate": "0001-01-01T00:00:00.0000000Z"},
    }
    rewriting(jellyfin, lambda page: page["Items"][0].update(odd))
    (film,) = films_on(jellyfin)
    assert (film.title, film.imdb_id, film.is_watched) == ("Low Tide", "tt0000042", True)
    assert (film.year, film.tmdb_id, film.watched_at) == (None, None, None)
    assert film.facts.known() == {"min_age": 15, "other_titles": ("Film 1",)}


def test_emby_is_not_taken_for_jellyfin(jellyfin, client_of):
    rewriting(jellyfin, lambda system: system.pop("ProductName"))
    with pytest.raises(ServiceError, match="isn't one that Jellyfin would give"):
        client_of(jellyfin).identify()


def test_a_member_is_told_that_quick_connect_is_off(jellyfin, client_of):
    jellyfin.has_quick_connect = False
    with pytest.raises(ServiceError, match="Quick Connect is off"):
        client_of(jellyfin).begin_link(jellyfin.server)


def test_a_netrc_file_does_not_replace_the_token(jellyfin, films_on, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    jellyfin.films.append(Movie(1))
    assert len(films_on(jellyfin)) == 1


def test_links_use_the_address_for_browsers(jellyfin, client_of):
    server = replace(jellyfin.server, browser_address="https://example.org/jf/", server_id="5e")
    handshake = client_of(jellyfin).begin_link(server)
    assert handshake.page == f"https://example.org/jf/web/#/quickconnect?code={handshake.code}"
    assert play_link(server, "f1") == "https://example.org/jf/web/#/details?id=f1&serverId=5e"
    assert play_link(jellyfin.server, "f1").startswith(f"{jellyfin.url}/web/#/details?id=f1&")
