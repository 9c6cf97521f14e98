"""A visitor's age limit: that it lasts, and that no page or feed gets round it."""

import html
import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import age_limits
from ratefive.services.backups import backups, restoring
from ratefive.services.imports import importing
from ratefive.settings import Settings
from tests.support.accounts import make_api_token, script_with, send, sign_in, sign_up
from tests.support.aged_films import AGE, FILMS, GRIM, TMDB, fill
from tests.support.crawling import Page, endpoint_of
from tests.support.data_sets import quietly
from tests.support.pages import film, films_on, rate, words_of

LOVED = dict.fromkeys((2, 5, 7, 10, 12), 5)
SEARCHES = ("sunny", "grim", "grim reel1x", "Ida Marsh", "lighthouse keeper", "funny", "1990")
# They have no films to offer, or show only what the visitor has said.
NOT_WALKED = (
    "members.proxy.",
    "members.tokens.",
    "api.me.",  # needs a token, so it has a test of its own
    "library.",
    "static",
    "admin.",
    "health.",
    "charts.",
    "openapi.",
    "import_reports.",
    "imports.",
)
OWN_RECORDS = ("my_ratings.", "exports.download")


@pytest.fixture(scope="module")
def original(prepared_once, tmp_path_factory):
    return prepared_once("ages", lambda site: fill(site, tmp_path_factory.mktemp("data")))


@pytest.fixture
def app(original, app_on_a_copy):
    return app_on_a_copy(original)


def visitor_of(app, age=None, ratings=LOVED):
    client = app.test_client()
    if ratings:
        rate(client, ratings)
    if age is not None:
        set_age(client, age)
    return client


def set_age(client, age):
    assert Page(client, "/account").form("/age").send(client, age=age).status_code == 303


def age_of(client):
    chosen = re.search(r'<option value="(\d+)" selected>Age', client.get("/account").text)
    return chosen and int(chosen[1])


def key_of(client):
    with client.session_transaction() as session:
        return session["visitor"]


def start_night(client):
    return send(client, "/nights", name="Host").location


def grim_films_in(text, numbers_by_id):
    """By title, by link, and by the id in a feed."""
    linked = re.findall(r'(?:/films/|data-film=")(\d+)', text)
    found = {int(n) for n in re.findall(r"Reel(\d+)x", text)}
    found |= {numbers_by_id[int(each)] for each in linked}
    found |= {int(n) - TMDB for n in re.findall(r'"id": ?(7\d{5})\b', text)}
    return found.intersection(GRIM)


def walk(client):
    """The unsuitable films in each kind of page, feed and API call that the visitor can reach."""
    numbers_by_id = {film(client, n): n for n in FILMS}
    sunny = film(client, 15)
    for n in (1, 3, 4, 15):
        send(client, f"/films/{film(client, n)}/mark", kind=Kind.WATCHLIST)
    send(client, "/export/lists/renew")
    lists = re.search(r"/lists/[\w-]{20,}", client.get("/export").text)[0]
    night = start_night(client)
    searching = ("/search", "/search/suggestions", "/api/v1/films", "/explore")
    waiting = [
        *("/", "/picks?from_watchlist=1", "/picks?suits_age=17", night, f"{night}/version"),
        *("/profile", f"{lists}/weekly.atom"),
        *(f"/films/{sunny}", f"/api/v1/films/{sunny}/similar"),
        *(f"/explore?film={film(client, 1)}", f"/search?q=reel&looked_up={film(client, 1)}"),
        *(f"{path}?q={text}" for path in searching for text in SEARCHES),
        *(f"{lists}/{a}/{b}.json" for a in ("watchlist", "picks") for b in ("tmdb", "imdb")),
    ]
    given, read, found = set(waiting), set(), {}
    for address in waiting:
        endpoint = endpoint_of(client, address, "GET")
        kind = (endpoint, *dict(parse_qsl(urlsplit(address).query)))
        kind = address if address in given or "shelf" in endpoint else kind
        if kind not in read and not endpoint.startswith(NOT_WALKED):
            read.add(kind)
            response = client.get(address)
            assert response.status_code in (200, 303), address
            waiting += map(html.unescape, re.findall(r'<a [^>]*href="(/[^"#]*)', response.text))
            shown = "" if endpoint.startswith(OWN_RECORDS) else response.text
            found.setdefault(endpoint, set()).update(grim_films_in(shown, numbers_by_id))
    ratings = [{"movielens_id": n, "stars": stars} for n, stars in LOVED.items()]
    bodies = {"picks": {"ratings": ratings}, "group-picks": {"people": [{"ratings": ratings}]}}
    for name, body in bodies.items():
        response = client.post(f"/api/v1/{name}", json=body | {"count": 30})
        assert response.json["picks"]
        found[name] = grim_films_in(response.text, numbers_by_id)
    return found


def test_no_page_feed_or_api_call_offers_an_unsuitable_film(app):
    """An adult goes first and last, so that whatever is cached has every chance to leak."""
    to_an_adult = walk(visitor_of(app))
    to_a_child = walk(visitor_of(app, AGE))

    assert {endpoint: films for endpoint, films in to_a_child.items() if films} == {}
    pages = {rule.endpoint for rule in app.url_map.iter_rules() if "GET" in rule.methods}
    assert {each for each in pages - to_a_child.keys() if not each.startswith(NOT_WALKED)} == set()
    assert {endpoint for endpoint, films in to_an_adult.items() if films} >= {
        *("rate.page", "picks.page", "nights.page", "films.page", "picks", "group-picks"),
        *("explore.map_page", "explore.shelves_page", "explore.shelf_page", "explore.data_page"),
        *("feeds.by_tmdb_id", "feeds.by_imdb_id", "api.search_films", "api.similar_films"),
        "feeds.each_week",
        *("films.search", "films.suggestions", "people.person"),
    }
    assert walk(visitor_of(app)) == to_an_adult


@pytest.mark.parametrize("age", [None, AGE])
def test_an_api_token_carries_the_age(app, quick_hashes, age):
    member = sign_up(visitor_of(app, age), "Kit")
    script = script_with(app, make_api_token(member))
    for address in ("/api/v1/me/picks?count=30&suits_age=17", "/api/v1/films?q=Ida Marsh"):
        titles = script.get(address).text
        assert ("Sunny" in titles, "Grim" in titles) == (True, age is None)


def test_what_was_rated_before_stays_in_my_ratings_alone(app):
    child = visitor_of(app, AGE, ratings=LOVED | {1: 5, 3: 5, 4: 0.5, 6: 5, 8: 5})
    assert film(child, 1) in films_on(child.get("/ratings"), "row")
    assert {endpoint: films for endpoint, films in walk(child).items() if films} == {}


def test_unsuitable_films_count_towards_a_childs_taste(app):
    child = visitor_of(app, AGE, ratings=dict.fromkeys(GRIM[:5], 0.5))
    page = child.get("/explore/taste")
    assert "From 5 of your ratings" in words_of(page)
    assert "Grim" not in page.text
    assert "count as 8 and up" in words_of(child.get("/account"))


def test_a_short_list_names_the_age_before_any_other_cause(app):
    page = visitor_of(app, AGE).get("/picks?year_from=2050")
    assert "No film fits Only films known to suit age 8" in words_of(page)


def test_a_child_still_gets_full_lists(app):
    child = visitor_of(app, AGE)
    assert len(films_on(child.get("/"), "card")) == 12
    assert len(films_on(child.get("/picks"), "pick")) == 5
    assert len(child.get("/api/v1/films?q=Ida Marsh&count=10").json["films"]) == 10
    assert "Only films known to suit age 8 are shown" in words_of(child.get("/picks"))


@pytest.mark.parametrize(("number", "why"), [(1, "for ages 9 and up"), (4, "We don’t know")])
def test_an_unsuitable_films_page_says_so_in_place_of_its_content(app, number, why):
    child = visitor_of(app, AGE, ratings=None)
    words = words_of(child.get(f"/films/{film(child, number)}"))
    assert why in words
    assert "a guide and not a lock" in words
    assert "lighthouse" not in words
    assert "lighthouse" in words_of(child.get(f"/films/{film(child, 2)}"))


def test_the_age_of_the_youngest_holds_at_a_night_and_is_not_shown(app):
    host, teenager = visitor_of(app), visitor_of(app, 17)
    child = visitor_of(app, ratings=None)
    night, grim = start_night(host), {film(host, n) for n in GRIM}
    send(teenager, f"{night}/join", name="Tam")
    send(child, f"{night}/join", name="Kit")
    send(host, f"{night}/steer", suits_age=17)
    before = host.get(f"{night}/version").json
    assert grim.intersection(films_on(host.get(night), "pick"))

    set_age(child, AGE)
    shown = films_on(host.get(night), "pick")
    assert len(shown) == 5
    assert grim.isdisjoint(shown)
    assert shown == films_on(teenager.get(night), "pick") == films_on(child.get(night), "pick")
    assert host.get(f"{night}/version").json != before
    assert "suit age 8" not in words_of(host.get(night))

    send(child, f"{night}/leave")
    assert grim.intersection(films_on(host.get(night), "pick"))


def test_the_age_outlasts_starting_over_and_signing_up_until_it_is_lifted(app, quick_hashes):
    child = visitor_of(app, 0)
    assert send(child, "/ratings/start-over").status_code == 303
    sign_up(child, "Kit")
    assert age_of(sign_in(app.test_client(), "Kit")) == 0
    set_age(child, "")
    assert age_of(child) is None


@pytest.mark.parametrize(("own", "guests"), [(6, 12), (12, 6), (None, 6), (6, None)])
def test_the_age_that_is_stricter_wins_at_sign_in(app, quick_hashes, own, guests):
    sign_up(visitor_of(app, own, ratings=None), "Kit")
    assert age_of(sign_in(visitor_of(app, guests, ratings={2: 4}), "Kit")) == 6


@pytest.mark.parametrize(("own", "kept"), [(None, AGE), (12, AGE), (5, 5)])
def test_the_age_travels_in_an_export_and_never_loosens_one(app, own, kept):
    site, exported = app.extensions["site"], visitor_of(app, AGE).get("/export/everything").data
    age_limits.save(site, "elsewhere", own)
    imported = importing.import_file(site, "elsewhere", exported, "mine.json", {})
    importing.undo(site, "elsewhere", imported.record.id)
    assert age_limits.stored(site, "elsewhere") == kept


def test_an_age_is_backed_up_and_moved(app, site_at, postgres, tmp_path):
    site, restored = app.extensions["site"], tmp_path / "restored"
    age_limits.save(site, "kit", AGE)
    restoring.restore(Settings(home=restored), backups.back_up(site, tmp_path / "site.zip"))
    restoring.move(site_at(restored), url := postgres.new_database(), quietly)
    assert age_limits.stored(site_at(restored, database_url=url), "kit") == AGE


def test_a_wrong_age_is_refused_and_changes_nothing(app):
    site, child = app.extensions["site"], visitor_of(app, AGE)
    exported = child.get("/export/everything").json
    for wrong in (18, -1, "eight", 7.5, True):
        assert send(child, "/account/age", age=wrong).status_code in (400, 422)
        data = json.dumps(exported | {"age_limit": wrong}).encode()
        with pytest.raises(BadInputError, match="age limit in mine"):
            importing.import_file(site, key_of(child), data, "mine.json", {})
    assert age_of(child) == AGE


def test_it_is_offered_only_where_ages_are_known(app, client):
    assert "/account#age" in app.test_client().get("/").text
    assert "/account#age" not in client.get("/").text
    assert "For a child" not in client.get("/account").text


def test_pages_cope_when_no_film_suits(town_client):
    rate(town_client, LOVED)
    assert send(town_client, "/account/age", age=AGE).status_code == 303
    explore = (f"/explore{page}" for page in ("", "/shelves", "/shelves/1", "/taste", "/data"))
    for address in ("/", "/picks", "/search?q=reel", *explore):
        response = town_client.get(address)
        assert response.status_code == 200, address
        assert "Change the age" in response.text
