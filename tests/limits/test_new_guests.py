from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from sqlalchemy import func, select, update

from ratefive.services.accounts import newcomers
from ratefive.settings import Settings
from ratefive.store import tables
from ratefive.web import create_app
from tests.support.forms import csrf_token_in, post
from tests.support.processes import serving
from tests.support.visiting import Visitor


def count(site, table):
    with site.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def guest_at(app, address="192.0.2.1"):
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = address
    return client


def rates(client):
    return post(client, "/films/1/rate", stars=4).status_code


def imports(client, title):
    token = csrf_token_in(client.get("/import").text)
    file = (BytesIO(f"Title,Rating\n{title},4.5\n".encode()), "mine.csv")
    return client.post("/import", data={"csrf_token": token, "file": file})


def test_guests_from_one_address_get_sixty_places_across_workers(camps_home, site_at):
    with serving(camps_home, workers=2) as server:
        first = Visitor(server.url)
        statuses = [first.rate().status_code]
        statuses += [Visitor(server.url).rate().status_code for _ in range(69)]
        assert statuses == [303] * 60 + [429] * 10
        assert first.rate(2).status_code == 303

        late = Visitor(server.url)
        assert "try again in an hour" in late.rate().text
        assert late.send_form("/nights", name="Ada").status_code == 429
        assert late.send_form("/export/lists/renew").status_code == 429
        assert late.upload(b"Title,Rating\nAmber,4.5\n").status_code == 429
        assert late.send_form("/sign-in", name="Ada", password="wrong").status_code == 422
    site = site_at(camps_home)
    assert (count(site, tables.visitors), count(site, tables.entries)) == (60, 61)


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("192.0.2.1", "192.0.2.2", 303),
        ("192.0.2.1", "::ffff:192.0.2.1", 429),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", 303),
        ("2001:db8:0:1::1", "2001:db8:0:1:ffff::2", 429),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", 303),
    ],
)
def test_an_ipv6_network_is_one_address(camps_app, monkeypatch, first, second, status):
    monkeypatch.setattr(newcomers, "GUESTS_AN_HOUR", 1)
    assert [rates(guest_at(camps_app, each)) for each in (first, second)] == [303, status]


def test_a_form_that_stores_nothing_takes_no_place(camps_app, monkeypatch):
    monkeypatch.setattr(newcomers, "GUESTS_AN_HOUR", 1)
    assert post(guest_at(camps_app), "/films/1/rate", stars=9).status_code == 422
    assert rates(guest_at(camps_app)) == 303


def test_newcomers_share_a_days_imports_and_regulars_keep_their_own(camps_app, monkeypatch):
    monkeypatch.setattr(newcomers, "IMPORTED_ROWS_A_DAY", 2 * newcomers.ROWS_COUNTED_AS_ONE)
    site, regular = camps_app.extensions["site"], guest_at(camps_app)
    rates(regular)
    with site.database.writing() as connection:
        last_week = datetime.now(UTC) - timedelta(days=7)
        connection.execute(update(tables.visitors).values(created_at=last_week))

    answers = [imports(guest_at(camps_app), "Amber") for _ in range(3)]
    assert [each.status_code for each in answers] == [303, 303, 429]
    assert "try again tomorrow" in answers[-1].text
    assert (count(site, tables.visitors), count(site, tables.imported_rows)) == (3, 2)
    assert imports(regular, "Birch").status_code == 303
    assert imports(guest_at(camps_app, "192.0.2.2"), "Birch").status_code == 303


def test_both_limits_are_lifted_for_benchmarks(camps_home, monkeypatch):
    monkeypatch.setattr(newcomers, "GUESTS_AN_HOUR", 0)
    monkeypatch.setattr(newcomers, "IMPORTED_ROWS_A_DAY", 0)
    app = create_app(Settings(home=camps_home, rate_limits=False))
    assert imports(guest_at(app), "Amber").status_code == 303
