import html
import re
from io import BytesIO

import pytest

from ratefive.domain.personal import MOST_BYTES
from ratefive.services.imports import reviewing
from tests.support.forms import post
from tests.support.pages import film, films_on, follow, words_of
from tests.support.personal_files import imdb, letterboxd

FILE = imdb(
    ("tt9000001", "Amber", "Movie", 1981, 10),
    ("tt9000002", "Birch", "Movie", 1982, 9),
    ("tt0000096", "Comet", "Movie", 2018, 7),
    ("tt0000097", "Orbit", "Movie", 2017, 7),
    ("tt0000098", "<b>Paper</b> Moons", "Movie", 1990, 7),
    ("tt0000099", "Cedar", "TV Series", 1983, 10),
)
WATCHED_OR_WANTED = letterboxd(("2020-01-01", "Amber", 1981))


def upload(client, data, name="ratings.csv"):
    return post(client, "/import", file=(BytesIO(data), name))


def report_on(client, data):
    return follow(client, client.get(upload(client, data).location), "See the report")


def answer(client, question, choice):
    action, form = re.search(r'action="(/import/answer)"(.*?)</form>', question.text, re.S).groups()
    hidden = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', form)
    (field,) = re.findall(rf'type="radio" name="([^"]+)" value="{choice}"', form)
    fields = {name: html.unescape(value) for name, value in hidden} | {field: choice}
    return client.post(action, data=fields, content_type="multipart/form-data")


def test_an_upload_ends_on_the_picks_with_a_summary(client):
    assert "Your file" in words_of(follow(client, client.get("/"), "Import"))
    response = upload(client, FILE)
    assert response.location == "/picks"
    words = words_of(client.get("/picks"))
    assert "2 films matched, 2 too new, 1 not found, 1 not a film" in words
    assert "nothing has changed" in words_of(client.get(upload(client, FILE).location))


def test_the_report_says_what_became_of_each_row(client):
    report = report_on(client, FILE)
    assert "Amber (1981) Row 2 · Added Wrong film: Amber 5 stars" in words_of(report)
    assert "2 films are too new for this site’s catalogue, which ends in 2010" in words_of(report)
    assert "1 film wasn’t found: this site’s catalogue doesn’t have every film" in words_of(report)
    assert "Comet" not in report.text
    assert "Comet (2018)" in words_of(follow(client, report, "2 films"))
    assert "&lt;b&gt;Paper" in follow(client, report, "Not found").text
    assert "Cedar (1983)" in words_of(follow(client, report, "Not films"))


def test_a_match_by_title_can_be_called_wrong_for_good_by_its_owner(client, camps_app):
    report = report_on(client, letterboxd(("", "Amber", 1981, 4)))
    (address,) = re.findall(r'action="([^"]+/reject)"', report.text)
    assert post(camps_app.test_client(), address, next="/").status_code == 404
    assert len(films_on(client.get("/ratings"), "row")) == 1
    post(client, address, next=report.request.path)
    assert "Choose again" in client.get(report.request.path).text
    upload(client, letterboxd(("", "Amber", 1981, 2)))
    assert films_on(client.get("/ratings"), "row") == []


def test_the_report_is_paged(client, monkeypatch):
    monkeypatch.setattr(reviewing, "PAGE_SIZE", 1)
    first = report_on(client, FILE)
    second = follow(client, first, "Next")
    assert [("Amber" in each.text, "Birch" in each.text) for each in (first, second)] == [
        (True, False),
        (False, True),
    ]


def test_only_its_owner_sees_or_undoes_an_import(client, camps_app):
    address = report_on(client, FILE).request.path
    other = camps_app.test_client()
    assert other.get(address).status_code == 404
    assert post(other, f"{address}/undo").status_code == 404
    assert "ratings.csv" not in other.get("/import").text
    assert len(films_on(client.get("/ratings"), "row")) == 2
    assert post(client, f"{address}/undo").status_code == 303
    assert films_on(client.get("/ratings"), "row") == []


@pytest.mark.parametrize("kind", ["seen", "watchlist"])
def test_an_ambiguous_file_is_asked_about_and_not_chosen_again(client, kind):
    question = upload(client, WATCHED_OR_WANTED, "mine.csv")
    assert "Your imports" not in client.get("/import").text
    assert answer(client, question, kind).location == "/picks"
    assert films_on(client.get(f"/ratings?list={kind}"), "row") == [film(client, 1)]


def test_the_largest_file_gets_through_with_its_question(client):
    line = b"\n" + b" " * 99_999
    padded = (WATCHED_OR_WANTED + line * (MOST_BYTES // len(line)))[:MOST_BYTES]
    assert answer(client, upload(client, padded, "mine.csv"), "seen").location == "/picks"
    assert post(client, "/ratings/start-over", file=(BytesIO(padded), "x")).status_code == 413


@pytest.mark.parametrize("excess", [1, 1_000_000])
def test_a_larger_file_is_refused_clearly(client, excess):
    response = upload(client, b" " * (MOST_BYTES + excess))
    assert response.status_code == 413
    assert "larger than 20 MB" in words_of(response)


@pytest.mark.parametrize(("data", "name"), [(b"", ""), (b"", "a.csv"), (b"\x89PNG\0\0", "a.png")])
def test_a_file_that_cannot_be_read_leads_back_to_the_form(client, data, name):
    response = upload(client, data, name)
    assert response.status_code == 422
    assert 'role="alert"' in response.text
    assert 'type="file"' in response.text


def test_an_upload_from_another_site_is_refused(client):
    client.get("/import")
    assert client.post("/import", data={"file": (BytesIO(FILE), "a.csv")}).status_code == 400
