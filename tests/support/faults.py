"""Visitors of a real server, and what a site holds, to compare before and after a fault."""

import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import requests
from alembic.script import ScriptDirectory
from flask import Flask
from flask.sessions import SecureCookieSessionInterface

from ratefive.resources import MIGRATIONS
from ratefive.services.jobs.readiness import is_ready
from ratefive.services.ratings import entries
from ratefive.services.recommending.picks import picks
from tests.support.data_sets import film_id
from tests.support.forms import csrf_token_in
from tests.support.processes import wait_for
from tests.support.visiting import Visitor

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision = "next"
down_revision = {head!r}


def upgrade():
    op.create_table("notes", sa.Column("id", sa.Integer(), primary_key=True))
    with op.batch_alter_table("visitors", recreate={recreate!r}) as visitors:
        visitors.add_column(sa.Column("greeting", sa.Text()))
    op.execute("UPDATE visitors SET greeting = 'hello'")
"""


def with_next_migration(folder, recreate="always"):
    """The project's migrations, and one that copies and drops a table that others refer to."""
    shutil.copytree(MIGRATIONS, folder)
    (folder / "versions" / "next_greeting.py").write_text(
        NEXT_MIGRATION.format(
            recreate=recreate, head=ScriptDirectory(str(MIGRATIONS)).get_current_head()
        )
    )
    return folder


def query(home, sql):
    with closing(sqlite3.connect(home / "ratefive.db")) as connection:
        return connection.execute(sql).fetchall()


def contents(home):
    """Every row that is meant to last, having checked the file and its foreign keys."""
    assert query(home, "PRAGMA integrity_check") == [("ok",)]
    assert query(home, "PRAGMA foreign_key_check") == []
    tables = query(home, "SELECT name FROM sqlite_master WHERE type = 'table'")

    return {
        name: set(query(home, f"SELECT * FROM {name}")) for (name,) in tables if name != "attempts"
    }


def rate_five(site, visitor="ann"):
    for movielens_id in range(1, 6):
        entries.rate(site, visitor, film_id(site, movielens_id), 4.5)


def picks_for(site, visitor="ann"):
    assert is_ready(site)
    chosen = picks(site, entries.answers(site, visitor))
    assert chosen
    return [(pick.film.id, pick.predicted_stars) for pick in chosen]


def api_picks(url):
    body = {"ratings": [{"movielens_id": n, "stars": 5} for n in range(1, 6)]}
    answer = Visitor(url).post("/api/v1/picks", json=body)
    return answer.status_code, answer.json()


class Guest:
    def __init__(self, url):
        self.browser = Visitor(url, {"Connection": "close"})  # every worker gets its share
        self._token = csrf_token_in(self.browser.get("/").text)

    def rate(self, film):
        return self.browser.post(
            f"/films/{film}/rate",
            data={"csrf_token": self._token, "stars": 4},
            headers={"Accept": "application/json"},
        )

    def key(self, site):
        """As the server reads it from the cookie."""
        app = Flask(__name__)
        app.secret_key = site.secret_key
        reader = SecureCookieSessionInterface().get_signing_serializer(app)
        (cookie,) = self.browser.cookies.values()
        return reader.loads(cookie)["visitor"]


class Crowd:
    """One guest after another on each thread rates films 1-30, and notes what was acknowledged."""

    def __init__(self, url):
        self.url = url
        self.acknowledged, self.refusals = [], []
        self.cut_off = 0  # ratings whose connection broke before their answer came
        self.done = threading.Event()

    def rate(self):
        while not self.done.is_set():
            try:
                guest = Guest(self.url)
            except requests.RequestException:
                self.done.wait(0.05)
            else:
                self._rate_as(guest)

    def _rate_as(self, guest):
        for film in range(1, 31):
            if self.done.wait(0.002):
                return
            try:
                answer = guest.rate(film)
            except requests.RequestException as error:
                self.cut_off += "refused" not in str(error)
                return
            if answer.ok:
                self.acknowledged.append((guest, film))
            else:
                self.refusals.append((answer.status_code, answer.text))

    def wait_for_more(self, count):
        goal = len(self.acknowledged) + count
        wait_for(lambda: len(self.acknowledged) >= goal, seconds=60)


@contextmanager
def crowding(url, threads=4):
    crowd = Crowd(url)
    with ThreadPoolExecutor(threads) as pool:
        running = [pool.submit(crowd.rate) for _ in range(threads)]
        try:
            yield crowd
        finally:
            crowd.done.set()
        for each in running:
            each.result()


def lost(site, acknowledged):
    stored = {guest: entries.answers(site, guest.key(site)) for guest in dict(acknowledged)}
    return [film for guest, film in acknowledged if film not in stored[guest]]
