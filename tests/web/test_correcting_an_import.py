import html
import re
from io import BytesIO

import pytest

from tests.support.forms import post
from tests.support.pages import film, films_on, follow, words_of
from tests.support.personal_files import letterboxd


@pytest.fixture
def report(client):
    file = letterboxd(("", "Amber", 1981, 4), ("", "<b>Cedars</b>", 1950, 2))
    upload = post(client, "/import", file=(BytesIO(file), "ratings.csv"))
    return follow(client, client.get(upload.location), "See the report")


def send(client, page, action, **fields):
    """Send the page's last form whose address ends so, and return the page that it leads to."""
    *_, (address, form) = re.findall(rf'action="([^"]+/{action})"(.*?)</form>', page.text, re.S)
    hidden = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', form)
    given = {name: html.unescape(value) for name, value in hidden}
    return client.post(address, data=given | fields, follow_redirects=True)


def offered(page):
    return [int(each) for each in re.findall(r'<button name="film" value="(\d+)"', page.text)]


def rated(client):
    return set(films_on(client.get("/ratings"), "row"))


def test_a_row_that_was_not_found_is_linked_through_a_search_and_undone(client, report):
    choosing = follow(client, follow(client, report, "Not found"), "Find the film")
    assert "&lt;b&gt;Cedars" in choosing.text
    results = client.get(choosing.request.path, query_string={"q": "birch", "show": "missing"})
    assert offered(results) == [film(client, 2)]
    back = send(client, results, "settle", film=film(client, 2))
    assert back.request.args["show"] == "missing"
    assert rated(client) == {film(client, 1), film(client, 2)}
    send(client, back, "reopen")
    assert rated(client) == {film(client, 1)}


def test_wrong_film_leads_to_the_guesses_and_can_be_undone(client, report):
    choosing = send(client, report, "reject")
    assert "Which film is Amber (1981)" in words_of(choosing)
    assert (offered(choosing)[0], rated(client)) == (film(client, 1), set())
    send(client, choosing, "reopen")
    assert rated(client) == {film(client, 1)}


def test_undoing_a_second_choice_brings_back_the_first(client, report):
    choosing = send(client, report, "reject")
    send(client, choosing, "settle", film=film(client, 2))
    back = send(client, client.get(choosing.request.path), "settle", film=film(client, 3))
    send(client, back, "settle")
    assert rated(client) == {film(client, 2)}


def test_only_its_owner_sees_a_row(client, camps_app, report):
    address = send(client, report, "reject").request.path
    assert camps_app.test_client().get(address).status_code == 404


def test_undoing_an_import_first_says_what_will_go(client, report):
    words = words_of(follow(client, report, "Undo this import"))
    assert "what the import says about 1 film. Its 1 unmatched row will go too." in words
    assert rated(client) == {film(client, 1)}
