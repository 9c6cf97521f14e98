import threading
import time
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from werkzeug.http import http_date

from ratefive.formats import wikidata
from ratefive.formats.wikidata_items import read_items
from ratefive.services.enriching import wikimedia
from ratefive.services.enriching.finding import find_films, search_films
from ratefive.services.enriching.wikimedia import UnansweredError, Wikimedia
from ratefive.services.jobs.runner import CancelledError
from ratefive.settings import Settings
from tests.support.data_sets import quietly
from tests.support.processes import free_port
from tests.support.wikibase import SKOS, text
from tests.support.wikimedia import SERIES

IDS = ["tt9000001", "tt9000002"]


@pytest.fixture
def connect(stand_in, tmp_path):
    stand_in.add_film(1, "Amber")
    stand_in.add_film(2, "Birch")
    settings = Settings(home=tmp_path, **stand_in.settings)

    def connected(report=quietly, patient=True, **other):
        return closing(Wikimedia(replace(settings, **other), report, patient=patient))

    return connected


def fetch_items(client, imdb_ids):
    return read_items(client.select(wikidata.facts_query, imdb_ids))


def named(items):
    return [(item.film.title, item.film.year) for item in items]


def cancel_when_waiting(stage, share):
    if "waiting" in stage:
        raise CancelledError


def first_answer(stand_in, *reply):
    stand_in.interfere = lambda request: reply if len(stand_in.requests) == 1 else None


def test_requests_name_the_product_and_the_contact(connect, stand_in):
    with connect() as client:
        client.articles(["Amber"])
    assert stand_in.requests[0].user_agent.startswith("RateFive/")
    assert stand_in.requests[0].user_agent.endswith(" (admin@example.org)")


def test_without_a_contact_the_eleventh_request_of_a_minute_waits(connect, stand_in):
    with connect(cancel_when_waiting, contact=None) as client:
        for _ in range(10):
            client.articles(["Amber"])
        with pytest.raises(CancelledError):
            client.articles(["Amber"])
    assert len(stand_in.requests) == 10
    assert not {"@", ":"} & set(stand_in.requests[0].user_agent)


def test_a_429_is_asked_again_no_sooner_than_it_says(connect, stand_in):
    first_answer(stand_in, 429, {"Retry-After": "1"}, b"")
    with connect() as client:
        assert sorted(fetch_items(client, IDS)) == IDS
    refused, again = stand_in.requests
    assert again.at - refused.at >= 1


def test_a_service_that_is_down_is_named_while_the_job_waits(connect, stand_in):
    first_answer(stand_in, 503, {"Retry-After": "1"}, b"")
    stages = set()
    with connect(lambda stage, share: stages.add(stage)) as client:
        fetch_items(client, IDS)
    down = "127.0.0.1 is out of order (HTTP 503); waiting to try again"
    assert stages == {"Starting", f"Starting ({down})"}


def test_a_wait_until_a_date_can_be_cancelled(connect, stand_in):
    first_answer(stand_in, 503, {"Retry-After": http_date(time.time() + 600)}, b"")
    with connect(cancel_when_waiting) as client, pytest.raises(CancelledError):
        fetch_items(client, IDS)


@pytest.mark.parametrize(
    "reply",
    [
        (500, {}, b"java.util.concurrent.TimeoutException"),
        (504, {}, b"upstream request timeout"),
        (429, {}, b'{"exception": "Operation timed out. Last operation: Join"}'),
        (200, {}, b'{"head": {}, "results": {"bindings": [{"im'),
    ],
)
def test_a_query_that_times_out_is_asked_in_halves(connect, stand_in, reply):
    first_answer(stand_in, *reply)
    with connect() as client:
        assert sorted(fetch_items(client, IDS)) == IDS
    asked = [[each in r.fields["query"] for each in IDS] for r in stand_in.requests]
    assert asked == [[True, True], [True, False], [False, True]]


def test_a_server_that_stays_silent_is_given_up_on(connect, stand_in, monkeypatch):
    monkeypatch.setattr(wikimedia, "SECONDS_TO_ANSWER", 0.05)
    over = threading.Event()
    stand_in.interfere = lambda request: over.wait() and None
    with connect() as client, pytest.raises(UnansweredError, match="takes too long"):
        client.articles(["Amber"])
    over.set()


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        ((403, {}, b""), "refuses the request", 1),
        ((429, {"Retry-After": "86400"}, b""), "too busy", 1),
        ((200, {}, b"<html>Sign in to this network"), "not answer in JSON", 3),
        ((200, {}, b'{"error": {"code": "ratelimited"}}'), "answers with an error", 3),
        ((200, {}, b'{"batchcomplete": true, "query": {}}'), "empty answer", 3),
    ],
)
def test_a_failure_is_never_taken_for_an_empty_answer(connect, stand_in, reply, cause, tries):
    stand_in.interfere = lambda request: reply
    with connect() as client, pytest.raises(UnansweredError, match=cause):
        client.articles(["Amber"])
    assert len(stand_in.requests) == tries


@pytest.mark.parametrize(
    ("query", "about"),
    [
        (wikidata.facts_query, ["tt9000404"]),
        (wikidata.facts_of_items_query, ["Q404"]),
        (wikidata.tmdb_query, [404]),
        (wikidata.titles_query, ["Nothing"]),
        (partial(wikidata.notable_query, 2004), [2]),
    ],
)
def test_an_unknown_film_is_told_from_a_service_that_knows_nothing(connect, stand_in, query, about):
    with connect() as client:
        assert client.select(query, about) == []
        stand_in.store.clear()
        with pytest.raises(UnansweredError, match="empty answer"):
            client.select(query, about)


def test_a_job_sits_out_a_pause_of_a_quarter_of_an_hour(connect, stand_in):
    first_answer(stand_in, 429, {"Retry-After": "1000"}, b"")
    with connect(cancel_when_waiting) as client, pytest.raises(CancelledError):
        fetch_items(client, IDS)


def test_a_visitor_is_not_kept_waiting_for_another_try(connect, stand_in):
    first_answer(stand_in, 429, {"Retry-After": "1000"}, b"")
    with connect(patient=False) as client, pytest.raises(UnansweredError) as raised:
        search_films(client, "amber")
    assert (raised.value.retry_after, len(stand_in.requests)) == (1000, 1)


def test_only_bulk_work_stands_back_while_wikipedia_lags(connect, stand_in):
    stand_in.add_page("Amber", "Q1", "A heist.")
    lagging = (200, {"Retry-After": "5"}, b'{"error": {"code": "maxlag", "lag": 9}}')
    stand_in.interfere = lambda request: int(request.fields.get("maxlag", 99)) < 9 and lagging
    with connect(cancel_when_waiting) as client, pytest.raises(CancelledError):
        client.articles(["Amber"])
    with connect(patient=False) as client:
        assert client.articles(["Amber"])["Amber"].facts.summary == "A heist."


@pytest.mark.parametrize(
    ("typed", "found", "requests"),
    [
        ("tide part two", [("Tide: Part Two", 2024)], 2),
        ("TIDE", [("Tide", 1984), ("Tide: Part Two", 2024)], 2),
        ('"tide" (1984)', [("Tide", 1984)], 2),
        ("ebb", [], 1),
        ('"?', [], 0),
    ],
)
def test_a_typed_title_is_found_in_two_requests(connect, stand_in, typed, found, requests):
    stand_in.add_film(3, "Tide", "1984-03-01")
    stand_in.add_film(4, "Tide: Part Two", "2024-03-01")
    stand_in.add_film(5, "Tide", "2000-03-01", kind=SERIES)
    with connect(patient=False) as client:
        assert named(search_films(client, typed)) == found
    assert len(stand_in.requests) == requests


def test_many_titles_are_found_in_two_requests(connect, stand_in):
    stand_in.add_film(3, "Hour of the Moth", "2019-03-01", language="mul")
    stand_in.add_film(4, "Hour of the Moth", "1962-03-01")
    stand_in.state(stand_in.add_film(5, "Salt"), (SKOS.altLabel, text("Sel", "mul")))
    stand_in.add_film(6, "Sel", kind=SERIES)
    titles = [("hour of the moth", 2020), ("Sel", 1990), ("Amber", None), ("Birch", 2005)]
    with connect() as client:
        found = sorted(named(find_films(client, titles)))
    assert found == [("Amber", 1990), ("Hour of the Moth", 2019), ("Salt", 1990)]
    assert len(stand_in.requests) == 2


def test_a_title_without_a_year_brings_only_its_best_known_films(connect, stand_in):
    for number in range(3, 11):
        stand_in.add_film(number, "Home", f"{2000 + number}-03-01", sitelinks=number)
    with connect() as client:
        found = find_films(client, [("Home", None)])
    assert sorted(item.film.year for item in found) == [2006, 2007, 2008, 2009, 2010]


def test_new_films_are_found_on_any_day_and_the_best_known_come_first(connect, stand_in):
    for number, day in enumerate(("2024-00-00", "2024-02-29", "2024-12-31", "2025-01-01"), start=3):
        stand_in.add_film(number, "New", day, sitelinks=10 * number)
    with connect() as client:
        answer = client.select(partial(wikidata.notable_query, 2024), range(1, 13))
    assert [row["imdb"] for row in answer] == ["tt9000005", "tt9000004", "tt9000003"]


def test_a_machine_that_is_offline_is_told_at_once(connect):
    with (
        connect(cancel_when_waiting, wikidata_url=f"http://127.0.0.1:{free_port()}/") as client,
        pytest.raises(UnansweredError, match="can't be reached from this machine"),
    ):
        fetch_items(client, IDS)


def test_a_service_that_has_moved_is_followed(connect, stand_in):
    first_answer(stand_in, 308, {"Location": "/sparql"}, b"")
    with connect(wikidata_url=f"{stand_in.url}/old") as client:
        assert sorted(fetch_items(client, IDS)) == IDS


def test_a_title_stays_text_in_a_query(connect, stand_in):
    quoted = 'The "Pier" } Café'
    stand_in.add_film(3, quoted)
    with connect() as client:
        answer = client.select(wikidata.titles_query, [quoted, "a\\u0022 }\n", "b\\"])
    assert [row["imdb"] for row in answer] == ["tt9000003"]
