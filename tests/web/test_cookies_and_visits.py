"""A guest keeps their ratings while they can come back, and no longer."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select, update

from ratefive.services.accounts import visits
from ratefive.services.imports import feeds
from ratefive.services.jobs import schedule
from ratefive.settings import Settings
from ratefive.store.tables import visitors
from ratefive.web import create_app
from tests.support.accounts import cookie_of, copy_cookie, is_member, rated, send, sign_up
from tests.support.pages import film, rate

pytestmark = pytest.mark.usefixtures("quick_hashes")


@pytest.fixture
def site(camps_app):
    return camps_app.extensions["site"]


def last_visits(site):
    with site.database.reading() as connection:
        query = select(visitors.c.key, visitors.c.last_visit_at).order_by(visitors.c.id)
        return dict(connection.execute(query).all())


def stay_away(site, days):
    with site.database.writing() as connection:
        then = datetime.now(UTC) - timedelta(days=days)
        connection.execute(update(visitors).values(last_visit_at=then))


def visit_on_another_day(client):
    with client.session_transaction() as session:
        session["visited_on"] = "2020-02-02"
    client.get("/")


def test_two_sites_on_one_host_keep_their_own_cookies_even_with_one_key(camps_home, tmp_path):
    other_home = shutil.copytree(camps_home, tmp_path / "other")
    one, other = (create_app(Settings(home=home)) for home in (camps_home, other_home))
    here, there = one.test_client(), other.test_client()
    rate(here, {1: 5})
    sign_up(copy_cookie(here, there), "Ann")
    copy_cookie(there, here)
    assert (rated(here), is_member(here), is_member(there)) == ({film(here, 1)}, False, True)


def test_a_cookie_from_before_the_upgrade_still_works_and_cannot_undo_a_sign_out(camps_app, client):
    rate(client, {1: 5})
    returning = camps_app.test_client()
    returning.set_cookie("ratefive", cookie_of(client).value)
    assert rated(returning) == {film(client, 1)}
    send(returning, "/someone-else")
    assert rated(returning) == set()


def test_only_guests_with_no_visit_and_no_fetch_for_13_months_are_deleted(camps_app, site):
    browsers = [camps_app.test_client() for _ in range(5)]
    for each in browsers:
        rate(each, {1: 5})
    _gone, _fetching, visiting, tablet, member = browsers
    send(tablet, "/someone-else")
    sign_up(member, "Ann")
    keys = list(last_visits(site))
    feeds.renew(site, keys[1])

    stay_away(site, days=397)
    visits.delete_absent_guests(site)
    assert list(last_visits(site)) == keys

    stay_away(site, days=400)
    radarr = camps_app.test_client()
    assert radarr.get(f"/lists/{feeds.token(site, keys[1])}/watchlist/tmdb.json").json == []
    visit_on_another_day(visiting)
    visit_on_another_day(tablet)
    visits.delete_absent_guests(site)
    assert list(last_visits(site)) == keys[1:]


def test_a_visit_is_written_at_most_once_a_day(client, site):
    rate(client, {1: 5})
    before = last_visits(site)
    visit_on_another_day(client)
    assert last_visits(site) == before


def test_a_server_deletes_absent_guests_by_itself(client, site):
    rate(client, {1: 5})
    stay_away(site, days=400)
    schedule.run_due(site, {})
    assert last_visits(site) == {}
