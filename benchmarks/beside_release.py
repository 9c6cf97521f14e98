"""Measures a commit and the working tree in one run, through their commands, pages and API.

    python -m benchmarks.beside_release WORK api page retrain load quality

WORK keeps each version's trained data folders, as VERSION-DATASET; delete one to have it made
again. Timed requests to the two versions alternate, so that the machine's drift cancels.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks import data, served_quality
from benchmarks.sites import WELL_KNOWN, Browser, history, import_history, listed_films, table
from benchmarks.versions import Version, Workspace, argument_parser, pause_jobs
from tests.support.processes import Server

WARM_UP = 10
API_LENGTHS, PAGE_LENGTHS = (5, 1000), (5, 2000)
PAGE_SIZES = ("1m", "32m")

Timer = Callable[[], float]  # does the thing once more, and gives the seconds that it took


def seconds(action: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def medians(timers: list[Timer], rounds: int, warm_up: int = WARM_UP) -> list[float]:
    """Each round runs every timer, in the opposite order to the round before."""
    times: dict[Timer, list[float]] = {timer: [] for timer in timers}
    for number in range(warm_up + rounds):
        for timer in reversed(timers) if number % 2 else timers:
            times[timer].append(timer())
    return [statistics.median(own[warm_up:]) for own in times.values()]


@contextmanager
def serving_both(work: Workspace, *names: str) -> Iterator[list[Server]]:
    """For each data set, the release's server and then the working tree's."""
    homes = [(version, work.home(version, name)) for name in names for version in work.versions]
    with ExitStack() as stack:
        yield [stack.enter_context(version.serving(home)) for version, home in homes]


def api_timer(server: Server, bodies: list[bytes]) -> Timer:
    # Not `requests`, whose own millisecond or so would count as the server's.
    connection, left = HTTPConnection(server.url.removeprefix("http://")), iter(bodies)

    def ask(body: bytes) -> None:
        connection.request("POST", "/api/v1/picks", body, {"Content-Type": "application/json"})
        answer = json.load(connection.getresponse())
        assert len(answer.get("picks", ())) == 5, answer

    def timer() -> float:
        pause_jobs(server)
        return seconds(ask, next(left))

    return timer


def real_histories(data_set: data.DataSet, length: int, people: int) -> Iterator[bytes]:
    rng = np.random.default_rng(length)
    for person in rng.choice(np.flatnonzero(data_set.ratings.lengths() >= length), people):
        own = data_set.ratings.history(person)
        chosen = rng.permutation(len(own.films))[:length]
        ratings = data_set.as_api_ratings(own.films[chosen], own.stars[chosen])
        yield json.dumps({"ratings": ratings}).encode()


def picks_by_api(work: Workspace, requests: int) -> str:
    data_set, rows = data.recent(), {}
    with serving_both(work, "recent") as servers:
        for length in API_LENGTHS:
            bodies = list(real_histories(data_set, length, WARM_UP + requests))
            timers = [api_timer(server, bodies) for server in servers]
            rows[f"From {length:,} ratings"] = medians(timers, requests)
    return times_table(work, f"Picks by API on {data_set.name}", rows.items())


def page_timer(server: Server, folder: Path, length: int) -> Timer:
    """A new visitor, who changes a rating before each page, so that no cache holds their picks."""
    visitor, chance = Browser(server), random.Random(length)
    rated = history(listed_films(folder, WELL_KNOWN), length, chance)
    print(f"Importing {length:,} ratings: {import_history(visitor, rated)}", file=sys.stderr)

    def timer() -> float:
        pause_jobs(server)
        # A synthetic set numbers its films as a new site does.
        film, stars = chance.choice(rated)[0], chance.randint(4, 10) / 2
        visitor.post_form(f"/films/{film.movielens_id}/rate", stars=stars).raise_for_status()
        started = time.perf_counter()
        page = visitor.get("/picks")
        taken = time.perf_counter() - started
        assert page.ok, page.status_code
        assert not page.history, f"Sent on to {page.url}"
        return taken

    return timer


def picks_page(work: Workspace, requests: int) -> str:
    folders = [work.data_set(size) for size in PAGE_SIZES for _ in work.versions]
    rows, growth = {}, []
    with serving_both(work, *PAGE_SIZES) as servers:
        for length in PAGE_LENGTHS:
            timers = [page_timer(*each, length) for each in zip(servers, folders, strict=True)]
            small, large = np.reshape(medians(timers, requests), (2, 2))
            rows[f"1M, from {length:,} ratings"] = small
            rows[f"32M, from {length:,} ratings"] = large
            growth.append((f"From {length:,} ratings", *(f"{g:.2f} ×" for g in large / small)))
    header = ("32M against 1M", *(version.name for version in work.versions))
    return "\n".join((times_table(work, "Picks page", rows.items()), table(header, *growth)))


def retrain(work: Workspace, rounds: int) -> str:
    """In new folders: with no visitors, and with the kernels compiled by the first training."""
    seeds = map(str, count(1))

    def with_a_new_seed(version: Version, home: Path) -> float:
        return seconds(version.run, home, "train", "--seed", next(seeds))

    with tempfile.TemporaryDirectory() as scratch:
        homes = [(version, Path(scratch, version.name)) for version in work.versions]
        for version, home in homes:
            version.run(home, "prepare")
        timers: dict[str, list[Timer]] = {
            "The starter": [
                partial(seconds, version.run, home, "train") for version, home in homes
            ],
            "With other settings": [partial(with_a_new_seed, *each) for each in homes],
        }
        rows = [(name, medians(own, rounds, warm_up=0)) for name, own in timers.items()]
    return times_table(work, "Retrain", rows)


def load_test(work: Workspace, length: int) -> str:
    """In a process of its own, as importing Locust patches threads and sockets."""
    options = ["--commit", work.release.name, "--seconds", str(length)]
    command = [sys.executable, "-m", "benchmarks.load_test", work.folder, *options]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def times_table(work: Workspace, title: str, rows: Iterable[tuple[str, list[float]]]) -> str:
    def shown(taken: float) -> str:
        return f"{taken:.1f} s" if taken >= 1 else f"{1000 * taken:.1f} ms"

    header = (f"{title}, median", *(version.name for version in work.versions), "Times as fast")
    return table(
        header, *((n, shown(old), shown(new), f"{old / new:.2f}") for n, (old, new) in rows)
    )


def main() -> None:
    parts: dict[str, Callable[[], str]] = {
        "api": lambda: picks_by_api(work, arguments.requests),
        "page": lambda: picks_page(work, arguments.requests),
        "retrain": lambda: retrain(work, arguments.retrains),
        "load": lambda: load_test(work, arguments.seconds),
        "quality": lambda: served_quality.compare(work, arguments.data),
    }
    parser = argument_parser(__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--requests", type=int, default=100, help="for each median")
    parser.add_argument("--retrains", type=int, default=2, help="of each version")
    parser.add_argument("--seconds", type=int, default=45, help="of load on each version")
    parser.add_argument(
        "--data", nargs="+", choices=data.BY_NAME, default=list(data.BY_NAME), help="for quality"
    )
    arguments = parser.parse_args()
    work = Workspace(arguments.work, arguments.commit)
    for part in arguments.parts:
        print(parts[part](), flush=True)


if __name__ == "__main__":
    main()
