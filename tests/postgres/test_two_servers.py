"""Two app servers, with one database and one data folder."""

import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import product
from threading import Event

import pytest
import requests
from sqlalchemy import text

from ratefive.services.accounts.throttle import WRONG_PASSWORDS
from ratefive.services.jobs import runner
from ratefive.services.training import snapshots
from ratefive.store import visitors
from ratefive.store.database import Database, RequestDatabase
from tests.postgres.server import PASSWORD
from tests.support.forms import csrf_token_in
from tests.support.pages import films_on
from tests.support.processes import ADMIN_PASSWORD, RATEFIVE, environment, serving, wait_for

JSON = {"Accept": "application/json"}


class Browser:
    """Cookies ignore ports, so to this the two servers are one host behind a load balancer."""

    def __init__(self, server):
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Connection"] = "close"
        self.token = csrf_token_in(self.get(server, "/sign-in").text)

    def get(self, server, path, headers=None):
        return self.session.get(server.url + path, headers=headers, timeout=60)

    def post(self, server, path, headers=None, **fields):
        form = {"csrf_token": self.token, **fields}
        return self.session.post(
            server.url + path, form, headers=headers, allow_redirects=False, timeout=60
        )

    def rate(self, server, film_id):
        return self.post(server, f"/films/{film_id}/rate", JSON, stars=5).status_code

    def rated(self, server):
        return set(films_on(self.get(server, "/ratings"), "row"))


@pytest.fixture
def site(camps_home, postgres_for, site_at):
    return site_at(camps_home, database_url=postgres_for(camps_home))


@pytest.fixture
def servers(site):
    home, url = site.settings.home, site.settings.database_url
    settings = {"database_url": url, "admin_password": ADMIN_PASSWORD, "rate_limits": "off"}
    with (
        serving(home, workers=1, wait=False, **settings) as one,
        serving(home, workers=1, **settings) as two,
    ):
        one.wait_until_ready()
        yield one, two
        for server in (one, two):
            assert "Traceback" not in server.log.read_text()
            assert PASSWORD not in server.log.read_text()


def test_they_behave_as_one_site(site, servers):
    one, two = servers
    guest = Browser(one)
    assert [guest.rate(servers[film_id % 2], film_id) for film_id in range(1, 6)] == [200] * 5
    assert guest.rated(one) == guest.rated(two) == {1, 2, 3, 4, 5}
    picks = [films_on(guest.get(server, "/picks"), "pick") for server in servers]
    assert picks[0] == picks[1] != []

    admin = Browser(one)
    assert admin.post(two, "/admin/sign-in", password=ADMIN_PASSWORD).status_code == 303
    admin.token = csrf_token_in(admin.get(one, "/admin/").text)
    wait_for(lambda: not (last := runner.status(site)) or not last.running)
    assert [admin.post(each, "/admin/retrain", JSON).status_code for each in servers] == [303, 409]
    wait_for(lambda: not runner.status(site).running)
    assert runner.status(site).state is runner.State.DONE
    assert len(snapshots.history(site)) == 2

    assert admin.post(two, "/admin/snapshots/2/serve").status_code == 303
    site.snapshots.drop_model(1)
    assert [server.get("/healthz")[0] for server in servers] == [200, 200]

    guesses = [
        guest.post(servers[n % 2], "/admin/sign-in", password="a guess").status_code
        for n in range(WRONG_PASSWORDS + 2)
    ]
    assert guesses == [422] * WRONG_PASSWORDS + [429, 429]


def test_processes_that_start_together_migrate_once(postgres, tmp_path):
    url = postgres.new_database()
    waiting = text("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
    with closing(Database(tmp_path, url)) as database, database.writing() as holding_them_up:
        starting = [
            subprocess.Popen(
                [*RATEFIVE, "passwd"],
                env=environment(tmp_path, database_url=url),
                stdin=subprocess.PIPE,
            )
            for _ in range(2)
        ]
        wait_for(lambda: holding_them_up.scalar(waiting) == len(starting), seconds=60)
    for process in starting:
        process.communicate(ADMIN_PASSWORD.encode(), timeout=60)
    assert [process.returncode for process in starting] == [0, 0]


@contextmanager
def rating_all_the_while(servers):
    """Yields a growing list of (status, guest, film id). Nobody rates one film twice."""
    attempts, done = [], Event()

    def keep_rating(server, guests):
        for guest, film_id in product(guests, range(1, 31)):
            attempts.append((guest.rate(server, film_id), guest, film_id))
            if done.wait(0.02):
                return

    crowds = [(server, [Browser(server) for _ in range(20)]) for server in servers * 3]
    with ThreadPoolExecutor(len(crowds)) as pool:
        work = [pool.submit(keep_rating, *crowd) for crowd in crowds]
        try:
            yield attempts
        finally:
            done.set()
        for each in work:
            each.result()


def test_no_acknowledged_rating_is_lost_when_postgresql_restarts(postgres, servers):
    one, two = servers
    reader = Browser(one)

    def wait_for_more(status):
        start = len(attempts)
        wait_for(lambda: [each[0] for each in attempts[start:]].count(status) >= 15, seconds=60)

    with rating_all_the_while(servers) as attempts:
        for mode in ("fast", "immediate"):
            wait_for_more(200)
            postgres.stop(mode)
            try:
                wait_for_more(503)
                page, health = reader.get(two, "/"), reader.get(one, "/healthz")
            finally:
                postgres.start()
            assert (page.status_code, health.status_code) == (503, 503)
            assert "its database" in page.text
            assert "127.0.0.1" not in page.text
        wait_for_more(200)

    assert {status for status, _, _ in attempts} == {200, 503}
    acknowledged = defaultdict(set)
    for status, guest, film_id in attempts:
        if status == 200:
            acknowledged[guest].add(film_id)
    for guest, film_ids in acknowledged.items():
        assert film_ids <= guest.rated(two)


def test_connections_that_died_while_idle_cost_no_request(postgres, site):
    with site.database.writing() as connection:
        visitor_id = visitors.find_or_create(connection, "guest")
    postgres.stop()
    postgres.start()
    with site.database.reading() as connection:
        assert visitors.find(connection, "guest") == visitor_id


def test_a_request_ends_well_when_its_connection_died_after_the_last_read(postgres, site):
    with site.database.writing() as connection:
        visitor_id = visitors.find_or_create(connection, "guest")
    requests_view = RequestDatabase(site.database)
    with requests_view.reading() as connection:
        assert visitors.find(connection, "guest") == visitor_id
    postgres.stop("fast")
    postgres.start()

    requests_view.end()

    with site.database.reading() as connection:
        assert visitors.find(connection, "guest") == visitor_id
