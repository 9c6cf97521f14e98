from tests.support.forms import post
from tests.support.pages import film, words_of

JSON = {"Accept": "application/json"}


def assert_refused(response, cause):
    assert 400 <= response.status_code < 500, response.request.url
    assert cause in (response.json["message"] if response.is_json else words_of(response))


def test_wrong_stars_are_refused_and_nothing_is_stored(client):
    path = f"/films/{film(client, 1)}/rate"
    for stars in ("", "0", "5.5", "3.2", "-1", "nan", "inf", "1e999", "four"):
        assert_refused(post(client, path, stars=stars), "0.5 to 5")
    assert_refused(post(client, path, headers=JSON), "0.5 to 5")
    assert "0 of 5" in words_of(client.get("/"))


def test_a_way_back_that_leaves_the_site_is_refused_and_nothing_is_stored(client):
    path = f"/films/{film(client, 1)}/rate"
    host = "elsewhere.invalid"
    for address in (f"https://{host}", f"//{host}", f"/\\{host}", f"/\t/{host}", "/\n", "picks"):
        assert_refused(post(client, path, stars=4, next=address), "a path on this site")
    assert "0 of 5" in words_of(client.get("/"))


def test_wrong_ids_are_refused(client):
    wrong = dict.fromkeys(("abc", "-1", "1.5", "²", "9" * 5000), "must be a whole number")
    for film_id, cause in (wrong | dict.fromkeys(("0", "999", "9" * 18), "no film with")).items():
        assert_refused(client.get(f"/films/{film_id}"), cause)
        for verb in ("rate", "mark", "remove", "not-watched"):
            assert_refused(post(client, f"/films/{film_id}/{verb}", stars=4, kind="unseen"), cause)
    assert_refused(post(client, "/entries/abc/undo"), "entry id")
    assert_refused(post(client, f"/entries/{'9' * 18}/undo"), "nothing to undo")


def test_an_unknown_mark_is_refused(client):
    for kind in ("", "rated", "adored"):
        assert_refused(post(client, f"/films/{film(client, 1)}/mark", kind=kind), "unseen")


def test_wrong_addresses_are_refused(client):
    for address, cause in {
        "/ratings?sort=best": "sort order must be one of",
        "/ratings?list=secret": "list must be one of",
        "/ratings?page=0": "numbered from 1",
        "/ratings?page=two": "page number",
        f"/ratings?q={'a' * 201}": "200 characters",
        f"/search?q={'a' * 201}": "200 characters",
        "/?showing=1-x": "film id",
        "/picks?showing=1-2-3-4-5-6": "at most 5",
    }.items():
        assert_refused(client.get(address), cause)
