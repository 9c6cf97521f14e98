import re
from io import BytesIO

from ratefive.services.accounts.admission import Admission, set_admission
from tests.support.forms import post
from tests.support.pages import film, films_on, follow, rate, words_of
from tests.support.personal_files import letterboxd

IMDB_WATCHLIST = (
    b"Position,Const,Created,Modified,Description,Title,Title Type,Year\n"
    b"1,tt0000098,2024-01-01,2024-01-01,,Orbit,Movie,2017\n"
    b"2,tt0000099,2024-01-01,2024-01-01,,Soap,TV Series,2017\n"
)


def new_addresses(client):
    post(client, "/export/lists/renew")
    found = re.findall(
        r'value="(http://localhost/lists/[^/]+/([^"]+))"', client.get("/export").text
    )
    return {ending: address for address, ending in found}


def test_a_download_holds_only_ones_own_ratings(client, camps_app):
    rate(camps_app.test_client(), {2: 5})
    rate(client, {1: 4})
    page = follow(client, client.get("/ratings"), "Export")
    for label in ("Everything", "For Letterboxd"):
        file = follow(client, page, f"Download: {label}")
        assert file.headers["Content-Disposition"].startswith("attachment")
        assert file.headers["Cache-Control"] == "no-store"
        assert ("Amber" in file.text, "Birch" in file.text) == (True, False)


def test_radarr_follows_both_lists_in_both_forms_without_a_cookie(client, camps_app):
    rate(client, {1: 5})
    post(client, f"/films/{film(client, 2)}/mark", kind="watchlist")
    post(client, "/import", file=(BytesIO(IMDB_WATCHLIST), "list.csv"))
    post(client, "/import", file=(BytesIO(letterboxd(("", "No Ids", 2019))), "watchlist.csv"))
    radarr = camps_app.test_client()
    lists = {ending: radarr.get(address) for ending, address in new_addresses(client).items()}

    assert lists["watchlist/tmdb.json"].json == [{"id": 700_002}]
    assert lists["watchlist/imdb.json"].json == [
        {"title": "Birch", "imdb_id": "tt9000002"},
        {"title": "Orbit", "imdb_id": "tt0000098"},
    ]
    picked = [film(client, each["id"] - 700_000) for each in lists["picks/tmdb.json"].json]
    assert picked == films_on(client.get("/picks"), "pick")
    assert len(lists["picks/imdb.json"].json) == 5
    assert not any("Set-Cookie" in each.headers for each in lists.values())


def test_an_address_works_until_its_owner_replaces_it_or_switches_it_off(client, camps_app):
    other = camps_app.test_client()
    first, second = (new_addresses(client)["watchlist/tmdb.json"] for _ in range(2))
    assert "/lists/" not in other.get("/export").text.replace("/export/lists/", "")
    post(other, "/export/lists/switch-off")
    assert [other.get(each).status_code for each in (first, second)] == [404, 200]
    post(client, "/export/lists/switch-off")
    assert other.get(second).status_code == 404


def test_a_list_works_on_a_site_that_is_closed_to_strangers(client, camps_app):
    address = new_addresses(client)["picks/tmdb.json"]
    set_admission(camps_app.extensions["site"], Admission.MEMBERS_ONLY)
    radarr = camps_app.test_client()
    assert radarr.get("/export").status_code == 303
    assert len(radarr.get(address).json) == 5


def test_only_a_second_address_is_said_to_replace_one(client):
    for is_second in (False, True):
        post(client, "/export/lists/renew")
        assert ("the old one no longer works" in client.get("/export").text) is is_second


def test_the_page_names_the_films_that_a_list_leaves_out(client):
    post(client, "/import", file=(BytesIO(IMDB_WATCHLIST), "list.csv"))
    post(client, "/import", file=(BytesIO(letterboxd(("", "No Ids", 2019))), "watchlist.csv"))
    new_addresses(client)
    left_out = re.findall(r"no (\w+) id: ([^.]+)", words_of(client.get("/export")))
    assert [(kind, set(titles.split(", "))) for kind, titles in left_out] == [
        ("TMDB", {"Orbit (2017)", "No Ids (2019)"}),
        ("IMDb", {"No Ids (2019)"}),
    ]
