"""Four workers start on an empty folder, and then take ratings while jobs write."""

import json
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Barrier
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener

from sqlalchemy import func, select

from ratefive import starter
from ratefive.services.jobs import runner
from ratefive.services.training import snapshots
from ratefive.store import entries, tables
from tests.support.forms import csrf_token_in
from tests.support.processes import ratefive, serving, wait_for
from tests.support.town import write_town

VISITORS = 20


class Guest:
    def __init__(self, url):
        self.url = url
        self.browser = build_opener(HTTPCookieProcessor())
        with self.browser.open(url) as page:
            self.token = csrf_token_in(page.read().decode())

    def rate(self, film_id):
        form = urlencode({"csrf_token": self.token, "stars": 4}).encode()
        request = Request(f"{self.url}/films/{film_id}/rate", form, {"Accept": "application/json"})
        with self.browser.open(request) as answer:
            assert "location" in json.load(answer)


def load_and_train(home):
    small = write_town(home.with_name("town"))
    for command in (("load", starter.RATINGS_ARCHIVE), ("load", "--train", small)):
        finished = ratefive(home, *command)
        assert finished.returncode == 0, finished.stderr


def rate_in_volleys(guests, work):
    """All guests rate at the same moment, again and again until the work ends."""
    together = Barrier(len(guests))

    def rate(guest, film_id):
        together.wait(timeout=60)
        guest.rate(film_id)

    volleys = 0
    with ThreadPoolExecutor(len(guests)) as pool:
        while wait([work], timeout=2).not_done:
            volleys += 1
            list(pool.map(rate, guests, [volleys] * len(guests)))
    work.result()
    return volleys


def test_workers_prepare_one_site_and_lose_no_rating_to_a_job(tmp_path, site_at):
    home = tmp_path / "home"
    with serving(home, wsgi=True, workers=4, wait=False, rate_limits="off") as server:
        status, page = wait_for(lambda: (answer := server.get("/"))[0] and answer)
        assert status == 503
        assert "Getting ready" in page
        server.wait_until_ready()

        site = site_at(home)
        wait_for(lambda: not runner.status(site).running)
        with site.database.reading() as connection:
            assert connection.scalar(select(func.count()).select_from(tables.data_sets)) == 1
        assert len(snapshots.history(site)) == 1

        guests = [Guest(server.url) for _ in range(VISITORS)]
        with ThreadPoolExecutor(1) as background:
            volleys = rate_in_volleys(guests, background.submit(load_and_train, home))

        assert volleys > 0
        with site.database.reading() as connection:
            assert entries.count_raters_and_ratings(connection) == (VISITORS, VISITORS * volleys)
        assert "Traceback" not in server.log.read_text()
