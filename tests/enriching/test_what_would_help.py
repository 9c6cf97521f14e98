"""What the search page and an import's report offer when a film is missing."""

from contextlib import suppress

import pytest

from ratefive.services.enriching import look_ups, preferences, publishing, retraining
from ratefive.services.jobs import runner
from tests.support.data_sets import quietly
from tests.support.forms import post
from tests.support.pages import film, films_on, follow, words_of
from tests.support.personal_files import letterboxd
from tests.web.test_import_pages import report_on

MISSING = "The Salt Orchard"


def fail_an_update(site):
    with suppress(OSError), runner.running(site, "update"):
        raise OSError


@pytest.fixture
def report(client):
    return report_on(client, letterboxd(("", "Amber", 1981, 4), ("", MISSING, 2024, 5)))


@pytest.mark.parametrize(
    ("arrange", "advice"),
    [
        (lambda site: None, "can fetch more films, or let visitors look them up"),
        (lambda site: preferences.set_weekly(site, True), "fetches more films every week"),
        (preferences.ask_for_update, "is fetching more films now"),
        (fail_an_update, "last try at fetching more films failed"),
    ],
)
def test_the_advice_goes_by_the_state_of_the_site(client, site, report, arrange, advice):
    arrange(site)
    for address in (f"/search?q={MISSING}", report.request.path):
        words = words_of(client.get(address))
        assert advice in words
        assert "Look it up" not in words


def test_a_report_with_nothing_missing_gives_no_advice(client):
    assert "more films" not in report_on(client, letterboxd(("", "Amber", 1981, 4))).text


def test_only_the_search_page_notes_a_failed_search(client, monkeypatch):
    noted = []
    monkeypatch.setattr(look_ups, "note_failed_search", lambda _site, text, _: noted.append(text))
    for address in ("/search/suggestions?q=Oppenh", "/search?q=Amber", "/search?q=Oppenheimer"):
        client.get(address)
    assert noted == ["Oppenheimer"]


def test_a_look_up_that_is_not_allowed_asks_nobody(client, stand_in):
    assert post(client, f"/search/look-up?q={MISSING}").status_code == 403
    assert stand_in.requests == []


def test_a_namesake_can_be_looked_up_and_comes_first(client, site, stand_in):
    stand_in.add_film(901, "Amber", "2024-05-01")
    preferences.allow_look_ups(site, True)
    assert "Look it up" in client.get("/search?q=Amber").text
    assert "Look it up" not in client.get("/search/suggestions?q=Amber").text
    page = client.get(post(client, "/search/look-up?q=Amber").location)
    added, old = films_on(page, "row")[:2]
    assert old == film(client, 1)
    assert "2024" in words_of(client.get(f"/films/{added}"))


def test_a_look_up_from_a_report_makes_the_row_count(client, site, stand_in, report):
    stand_in.add_film(901, MISSING, "2024-05-01")
    preferences.allow_look_ups(site, True)
    address = "/search/look-up?q=The+Salt+Orchard+2024"
    assert f'action="{address}"' in follow(client, report, "1 film").text
    post(client, address)
    assert publishing.is_due(site)
    retraining.publish(site, quietly)  # as the schedule does
    assert "2 films matched" in words_of(client.get(report.request.path))


def test_a_look_up_says_when_it_finds_nothing_or_fails(client, site, stand_in):
    preferences.allow_look_ups(site, True)
    page = client.get(post(client, f"/search/look-up?q={MISSING}").location)
    assert "Wikidata has no film of that name to add" in words_of(page)

    stand_in.interfere = lambda request: (500, {}, b"")
    failed = post(client, "/search/look-up?q=Paper Moons")
    assert failed.status_code == 503
    assert 'role="alert"' in failed.text
    assert "Look it up" in failed.text
