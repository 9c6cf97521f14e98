"""What the benchmarks of a whole site share: searches as people type them, and workers' memory."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

import psutil

from ratefive.formats.titles import parse_title
from tests.support.processes import Server

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Listed:
    movielens_id: int
    title: str
    year: int | None


def listed_films(folder: Path) -> list[Listed]:
    """A synthetic set lists the best known first."""
    with (folder / "movies.csv").open(encoding="utf-8", newline="") as file:
        named = [(int(row["movieId"]), parse_title(row["title"])) for row in csv.DictReader(file)]
    return [Listed(film_id, name.title, name.year) for film_id, name in named]


def typed(film: Listed, chance: random.Random) -> str:
    """The start of the title, all of it, all of it with its year, or all but one letter."""
    title, place = film.title.lower(), chance.randrange(len(film.title))
    slipped = title[:place] + title[place + 1 :]
    return chance.choice((title[: place + 2], title, f"{title} {film.year}", slipped))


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
