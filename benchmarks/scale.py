"""Loads, trains and serves each data set with the real commands, and prints what it took.

Run it alone, on folders from `benchmarks.synthetic`: `python -m benchmarks.scale FOLDER...`.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import requests

from benchmarks.sites import (
    MEGABYTE,
    WELL_KNOWN,
    Browser,
    Listed,
    history,
    import_history,
    listed_films,
    private_megabytes,
    table,
    typed,
    workers,
)
from tests.support.processes import ADMIN_PASSWORD, RATEFIVE, Server, environment, serving

WARM_UP = 10
LONG_HISTORY = 2000
OTHER_JOBS = ("cluster", "compare", "tune")
PAGES = (  # noqa: SIM905
    "/ /picks /picks?genres=Drama&gems=1 /search?q=ba /films/1 /ratings /import /export /nights "
    "/account /api/v1/films?q=ba /api/v1/films/1/similar "
    "/admin/ /admin/data /admin/descriptions /admin/visitors /admin/compare /admin/catalogue "
    "/explore /explore/shelves /explore/shelves/1 /explore/taste /explore/data /profile"
).split()

Figures = Iterator[tuple[str, str]]


def run(home: Path, *arguments: str) -> str:
    """A command's wall time and peak memory. Its progress goes to the terminal."""
    started = time.perf_counter()
    child = subprocess.Popen([*RATEFIVE, *arguments], env=environment(home), stdout=sys.stderr)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"ratefive {arguments[0]} failed.")
    return f"{time.perf_counter() - started:.0f} s, {usage.ru_maxrss * 1024 / 1e9:.2f} GB"


def latency(ask: Callable[[], requests.Response], count: int) -> str:
    times = []
    for _ in range(WARM_UP + count):
        started = time.perf_counter()
        response = ask()
        times.append(1000 * (time.perf_counter() - started))
        if not response.ok:
            return f"failed with {response.status_code}"
    return "{:.0f} / {:.0f} ms".format(*np.percentile(times[WARM_UP:], (50, 95)))


def picks_by_api(server: Server, films: list[Listed], length: int, count: int) -> str:
    chance, visitor = random.Random(length), Browser(server)
    bodies = [
        [{"movielens_id": film.movielens_id, "stars": stars} for film, stars in own]
        for own in (history(films, length, chance) for _ in range(WARM_UP + count))
    ]
    return latency(lambda: visitor.post_json("/api/v1/picks", {"ratings": bodies.pop()}), count)


def pages(visitor: Browser) -> str:
    visitor.post_form("/admin/sign-in", password=ADMIN_PASSWORD)
    answers = {path: visitor.get(path) for path in PAGES}
    if failed := [path for path, each in answers.items() if not each.ok or each.history]:
        return f"failed: {' '.join(failed)}"
    slowest = max(answers, key=lambda path: answers[path].elapsed)
    return f"all answer; `{slowest}` {answers[slowest].elapsed.total_seconds():.1f} s"


def snapshot_in_memory(server: Server) -> str:
    """PSS splits a shared page among its holders, so its sum counts each page once."""
    maps = [m for worker in workers(server) for m in worker.memory_maps() if ".npy" in m.path]
    mapped, held = sum(each.rss for each in maps), sum(each.pss for each in maps)
    return f"{mapped / MEGABYTE:.0f} / {held / MEGABYTE:.0f} MB"


def served(server: Server, films: list[Listed], count: int) -> Figures:
    chance, newcomer, importer = random.Random(0), Browser(server), Browser(server)

    def search(path: str) -> str:
        return latency(lambda: newcomer.get(path, q=typed(chance.choice(films), chance)), count)

    for length in (5, LONG_HISTORY):
        yield f"Picks by API, {length:,} ratings", picks_by_api(server, films, length, count)
    for film_id in chance.sample(range(1, WELL_KNOWN), 5):
        newcomer.post_form(f"/films/{film_id}/rate", stars=5).raise_for_status()
    yield "Picks page, 5 ratings", latency(lambda: newcomer.get("/picks"), count)
    yield "Rating page", latency(lambda: newcomer.get("/"), count)
    yield "Search by API", search("/api/v1/films")
    yield "Search as you type", search("/search/suggestions")
    yield "Search page", search("/search")
    rated = history(films, LONG_HISTORY, chance)
    yield f"First import, {LONG_HISTORY:,} rows by title", import_history(importer, rated)
    yield "Picks page after it", latency(lambda: importer.get("/picks"), count // 2)
    yield f"{len(PAGES)} pages; the slowest", pages(importer)
    yield "Snapshot: mapped by both workers / held", snapshot_in_memory(server)
    yield "Each worker's own memory", ", ".join(f"{m:.0f} MB" for m in private_megabytes(server))


def measure(folder: Path, count: int, *, every_job: bool) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        yield "Load", run(home, "load", str(folder))
        yield "First training, with its evaluation", run(home, "train")
        size = sum(each.stat().st_size for each in home.rglob("*") if each.is_file())
        yield "Data folder", f"{size / MEGABYTE:,.0f} MB"
        yield "`ratefive explore`", run(home, "explore")
        with serving(home, rate_limits="off", admin_password=ADMIN_PASSWORD) as server:
            yield from served(server, listed_films(folder), count)
        for job in OTHER_JOBS if every_job else ():
            yield f"`ratefive {job}`", run(home, job)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--requests", type=int, default=200, help="for each time that is measured")
    parser.add_argument("--every-job", action="store_true", help=f"also {', '.join(OTHER_JOBS)}")
    arguments = parser.parse_args()
    rows: dict[str, list[str]] = {}
    for folder in arguments.folders:
        for name, figure in measure(folder, arguments.requests, every_job=arguments.every_job):
            print(f"{folder.name}: {name}: {figure}", file=sys.stderr)
            rows.setdefault(name, []).append(figure)
    header = ("", *(folder.name for folder in arguments.folders))
    print(table(header, *((name, *figures) for name, figures in rows.items())))


if __name__ == "__main__":
    main()
