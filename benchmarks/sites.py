"""What the benchmarks of a whole site share: a client, what it sends, and workers' memory."""

import csv
import io
import random
import re
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil
import requests

from ratefive.formats.titles import parse_title
from tests.support.forms import csrf_token_in
from tests.support.processes import Server

MEGABYTE = 1_000_000
WELL_KNOWN = 3000  # the films from which histories are drawn


@dataclass(frozen=True)
class Listed:
    movielens_id: int
    title: str
    year: int | None


class Browser:
    """Keeps its cookie and its connection."""

    def __init__(self, server: Server) -> None:
        self._url, self._session = server.url, requests.Session()
        self._session.trust_env = False

    def get(self, path: str, **query: str) -> requests.Response:
        return self._ask("GET", path, params=query)

    def post_form(self, path: str, files: object = None, **fields: object) -> requests.Response:
        self._session.close()  # the server may be about to drop a connection that has lain idle
        fields["csrf_token"] = csrf_token_in(self.get("/import").text)
        return self._ask("POST", path, data=fields, files=files, allow_redirects=False)

    def post_json(self, path: str, body: object) -> requests.Response:
        return self._ask("POST", path, json=body)

    def _ask(self, method: str, path: str, **options: object) -> requests.Response:
        return self._session.request(method, self._url + path, timeout=120, **options)


def listed_films(folder: Path, most: int | None = None) -> list[Listed]:
    """A synthetic set lists the best known first."""
    with (folder / "movies.csv").open(encoding="utf-8", newline="") as file:
        rows = islice(csv.DictReader(file), most)
        named = [(int(row["movieId"]), parse_title(row["title"])) for row in rows]
    return [Listed(film_id, name.title, name.year) for film_id, name in named]


def typed(film: Listed, chance: random.Random) -> str:
    """The start of the title, all of it, all of it with its year, or all but one letter."""
    title, place = film.title.lower(), chance.randrange(len(film.title))
    slipped = title[:place] + title[place + 1 :]
    return chance.choice((title[: place + 2], title, f"{title} {film.year}", slipped))


def history(films: list[Listed], length: int, chance: random.Random) -> list[tuple[Listed, float]]:
    return [(film, chance.randint(4, 10) / 2) for film in chance.sample(films[:WELL_KNOWN], length)]


def import_history(visitor: Browser, rated: list[tuple[Listed, float]]) -> str:
    """As Letterboxd writes it: with no ids, so that each film is found by its name."""
    text = io.StringIO()
    rows = [("2024-01-01", film.title, film.year, "", stars) for film, stars in rated]
    csv.writer(text).writerows([("Date", "Name", "Year", "Letterboxd URI", "Rating"), *rows])
    started = time.perf_counter()
    response = visitor.post_form("/import", files={"file": ("ratings.csv", text.getvalue())})
    seconds = time.perf_counter() - started
    assert response.is_redirect, f"The import failed with {response.status_code}."
    stored = len(re.findall(r'"stars": \d', visitor.get("/export/everything").text))
    return f"{seconds:.1f} s, {stored:,} matched"


def workers(server: Server) -> list[psutil.Process]:
    return psutil.Process(server.process.pid).children()


def private_megabytes(server: Server) -> list[float]:
    """Each worker's memory, apart from mapped files, which the system holds once. Linux only."""
    return [
        sum(each.anonymous for each in worker.memory_maps()) / MEGABYTE
        for worker in workers(server)
    ]


def table(*rows: tuple[object, ...]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:], ""])
