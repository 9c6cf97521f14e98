"""What holds for Jellyfin and for Plex alike."""

import logging
import traceback
from dataclasses import replace

import pytest

from ratefive.domain.connections import RevokedError, ServerFilm, ServiceError
from ratefive.domain.films import Facts
from ratefive.outside import listings
from ratefive.outside.media_servers import ExpiredError
from tests.support.stand_ins import (
    PNG,
    SIGN_IN_PAGE,
    WATCHED_AT,
    Movie,
    Reply,
    StandIn,
    many_movies,
)


def is_page(request):
    return request.path.endswith(("/Items", "/all"))


def before_page(stand_in, number, change):
    def interfere(request):
        if is_page(request) and sum(map(is_page, stand_in.requests)) == number:
            return change()
        return None

    stand_in.interfere = interfere


def signs_in_at(stand_in):
    return getattr(stand_in, "tv", stand_in)


def test_a_server_is_identified_without_an_account(media_server, client_of):
    assert client_of(media_server, f"{media_server.url}/").identify() == media_server.server


def test_one_kind_of_server_is_not_taken_for_the_other(jellyfin, plex, client_of):
    for client in (client_of(jellyfin, plex.url), client_of(plex, jellyfin.url)):
        with pytest.raises(ServiceError, match="address may be wrong"):
            client.identify()


def test_a_link_waits_until_its_own_code_is_approved(media_server, client_of):
    server, ann = media_server.server, media_server.add_user("ann")
    mine, other = client_of(media_server), client_of(media_server, device_id="device-2")
    handshake = mine.begin_link(server)
    media_server.approve(other.begin_link(server).code, media_server.add_user("bob"))
    assert mine.finish_link(server, handshake) is None
    media_server.approve(handshake.code, ann)
    account = mine.finish_link(server, handshake)
    assert (account.name, media_server.tokens[account.token]) == ("ann", ann)
    assert handshake.code in handshake.page
    assert handshake.secret not in handshake.page


def test_an_outage_is_told_from_an_expired_code(media_server, client_of):
    client, server = client_of(media_server), media_server.server
    handshake = client.begin_link(server)
    signs_in_at(media_server).is_down = True
    with pytest.raises(ServiceError, match="can't be reached") as failure:
        client.finish_link(server, handshake)
    assert not isinstance(failure.value, ExpiredError)
    signs_in_at(media_server).is_down = False
    media_server.expire_codes()
    with pytest.raises(ExpiredError):
        client.finish_link(server, handshake)


def test_a_film_comes_with_the_servers_facts(media_server, films_on):
    media_server.films.append(
        Movie(
            1,
            "Tide & <Time>",
            2011,
            genres=("Science Fiction", "Family"),
            summary="Two keepers.\n\nOne lamp.",
            minutes=97,
            directors=("Åsa Lind",),
            writers=("Bo Ek",),
            cast=("Cy Ode", "Di Fen"),
            countries=("United States of America", "Sweden"),
            original_title="潮と時",
            certificate="PG-13",
        )
    )
    (film,) = films_on(media_server, watched={1})
    assert replace(film, poster=None) == ServerFilm(
        item_id=media_server.item_id(1),
        title="Tide & <Time>",
        year=2011,
        imdb_id="tt9000001",
        tmdb_id=700_001,
        genres=("Children", "Sci-Fi"),
        facts=Facts(
            summary="Two keepers. One lamp.",
            runtime=97,
            directors=("Åsa Lind",),
            writers=("Bo Ek",),
            cast=("Cy Ode", "Di Fen"),
            countries=("United States", "Sweden"),
            other_titles=("潮と時",),
            min_age=13,
        ),
        poster=None,
        is_watched=True,
        is_favourite=False,
        stars=None,
        watched_at=WATCHED_AT,
        rated_at=None,
    )


def test_a_film_of_which_nothing_is_known_still_comes(media_server, films_on):
    bare = {"imdb_id": None, "tmdb_id": None, "minutes": None, "poster": None, "genres": ()}
    media_server.films.append(Movie(1, "Holiday", None, collection="Summers", **bare))
    (film,) = films_on(media_server)
    assert (film.title, film.facts) == ("Holiday", Facts())
    assert {film.year, film.imdb_id, film.tmdb_id, film.poster, film.watched_at} == {None}
    assert sum(map(is_page, media_server.requests)) == 1
    assert not media_server.asked(media_server.item_id(1))


def test_each_account_has_its_own_films_and_history(media_server, films_on):
    media_server.films += [Movie(1), Movie(2), Movie(3, library="Late")]
    first = films_on(media_server, sees={1, 2}, watched={2})
    second = films_on(media_server, watched={3})
    assert [(film.title, film.is_watched) for film in first] == [
        ("Film 1", False),
        ("Film 2", True),
    ]
    assert [film.is_watched for film in second] == [False, False, True]


def test_a_film_in_two_libraries_comes_once_for_each(media_server, films_on):
    media_server.films += [Movie(1), Movie(2, imdb_id="tt9000001", library="4K")]
    assert [(film.item_id, film.imdb_id) for film in films_on(media_server)] == [
        (media_server.item_id(number), "tt9000001") for number in (1, 2)
    ]


@pytest.mark.parametrize(("count", "cap"), [(0, 5), (5, 5), (6, 5), (9, 2), (300, 1000)])
def test_every_page_is_read(media_server, films_on, count, cap):
    media_server.films, media_server.page_cap = many_movies(count), cap
    assert [film.title for film in films_on(media_server)] == [f.title for f in media_server.films]


def test_a_film_that_is_added_during_a_listing_does_no_harm(media_server, films_on):
    media_server.films, media_server.page_cap = many_movies(5), 3
    before_page(media_server, 2, lambda: media_server.films.append(Movie(6)))
    assert len(films_on(media_server)) == 6


def test_a_listing_that_shifts_but_keeps_its_length_fails(media_server, films_on):
    media_server.films, media_server.page_cap = many_movies(6), 3
    before_page(media_server, 2, lambda: setattr(media_server, "films", many_movies(6, first=2)))
    with pytest.raises(ServiceError, match="changed or broke off"):
        films_on(media_server)


def test_a_listing_that_fails_halfway_is_an_error(media_server, films_on):
    media_server.films, media_server.page_cap = many_movies(6), 3
    before_page(media_server, 2, lambda: Reply(503))
    with pytest.raises(ServiceError, match=r"out of order or still starting \(HTTP 503\)"):
        films_on(media_server)


def test_too_many_films_are_refused_at_the_first_page(media_server, films_on, monkeypatch):
    monkeypatch.setattr(listings, "MOST_FILMS", 5)
    media_server.films, media_server.page_cap = many_movies(6), 2
    with pytest.raises(ServiceError, match="the limit is 5"):
        films_on(media_server)
    assert sum(map(is_page, media_server.requests)) == 1


def test_a_revoked_token_is_told_from_a_proxy_that_refuses_everyone(media_server, client_of):
    ann = media_server.add_user("ann")
    account = media_server.account_of(ann)
    media_server.revoke(ann)
    with pytest.raises(RevokedError):
        list(client_of(media_server).films(account))
    media_server.interfere = lambda request: SIGN_IN_PAGE._replace(status=401)
    with pytest.raises(ServiceError, match="sign-in page") as failure:
        list(client_of(media_server).films(account))
    assert not isinstance(failure.value, RevokedError)


def test_a_poster_is_asked_for_in_a_small_size(media_server, client_of):
    media_server.films.append(Movie(1))
    client, account = client_of(media_server), media_server.account_of(media_server.add_user("ann"))
    (film,) = client.films(account)
    assert client.poster(account, film.item_id, film.poster) == (PNG, "image/png")
    assert {"400", "600"} <= set(media_server.requests[-1].query.values())

    media_server.interfere = lambda request: Reply(200, b"<svg/>", "image/svg+xml")
    with pytest.raises(ServiceError, match="other than a picture"):
        client.poster(account, film.item_id, film.poster)


def test_the_server_is_only_read_and_no_address_holds_a_token(media_server, client_of, link):
    media_server.films += many_movies(2)
    account = link(media_server, media_server.add_user("ann"))
    for film in client_of(media_server).films(account):
        client_of(media_server).poster(account, film.item_id, film.poster)
    writes = {each.path for each in media_server.requests if each.method != "GET"}
    assert writes <= {"/QuickConnect/Initiate", "/Users/AuthenticateWithQuickConnect"}
    assert account.token not in str([each.query for each in media_server.requests])


def test_no_redirect_is_followed(media_server, films_on):
    with StandIn().running() as elsewhere:
        media_server.interfere = lambda request: Reply(307, headers={"Location": elsewhere.url})
        with pytest.raises(ServiceError, match="redirects to another address"):
            films_on(media_server)
    assert elsewhere.requests == []


def echo(request):
    return f"{request.query} {request.headers} {request.body}".encode()


FAULTS = {
    "hangs up": lambda request: Reply(200, b"{", headers={"Content-Length": "9"}),
    "sign-in page": lambda request: SIGN_IN_PAGE,
    "well-formed page": lambda request: Reply(200, b"<html><body/></html>", "text/html"),
    "nothing": lambda request: Reply(200),
    "empty object": lambda request: Reply(200, b"{}", "application/json"),
    "echo": lambda request: Reply(200, echo(request), "text/plain"),
    "echoing error": lambda request: Reply(500, echo(request), "text/plain"),
    "unusual success": lambda request: Reply(299, echo(request), "text/plain"),
}


@pytest.mark.parametrize("fault", ["down", *FAULTS])
def test_a_failure_is_a_plain_error_without_secrets(media_server, client_of, fault, caplog):
    caplog.set_level(logging.INFO)
    client, server = client_of(media_server), media_server.server
    handshake = client.begin_link(server)
    account = media_server.account_of(media_server.add_user("ann"))
    for host in (media_server, signs_in_at(media_server)):
        host.is_down, host.interfere = fault == "down", FAULTS.get(fault)
    for step in (
        client.identify,
        lambda: client.begin_link(server),
        lambda: client.finish_link(server, handshake),
        lambda: list(client.films(account)),
        lambda: client.poster(account, media_server.item_id(1), "1"),
    ):
        with pytest.raises(ServiceError) as failure:
            step()
        assert not isinstance(failure.value, RevokedError | ExpiredError)
        told = "".join(traceback.format_exception(failure.value)) + caplog.text
        assert account.token not in told
        assert handshake.secret not in told
