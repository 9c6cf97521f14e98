import threading
import time
from contextlib import closing
from dataclasses import replace

import pytest
from werkzeug.http import http_date

from ratefive.formats import wikidata
from ratefive.services.enriching import wikimedia
from ratefive.services.enriching.describing import fetch_items
from ratefive.services.enriching.wikimedia import UnansweredError, Wikimedia
from ratefive.services.jobs.runner import CancelledError
from ratefive.settings import Settings
from tests.support.data_sets import quietly
from tests.support.processes import free_port

IDS = ["tt9000001", "tt9000002"]


@pytest.fixture
def connect(stand_in, tmp_path):
    stand_in.add_film(1, "Amber")
    stand_in.add_film(2, "Birch")
    settings = Settings(home=tmp_path, **stand_in.settings)
    return lambda report=quietly, **other: closing(Wikimedia(replace(settings, **other), report))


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
    ],
)
def test_a_failure_is_never_taken_for_an_empty_answer(connect, stand_in, reply, cause, tries):
    stand_in.interfere = lambda request: reply
    with connect() as client, pytest.raises(UnansweredError, match=cause):
        client.articles(["Amber"])
    assert len(stand_in.requests) == tries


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
