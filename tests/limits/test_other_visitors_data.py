"""A request's work in the database must not grow with what other people have stored."""

import pytest
from sqlalchemy import event

from tests.support.forms import post
from tests.support.personal_files import bring, letterboxd

REQUESTS = {
    "changing a rating": lambda client: post(client, "/films/1/rate", stars=2),
    "marking a rated film": lambda client: post(client, "/films/1/mark", kind="watchlist"),
    "my ratings": lambda client: client.get("/ratings"),
    "picks": lambda client: client.get("/picks"),
    "export": lambda client: client.get("/export/everything"),
}


@pytest.mark.parametrize("send", REQUESTS.values(), ids=REQUESTS)
def test_a_large_import_slows_nobody_else(camps_app, client, send):
    site, steps = camps_app.extensions["site"], []

    @event.listens_for(site.database.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    def work():
        post(client, "/films/1/rate", stars=4)
        steps.clear()
        assert send(client).status_code < 400
        return len(steps)

    before = work()
    bring(
        site,
        "collector",
        letterboxd(*(("2020-01-01", f"Unheard of {n}", 1999, 3) for n in range(500))),
    )

    assert 0 < work() < before + 500
