"""A film that only a library knows exists for those whose library holds it, and for nobody else."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from ratefive.domain.entries import Kind
from ratefive.domain.errors import NotFoundError
from ratefive.domain.films import Facts
from ratefive.domain.personal import PersonalRow
from ratefive.services.catalogue import films
from ratefive.services.connections import library
from ratefive.services.datasets import replacing
from ratefive.services.imports import importing, rematching
from ratefive.services.matching.matcher import match
from ratefive.services.recommending.picks import picks
from ratefive.services.site import RequestSite
from ratefive.services.training import snapshots
from ratefive.services.training.trainer import publish_facts
from ratefive.store import films as stored_films
from ratefive.store import site_values
from ratefive.store.site_values import Name
from ratefive.store.tables import connections
from ratefive.web.import_reports import Section
from tests.support.accounts import is_member, make_api_token, rated, send
from tests.support.crawling import endpoint_of
from tests.support.data_sets import plain_films, quietly, two_camps, write_data_set
from tests.support.libraries import IMDB, PRIVATE, TMDB, TRACES, YEAR, member_with, put, stock
from tests.support.pages import films_on, press_undo, rate, words_of

LOVED = dict.fromkeys((2, 5, 7, 10, 12), 5)
SECRET, UNKNOWN = PRIVATE[0], 999
# A page repeats what was typed, so none of these is a trace itself.
SEARCHES = (
    *("sunny", "sunny quix", "sunny quixal take101x", "take101x", "Ida Marsh", "una vantris"),
    *("lighthouse keeper", "zorblys map", "funny", "2070s"),
)
NOT_WALKED = ("static", "admin.", "health.", "charts.", "openapi.", "members.connections.")
ROWS = f"Title,Year,Rating\nTake101x,,4\nSunny Quixal Take102x,{YEAR},4\nSunny Reel15x,1995,4\n"
TYPED_ROW = rf"Quixal Take102x[^<]{{0,80}}?{YEAR}"  # which their report and export repeat


def traces_in(text):
    """Secrets are long random words, which may hold any digits."""
    text = re.sub(r"[\w.-]{16,}|<svg.*?</svg>", "", text, flags=re.DOTALL).lower()
    linked = map(int, re.findall(r'(?:/films/|data-film="|"id": ?)(\d+)', text))
    words = re.findall(rf"\b({'|'.join(TRACES)})(?:\d\d)?\b(?!\.\d)", re.sub(r"\d\.\d+", "", text))
    return {*words, *(each for each in linked if each in PRIVATE)}


def pages_of(app):
    return [rule for rule in app.url_map.iter_rules() if "GET" in rule.methods]


def walk(client, key):
    """The traces in each kind of page, feed and API call that the visitor can reach."""
    site = client.application.extensions["site"]
    rate(client, LOVED)
    for film_id in (15, SECRET):
        send(client, f"/films/{film_id}/mark", kind=Kind.WATCHLIST)
    send(client, "/export/lists/renew")
    lists = re.search(r"/lists/[\w-]{20,}", client.get("/export").text)[0]
    night = send(client, "/nights", name="Host").location
    viewed = library.as_seen_by(site, key)
    record = importing.import_file(viewed, key, ROWS.encode(), "mine.csv", {}).record
    rematching.match_again(site, quietly)
    searching = ("/search", "/search/suggestions", "/api/v1/films", "/explore")
    waiting = [
        *(rule.rule for rule in pages_of(client.application) if not rule.arguments),
        *(f"/?showing={SECRET}", f"/picks?showing={SECRET}", "/picks?from_watchlist=1"),
        *("/picks?year_from=2000", "/picks?max_runtime=80", "/picks?genres=none"),
        *("/picks?language=none", night, f"{night}/version"),
        *("/films/15", "/films/15?more=shorter", "/api/v1/films/15/similar?count=100"),
        *(f"/explore?film={SECRET}", f"/search?q=reel&looked_up={SECRET}", "/people/Ida Marsh"),
        *(f"/films/{SECRET}{page}" for page in ("", "/poster", "/play/jellyfin")),
        *(f"/api/v1/films/{SECRET}/similar", "/people/Ida Marsh?page=2"),
        *(f"/imports/{record.id}?show={each}" for each in Section),
        *(f"{path}?q={text}" for path in searching for text in SEARCHES),
        *(f"{lists}/{a}/{b}.json" for a in ("watchlist", "picks") for b in ("tmdb", "imdb")),
    ]
    if is_member(client):  # so that the API's calls for one's own ratings answer too
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {make_api_token(client)}"
    given, read, found = set(waiting), set(), {}
    for address in waiting:
        endpoint = endpoint_of(client, address, "GET")
        kind = (endpoint, *dict(parse_qsl(urlsplit(address).query)))
        kind = address if address in given or re.search("shelf|choose", endpoint) else kind
        if kind not in read and not endpoint.startswith(NOT_WALKED):
            read.add(kind)
            response = client.get(address)
            assert response.status_code < 500, address
            text = response.get_data().decode(errors="ignore")
            waiting += map(html.unescape, re.findall(r'<a [^>]*href="(/[^"#]*)', text))
            waiting += re.findall(r'http://localhost(/lists/[^"<\s]*)', text)
            found.setdefault(endpoint, set()).update(traces_in(re.sub(TYPED_ROW, "", text)))
    ratings = [{"movielens_id": n, "stars": stars} for n, stars in LOVED.items()]
    bodies = {"picks": {"ratings": ratings}, "group-picks": {"people": [{"ratings": ratings}]}}
    for name, body in bodies.items():
        found[name] = traces_in(client.post(f"/api/v1/{name}", json=body | {"count": 100}).text)
    return found


def guest_of(app):
    client = app.test_client()
    client.get("/")
    with client.session_transaction() as session:
        client.key = session["visitor"]
    return client


@pytest.mark.slow
def test_no_page_feed_or_api_call_has_a_trace_of_one(app, attic, ann):
    """Ann goes first, so that whatever is cached has every chance to leak."""
    to_ann = walk(ann, ann.key)
    pages = {rule.endpoint for rule in pages_of(app)}
    for other in (guest_of(app), member_with(app, "Bob", attic, range(1, 60))):
        found = walk(other, other.key)
        assert {endpoint: traces for endpoint, traces in found.items() if traces} == {}
        assert {each for each in pages - found.keys() if not each.startswith(NOT_WALKED)} == set()
    assert {endpoint for endpoint, traces in to_ann.items() if traces} >= {
        *("picks.page", "nights.page", "films.page", "picks", "group-picks", "people.person"),
        *("feeds.by_tmdb_id", "feeds.by_imdb_id", "api.search_films", "api.similar_films"),
        *("films.search", "films.suggestions", "import_reports.report", "import_reports.choose"),
    }


def test_asking_for_one_gets_the_answer_for_an_unknown_film(app, ann):
    def answers(client, n):
        asked = [
            *(client.get(f"/films/{n}{page}") for page in ("", "/poster", "/play/jellyfin")),
            client.get(f"/api/v1/films/{n}/similar"),
            *(send(client, f"/films/{n}/{a}", stars=4, kind="seen") for a in ("rate", "mark")),
            send(client, f"/films/{n}/remove"),
            *(
                client.post("/api/v1/picks", json={"ratings": [{"stars": 4, **named}]})
                for named in ({"film_id": n}, {"imdb_id": IMDB + n}, {"tmdb_id": TMDB + n})
            ),
        ]
        return [(each.status_code, words_of(each).replace(str(n), "N")) for each in asked]

    assert ann.post("/api/v1/picks", json={"ratings": [{"film_id": SECRET, "stars": 4}]}).json[
        "picks"
    ]
    guest = guest_of(app)
    assert answers(guest, SECRET) == answers(guest, UNKNOWN)
    assert {status for status, _ in answers(guest, SECRET)} == {404, 422}


def test_names_that_only_it_has_are_unknown(app, ann):
    for address in ("/people/Una Vantrisk", "/picks?genres=Homemovie", "/picks?language=Klingon"):
        assert ann.get(address).status_code == 200
        assert app.test_client().get(address).status_code in (404, 422)
    for text in ("Una Vantrisk", "vantrisk", "zorbly", "klingon", "homemovie", "quixel", YEAR):
        assert ann.get(f"/api/v1/films?q={text}").json["films"]
        assert app.test_client().get(f"/api/v1/films?q={text}").json["films"] == []


def test_a_file_matches_it_only_for_those_who_may_see_it(site, ann):
    title = f"Sunny Quixel Take{SECRET}x"
    rows = [
        PersonalRow(1, title, Kind.SEEN, year=YEAR),
        PersonalRow(2, "", Kind.SEEN, imdb_id=f"tt{IMDB + SECRET}"),
        PersonalRow(3, f"{title}: The Movie", Kind.SEEN, year=YEAR),
        PersonalRow(4, title.replace("e", "a", 1), Kind.SEEN, year=YEAR),
        PersonalRow(5, f"Quixel Take{SECRET}x Sunny", Kind.SEEN, year=YEAR),
    ]
    for row in rows:
        [hers], [theirs] = (match(library.as_seen_by(site, key), [row]) for key in (ann.key, "bob"))
        assert SECRET in (hers.film_id, *hers.candidates)
        assert (theirs.film_id, theirs.candidates) == (None, ())


def sees(site, *keys):
    return set(films.films_by_id(library.as_seen_by(site, *keys), PRIVATE))


def test_who_sees_what(app, site, attic, ann):
    bob, kit = member_with(app, "Bob", attic, PRIVATE[:3]), member_with(app, "Kit", attic, [])
    unlinked = member_with(app, "Una")
    assert sees(site) == sees(site, unlinked.key) == sees(site, ann.key, "a guest") == set()
    assert sees(site, ann.key, bob.key) == set(PRIVATE[:3])

    put(site, Name.GUESTS_LIBRARY, bob.link_id)
    assert sees(site) == sees(site, unlinked.key) == set(PRIVATE[:3])
    assert sees(site, kit.key) == set()  # her own account sees nothing, and that holds
    assert sees(site, ann.key) == set(PRIVATE)

    with site.database.writing() as connection:
        connection.execute(connections.delete().filter_by(id=bob.link_id))
    assert sees(site) == sees(site, bob.key) == set()


def test_a_request_sees_none_until_it_is_told_who_is_looking(site, ann):
    put(site, Name.GUESTS_LIBRARY, ann.link_id)
    request = RequestSite.of(site)
    with pytest.raises(NotFoundError):
        films.film(request, SECRET)
    assert films.film(library.as_seen_by(request), SECRET) == films.film(site, SECRET)
    request.database.end()


def test_one_that_has_left_every_library_is_offered_to_nobody(site, attic, ann):
    stock(site, ann.link_id, attic, [SECRET])
    for viewed in (site, library.as_seen_by(site, ann.key)):
        offered = {each.film.id for each in picks(viewed, {}, 200)}
        assert offered.intersection(PRIVATE) == {SECRET}


def test_their_own_records_keep_its_title_and_nothing_else(site, attic, ann):
    rate(ann, LOVED)
    send(ann, f"/films/{SECRET}/rate", stars=5)
    send(ann, f"/films/{SECRET + 1}/mark", kind=Kind.WATCHLIST)
    stock(site, ann.link_id, attic, range(1, 31))

    page = ann.get("/ratings")
    assert f"Take{SECRET}x" in words_of(page)
    assert "5 stars. No longer in your library." in words_of(page)
    assert "Ida Marsh" not in re.search(rf'film="{SECRET}".*?</li>', page.text, re.DOTALL)[0]
    assert f"Take{SECRET}x" in ann.get("/export/everything").text
    for address in ("/", "/picks", "/picks?from_watchlist=1", "/explore", "/explore/taste"):
        response = ann.get(address)
        assert (response.status_code, traces_in(response.text)) == (200, set()), address

    send(ann, f"/films/{SECRET}/remove")
    removed = ann.get("/ratings")
    assert SECRET not in films_on(removed, "row")
    press_undo(ann, removed)
    assert SECRET in rated(ann)


def test_once_it_is_public_none_of_the_servers_facts_show(app, site, ann):
    assert "zorbly" in ann.get(f"/films/{SECRET}").text
    with site.database.writing() as connection:
        stored_films.add_to_catalogue(connection, [SECRET])
        site_values.count_up(connection, Name.CATALOGUE_REVISION)
    assert films.film(library.as_seen_by(site), SECRET).facts == Facts()
    guest = app.test_client()
    assert "zorbly" not in guest.get(f"/films/{SECRET}").text
    assert guest.get("/api/v1/films?q=zorbly").json["films"] == []
    assert guest.get("/people/Una Vantrisk").status_code == 404
    assert SECRET not in {each.film.id for each in picks(site, {}, 200)}

    publish_facts(site, snapshots.in_service(site), quietly)
    assert guest.get("/api/v1/films?q=zorbly").json["films"] == []
    assert SECRET in {each.film.id for each in picks(library.as_seen_by(site), {}, 200)}


@pytest.mark.slow
def test_a_data_set_that_lists_it_replaces_the_servers_words(app, site, ann, tmp_path):
    links = [(1, IMDB + SECRET, TMDB + SECRET)]
    folder = write_data_set(tmp_path / "next", plain_films(30), two_camps(), links)
    replacing.load_and_train(site, folder, quietly)
    guest = app.test_client()
    page = guest.get(f"/films/{SECRET}")
    assert "Ages 6 and up" not in page.text
    assert traces_in(words_of(page)) == set()
    assert guest.get("/api/v1/films?q=zorbly").json["films"] == []
    assert SECRET in {each.film.id for each in picks(library.as_seen_by(site), {}, 200)}
