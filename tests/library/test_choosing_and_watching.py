"""Choosing by the library, and a film's Play link, Request link and poster."""

import html
import re

import pytest
from sqlalchemy import event

from ratefive.domain.entries import Kind
from ratefive.services.connections import posters
from ratefive.store.site_values import Name
from ratefive.store.tables import viewings
from tests.support.accounts import send
from tests.support.libraries import PRIVATE, link, member_with, put
from tests.support.pages import films_on, follow, rate, words_of
from tests.support.plex import Plex
from tests.support.stand_ins import PNG

LOVED = dict.fromkeys((2, 5, 7, 10, 12), 5)
HERS = {*range(1, 31), *PRIVATE}
PAGES = ("/picks?", "/search?q=sunny&", "/explore/shelves?", "/explore/shelves/1?")


def shown(response):
    """Apart from the rows of similar titles beside the picks."""
    return set(map(int, re.findall(r'data-film="(\d+)"', response.text.partition("<aside")[0])))


def link_in(response, part):
    found = re.search(rf'(?:href|src)="([^"]*{part}[^"]*)"', response.text)
    return found and html.unescape(found[1])


def noted(site):
    with site.database.reading() as connection:
        return [row.movie_id for row in connection.execute(viewings.select())]


@pytest.mark.parametrize("page", PAGES)
def test_a_list_keeps_to_the_library_or_to_the_rest(app, attic, page):
    hers = {*range(1, 101, 2), *PRIVATE}
    ann = member_with(app, "Ann", attic, hers)
    rate(ann, LOVED)
    inside, outside = (shown(ann.get(f"{page}in_library={value}")) for value in (1, 0))
    assert inside
    assert inside <= hers
    assert outside
    assert outside.isdisjoint(hers)
    assert "In our library" in words_of(ann.get(page))


def test_links_to_the_picks_remember_the_last_choice(ann):
    follow(ann, ann.get("/picks"), "In our library")
    assert rate(ann, LOVED).location == "/picks?in_library=1"
    bare = ann.get("/picks")
    assert 'aria-current="true">Everything' in bare.text
    remembered = follow(ann, bare, "Picks")
    assert set(films_on(remembered, "pick")) <= HERS
    assert "These are this week’s five" in words_of(remembered)
    assert follow(ann, follow(ann, remembered, "Everything"), "Picks").request.args == {}


def test_the_choice_is_forgotten_with_the_library_or_the_person(app, attic, ann):
    bob = member_with(app, "Bob", attic, HERS)
    for each in (ann, bob):
        each.get("/picks?in_library=1")
    send(ann, "/account/connections/jellyfin/unlink")
    noted = follow(ann, ann.get("/"), "Picks")
    assert "You have no library here" in noted.text
    assert link_in(noted, "/picks") == "/picks"
    send(bob, "/sign-out")
    assert link_in(bob.get("/"), "/picks") == "/picks"


def test_search_marks_the_films_that_they_have(app, attic):
    ann = member_with(app, "Ann", attic, range(1, 101, 2))
    rows = ann.get("/search?q=sunny").text.split('<li class="row" data-film="')[1:]
    marks = {(int(row.partition('"')[0]) % 2, "In our library" in row) for row in rows}
    assert marks == {(1, True), (0, False)}


def test_the_choice_follows_to_a_shelf(ann):
    page = follow(ann, ann.get("/explore/shelves"), "In our library")
    assert shown(ann.get(link_in(page, r"/shelves/\d"))) <= HERS


def test_without_a_library_there_is_no_control_and_no_sign_of_a_server(app, site, attic):
    def to_a_guest():
        guest = app.test_client()
        assert not any("our library" in guest.get(page).text for page in PAGES)
        assert not re.search("Play|Request|/poster", guest.get("/films/2").text)
        pages = [guest.get(f"{page}in_library={n}") for n in (0, 1) for page in PAGES]
        assert {each.status_code for each in pages} == {200}
        assert list(map(shown, pages)) == [shown(guest.get(page)) for page in PAGES] * 2
        assert all(link_in(each, "/account/connections") for each in pages)
        refusal = guest.post("/api/v1/picks", json={"ratings": [], "in_library": True})
        assert refusal.status_code == 422
        assert all("You have no library here" in each.text for each in [*pages, refusal])
        return [words_of(each) for each in [*pages, refusal]]

    before = to_a_guest()
    member_with(app, "Ann", attic, HERS)
    put(site, Name.SEERR_ADDRESS, "http://seerr.invalid")
    assert to_a_guest() == before


def test_films_with_only_a_servers_facts_are_picked_by_taste(app, attic):
    ann, bob = (member_with(app, name, attic, PRIVATE) for name in ("Ann", "Bob"))
    rate(ann, LOVED)
    rate(bob, dict.fromkeys((80, 82, 85, 87, 90), 5))
    hers, his = (films_on(each.get("/picks?in_library=1"), "pick") for each in (ann, bob))
    assert len(hers) == len(his) == 5
    assert set(hers[:3]) <= set(PRIVATE[:6])
    assert set(his[:3]) <= set(PRIVATE[6:])
    assert "From your media server" in words_of(ann.get(f"/films/{hers[0]}"))


@pytest.mark.parametrize(
    ("loved", "liked"), [(PRIVATE[:3], range(1, 51)), (PRIVATE[-3:], range(51, 101))]
)
def test_a_rated_library_film_steers_picks(app, attic, loved, liked):
    ann = member_with(app, "Ann", attic, PRIVATE)
    for film_id in loved:
        send(ann, f"/films/{film_id}/rate", stars=5)
    assert set(films_on(ann.get("/picks?in_library=0"), "pick")) <= set(liked)


def test_play_leads_to_the_server_and_is_noted(site, attic, ann):
    response = ann.get(link_in(ann.get("/films/101"), "/play/"))
    assert response.status_code == 303
    assert response.location.startswith(f"{attic.url}/web/#/details?id={attic.item_id(101)}&")
    assert noted(site) == [101]
    assert attic.requests == []
    assert link_in(ann.get("/picks?in_library=1"), "/play/")


def test_each_server_that_has_a_film_gets_a_link(site, ann):
    with Plex().running() as plex:
        link(site, ann.key, plex, [2, 60])
    both = ann.get("/films/2")
    assert "Play on Jellyfin" in words_of(both)
    assert plex.server_id in follow(ann, both, "Play on Plex").location
    assert "Play on" not in words_of(ann.get("/films/60"))
    assert link_in(ann.get("/films/60"), "/play/plex")


def test_neither_a_prefetch_nor_another_sites_link_is_noted(app, site, attic, ann):
    address, bob = link_in(ann.get("/films/2"), "/play/"), member_with(app, "Bob", attic, [2])
    assert ann.get(address, headers={"Sec-Purpose": "prefetch;prerender"}).status_code == 403
    for response in (ann.head(address), bob.get(address), ann.get("/films/2/play/jellyfin?tap=é")):
        assert response.status_code == 303
    assert noted(site) == []
    assert ann.get("/films/60/play/jellyfin").status_code == 404


def test_a_film_that_the_library_lacks_can_be_requested_once_a_seerr_is_named(site, ann):
    assert not link_in(ann.get("/films/60"), "seerr")
    put(site, Name.SEERR_ADDRESS, "http://seerr.invalid/ask/")
    assert link_in(ann.get("/films/60"), "seerr") == "http://seerr.invalid/ask/movie/700060"
    assert not link_in(ann.get("/films/2"), "seerr")


def test_a_poster_comes_through_us_with_the_viewers_own_token(app, attic, ann):
    bob = member_with(app, "Bob", attic, [2])
    for client, (token, _) in zip((ann, bob), attic.tokens.items(), strict=True):
        page = client.get("/films/2")
        assert token not in page.text
        assert attic.url not in page.text
        response = client.get(link_in(page, "/films/2/poster"))
        assert (response.data, response.mimetype) == (PNG, "image/png")
        assert response.cache_control.private
        assert response.cache_control.max_age
        assert not response.vary
        assert token in attic.requests[-1].headers["Authorization"]
    assert ann.get("/films/2/poster").cache_control.no_store
    assert app.test_client().get(link_in(page, "/films/2/poster")).status_code == 404
    assert "/poster" not in app.test_client().get("/films/2").text


def test_a_server_that_is_down_gives_no_poster_until_it_is_back(attic, ann):
    attic.is_down = True
    response = ann.get(address := link_in(ann.get("/films/2"), "/films/2/poster"))
    assert (response.status_code, response.cache_control.no_store) == (204, True)
    attic.is_down = False
    assert ann.get(address).data == PNG


def test_a_slow_server_is_left_alone_for_a_while(attic, ann, monkeypatch):
    monkeypatch.setattr(posters, "LONGEST_WAIT", 0.01)
    attic.delay = 60
    assert {ann.get(f"/films/{n}/poster").status_code for n in range(1, 6)} == {204}
    assert len(attic.requests) <= 1


def test_no_transaction_waits_for_a_poster(site, attic, ann):
    open_meanwhile = []
    attic.interfere = lambda _: open_meanwhile.append(site.database.engine.pool.checkedout())
    assert ann.get("/films/2/poster").data == PNG
    assert open_meanwhile == [0]


def test_watched_favourites_without_stars_are_the_first_cards(app, site, attic):
    ann = member_with(app, "Ann", attic, HERS, favourites={3, 4, 9, 101})
    for film_id in (3, 4, 8, 101):
        send(ann, f"/films/{film_id}/mark", kind=Kind.SEEN)
    rate(ann, {4: 5})
    page = ann.get("/")
    cards = films_on(page, "card")
    assert (cards[:2], len(set(cards))) == ([3, 101], 12)
    assert words_of(page).count("One of your favourites") == 2

    rate(ann, {3: 4})
    after = films_on(ann.get(f"/?showing={'-'.join(map(str, cards))}"), "card")
    assert after[0] not in cards
    assert after[1:] == cards[1:]

    put(site, Name.GUESTS_LIBRARY, ann.link_id)
    guest = app.test_client()
    send(guest, "/films/101/mark", kind=Kind.SEEN)
    assert 101 not in films_on(guest.get("/"), "card")


def test_a_library_is_read_once_and_then_costs_one_query(site, ann):
    ann.get("/picks?in_library=1")
    queries = []
    event.listen(site.database.engine, "before_cursor_execute", lambda *it: queries.append(it[2]))
    ann.get("/picks?in_library=1")
    assert not any("library_items" in each for each in queries)
    assert sum("FROM connections" in each for each in queries) == 1
