from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest
from plexapi.server import PlexServer

from ratefive.domain.connections import ServiceError
from ratefive.outside import plex_films
from ratefive.outside.media_servers import ExpiredError, play_link
from tests.support.stand_ins import RATED_AT, Movie, many_movies


def film_with(attributes):
    return plex_films.film(fromstring(f"<Video {attributes}/>"), "1")


@pytest.mark.parametrize("name", ["owner", "friend", "child"])
def test_the_server_gets_its_own_token_and_never_the_accounts(plex, client_of, link, name):
    plex.films.append(Movie(1))
    plex.managed.add("child")
    account = link(plex, plex.add_user(name))
    assert (account.name, len(list(client_of(plex).films(account)))) == (name, 1)
    assert account.token not in plex.tv.tokens
    assert {each.headers["X-Plex-Token"] for each in plex.requests} == {None, account.token}


def test_every_request_names_the_connection(plex, client_of, link):
    list(client_of(plex).films(link(plex, plex.add_user("ann"))))
    assert {
        (each.headers["X-Plex-Client-Identifier"], each.headers["X-Plex-Product"])
        for each in plex.requests + plex.tv.requests
    } == {("device-1", "Rate Five")}


def test_a_sync_does_not_need_plex_tv(plex, films_on):
    plex.films.append(Movie(1))
    assert len(films_on(plex)) == 1
    assert plex.tv.requests == []


def test_an_account_with_which_nothing_is_shared_is_refused(plex, link):
    plex.strangers.add("eve")
    with pytest.raises(ExpiredError, match="ask its owner to share"):
        link(plex, plex.add_user("eve"))


def test_only_the_owner_may_link_to_a_server_that_takes_everyone_for_them(plex, link):
    owner, plex.trusts_our_network = plex.add_user("owner"), True
    assert link(plex, owner).name == "owner"
    with pytest.raises(ExpiredError, match="allowed without auth"):
        link(plex, plex.add_user("ann"))


def test_a_server_that_later_takes_everyone_for_its_owner_gives_only_them_films(
    plex, link, client_of
):
    plex.films += many_movies(2)
    owner, ann = (link(plex, plex.add_user(name)) for name in ("owner", "ann"))
    plex.trusts_our_network = True
    assert len(list(client_of(plex).films(owner))) == 2
    with pytest.raises(ServiceError, match="allowed without auth"):
        list(client_of(plex).films(ann))


def test_stars_come_with_their_date_and_are_no_viewing(plex, films_on):
    plex.films += many_movies(3)
    films = films_on(plex, stars={1: 3.5, 2: 0.5})
    assert [(film.stars, film.rated_at, film.is_watched) for film in films] == [
        (3.5, RATED_AT, False),
        (0.5, RATED_AT, False),
        (None, None, False),
    ]


@pytest.mark.parametrize(
    ("rating", "stars"),
    [
        ("10.0", 5),
        ("7.3", 3.5),
        ("0.2", 0.5),
        ("0", None),
        ("-1", None),
        ("11", None),
        ("nan", None),
    ],
)
def test_a_rating_becomes_half_stars(rating, stars):
    assert film_with(f'userRating="{rating}"').stars == stars


def test_a_film_that_was_only_begun_is_not_watched():
    film = film_with('viewOffset="60000" lastViewedAt="1710019800"')
    assert (film.is_watched, film.watched_at) == (False, None)


def test_libraries_on_old_agents_give_their_ids(plex, films_on):
    plex.films += [Movie(1, library="Old"), Movie(2, library="Older")]
    plex.old_agents = {"Old": "imdb", "Older": "themoviedb"}
    ids = [(film.imdb_id, film.tmdb_id) for film in films_on(plex)]
    assert ids == [("tt9000001", None), (None, 700_002)]


@pytest.mark.parametrize(
    ("guid", "ids"),
    [
        ("com.plexapp.agents.xbmcnfo://tt0000042?lang=xn", ("tt0000042", None)),
        ("com.plexapp.agents.hama://tmdb-42?lang=en", (None, 42)),
        ("com.plexapp.agents.thetvdb://42?lang=en", (None, None)),
        ("com.plexapp.agents.none://42?lang=xn", (None, None)),
    ],
)
def test_other_agents_ids_count_only_if_they_are_imdbs_or_tmdbs(guid, ids):
    film = film_with(f'guid="{guid}"')
    assert (film.imdb_id, film.tmdb_id) == ids


def test_a_poster_at_another_address_is_not_fetched():
    assert film_with('thumb="https://example.org/library/poster"').poster is None


def test_plexapis_own_objects_read_the_stand_in_as_we_do(plex, client_of):
    plex.films += many_movies(2)
    account = plex.account_of(plex.add_user("ann", watched={1}, stars={1: 4}))
    server = PlexServer(plex.url, account.token)
    theirs = server.fetchItems("/library/sections/2/all?includeGuids=1")[0]
    ours = next(client_of(plex).films(account))
    assert (ours.title, ours.year, ours.poster) == (theirs.title, theirs.year, theirs.thumb)
    assert (ours.stars * 2, ours.is_watched) == (theirs.userRating, theirs.isPlayed)
    assert ours.watched_at.timestamp() == theirs.lastViewedAt.timestamp()
    assert ours.facts.cast == tuple(role.tag for role in theirs.roles)
    assert f"imdb://{ours.imdb_id}" in [guid.id for guid in theirs.guids]
    assert play_link(plex.server, ours.item_id) == theirs.getWebURL("https://app.plex.tv/desktop")


def test_play_opens_the_servers_own_app_if_browsers_can_reach_it(plex):
    server = replace(plex.server, browser_address="https://example.org/", server_id="7c")
    assert play_link(server, "12") == (
        "https://example.org/web/index.html#!/server/7c/details?key=%2Flibrary%2Fmetadata%2F12"
    )
