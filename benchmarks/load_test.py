"""Fifty visitors use a real server on loopback, while it retrains and changes its data set.

    python -m benchmarks.load_test WORK

It runs on a commit and then on the working tree, as `benchmarks.beside_release` does. Each visitor
sends the next request as soon as the last is answered.
"""

import random
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode

from locust import FastHttpUser, task
from locust.env import Environment

from benchmarks.sites import (
    MEGABYTE,
    Browser,
    Listed,
    listed_films,
    private_megabytes,
    table,
    typed,
)
from benchmarks.versions import Version, Workspace, argument_parser, making
from tests.support.forms import csrf_token_in
from tests.support.processes import ADMIN_PASSWORD, Server

VISITORS = 50
FIRST, SECOND = "1m", "10m"  # the synthetic sets between which the site changes
WARM_UP_SECONDS = 5  # for workers to build their indexes; failures count, but not speed

Figures = dict[str, object]


@dataclass
class Tally:
    visitors: list[FastHttpUser] = field(default_factory=list)
    statuses: Counter[int] = field(default_factory=Counter)  # 0 where there was no answer
    ended_jobs: list[str] = field(default_factory=list)
    largest_log: int = 0


def visitor_class(url: str, films: list[Listed], tally: Tally) -> type[FastHttpUser]:
    class Visitor(FastHttpUser):
        host = url

        def on_start(self) -> None:
            self.chance = random.Random(len(tally.visitors))
            self.acknowledged: dict[int, float] = {}
            tally.visitors.append(self)
            # A synthetic set numbers its films as a new site does.
            self.unrated = self.chance.sample([film.movielens_id for film in films], len(films))
            self.token = csrf_token_in(self.client.get("/", name="Arrive").text)

        @task(2)
        def rate(self) -> None:
            film_id, stars = self.unrated.pop(), self.chance.randint(1, 10) / 2
            form = {"csrf_token": self.token, "stars": stars}
            headers = {"Accept": "application/json"}  # as the page's script asks
            answer = self.client.post(f"/films/{film_id}/rate", form, name="Rate", headers=headers)
            if answer.status_code == 200:
                self.acknowledged[film_id] = stars

        @task(2)
        def search(self) -> None:
            query = urlencode({"q": typed(self.chance.choice(films), self.chance)})
            self.client.get(f"/search/suggestions?{query}", name="Search")

        @task(1)
        def picks(self) -> None:
            self.client.get("/picks", name="Picks page")

    return Visitor


def lost_ratings(visitor: FastHttpUser) -> int:
    """Those that the site acknowledged, and that the visitor's own export lacks."""
    entries = visitor.client.get("/export/everything").json()["entries"]
    exported = {(entry.get("movielens_id"), entry.get("stars")) for entry in entries}
    return len(visitor.acknowledged.items() - exported)


def zipped(work: Workspace, name: str) -> Path:
    if not (archive := work.folder / f"{name}.zip").exists():
        with making(archive) as new:
            shutil.make_archive(str(new.with_suffix("")), "zip", work.data_set(name).parent, name)
    return archive


def start_job(admin: Browser, archive: Path | None) -> None:
    """A change to this data set, which ends with a retrain, or else a retrain alone."""
    if archive:
        files = {"archive": (archive.name, archive.read_bytes())}
        admin.post_form("/admin/data/archive", files=files).raise_for_status()
    else:
        admin.post_form("/admin/retrain").raise_for_status()


def job_starter(
    server: Server, archives: Iterator[Path | None], tally: Tally
) -> Callable[[], None]:
    """Starts the first job, and gives a function that starts the next if the last has ended."""
    admin = Browser(server)
    admin.post_form("/admin/sign-in", password=ADMIN_PASSWORD).raise_for_status()
    start_job(admin, next(archives))

    def start_next() -> None:
        if not admin.get("/admin/job").json()["running"]:
            outcome = re.search(r"Last job \((\w+)\): (\w+)", admin.get("/admin/").text)
            tally.ended_jobs.append(" ".join(outcome.groups()) if outcome else "unknown")
            start_job(admin, next(archives))

    return start_next


def keep_busy(home: Path, start_next_job: Callable[[], None], seconds: int, tally: Tally) -> float:
    """Has job follow job until time is up. Gives the requests answered in a second."""
    time.sleep(WARM_UP_SECONDS)
    started, answered = time.monotonic(), tally.statuses.total()
    while time.monotonic() < started + seconds:
        tally.largest_log = max(tally.largest_log, (home / "ratefive.db-wal").stat().st_size)
        start_next_job()
        time.sleep(1)
    return (tally.statuses.total() - answered) / (time.monotonic() - started)


def report(server: Server, locust: Environment, tally: Tally) -> Figures:
    server_errors = sum(count for status, count in tally.statuses.items() if status >= 500)
    for failure in locust.stats.errors.values():
        print(f"{failure.occurrences} × {failure.name}: {failure.error}", file=sys.stderr)
    times = {
        f"{name}: median / 95th percentile / longest, ms": " / ".join(
            f"{own.get_response_time_percentile(share):,.0f}" for share in (0.5, 0.95, 1)
        )
        for (name, _), own in sorted(locust.stats.entries.items())
    }
    other_failures = locust.stats.total.num_failures - server_errors
    return {
        "5xx / other failures": f"{server_errors} / {other_failures}",
        "Ratings acknowledged": f"{sum(len(each.acknowledged) for each in tally.visitors):,}",
        "Of those, lost": sum(map(lost_ratings, tally.visitors)),
        **times,
        "Jobs that ended": ", ".join(tally.ended_jobs) or "none",
        "Each worker's own memory": ", ".join(f"{m:.0f} MB" for m in private_megabytes(server)),
        "Largest write-ahead log": f"{tally.largest_log / MEGABYTE:.0f} MB",
    }


def load_test(work: Workspace, version: Version, seconds: int) -> tuple[float, Figures]:
    archives, tally = cycle((None, zipped(work, SECOND), zipped(work, FIRST))), Tally()
    with tempfile.TemporaryDirectory() as scratch:
        home = shutil.copytree(work.home(version, FIRST), Path(scratch, "home"))
        with version.serving(home) as server:
            start_next_job = job_starter(server, archives, tally)
            visitor = visitor_class(server.url, listed_films(work.data_set(FIRST)), tally)
            locust = Environment(user_classes=[visitor], stop_timeout=30)
            locust.events.request.add_listener(
                lambda response, **_: tally.statuses.update([response.status_code])
            )
            runner = locust.create_local_runner()
            runner.start(VISITORS, spawn_rate=VISITORS)
            try:
                rate = keep_busy(home, start_next_job, seconds, tally)
            finally:
                runner.quit()
            return rate, report(server, locust, tally)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--seconds", type=int, default=300, help="of load on each version")
    arguments = parser.parse_args()
    work = Workspace(arguments.work, arguments.commit)
    (old_rate, old), (new_rate, new) = (
        load_test(work, version, arguments.seconds) for version in work.versions
    )
    print(
        table(
            (f"Load test, {arguments.seconds} s", *(version.name for version in work.versions)),
            (
                "Requests a second",
                f"{old_rate:.0f}",
                f"{new_rate:.0f}, {new_rate / old_rate:.2f} ×",
            ),
            *((name, old[name], new[name]) for name in old),
        )
    )


if __name__ == "__main__":
    main()
