"""Fifty visitors use a real server on loopback, while it retrains and changes its data set.

Run it alone, on two folders from `benchmarks.synthetic`:
`python -m benchmarks.load_test FIRST SECOND`.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode
from zipfile import ZIP_DEFLATED, ZipFile

from locust import FastHttpUser, constant_throughput, task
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
from ratefive.services.jobs import runner
from ratefive.services.site import Site, open_site
from ratefive.settings import Settings
from ratefive.store import visitors
from tests.support.forms import csrf_token_in
from tests.support.processes import ADMIN_PASSWORD, Server, ratefive, serving

VISITORS = 50
REQUESTS_A_SECOND = 4  # at most, by each: many times a person's pace, and leaves the jobs some time
MOMENTS = 10  # lines in the table over time


@dataclass
class Tally:
    acknowledged: Counter[tuple[int, float]] = field(default_factory=Counter)  # film id, stars
    statuses: Counter[int] = field(default_factory=Counter)  # 0 where there was no answer
    ended: list[runner.Status] = field(default_factory=list)
    moments: list[tuple[object, ...]] = field(default_factory=list)
    largest_log: int = 0


def visitor_class(url: str, films: list[Listed], tally: Tally) -> type[FastHttpUser]:
    seeds = iter(range(VISITORS))

    class Visitor(FastHttpUser):
        host = url
        wait_time = constant_throughput(REQUESTS_A_SECOND)

        def on_start(self) -> None:
            self.chance = random.Random(next(seeds))
            # A new site numbers its films in the order of the file.
            self.unrated = self.chance.sample(range(1, len(films) + 1), len(films))
            self.token = csrf_token_in(self.client.get("/", name="Arrive").text)

        @task(2)
        def rate(self) -> None:
            film_id, stars = self.unrated.pop(), self.chance.randint(1, 10) / 2
            form = {"csrf_token": self.token, "stars": stars}
            headers = {"Accept": "application/json"}  # as the page's script asks
            answer = self.client.post(f"/films/{film_id}/rate", form, name="Rate", headers=headers)
            if answer.status_code == 200:
                tally.acknowledged[film_id, stars] += 1

        @task(2)
        def search(self) -> None:
            query = urlencode({"q": typed(self.chance.choice(films), self.chance)})
            self.client.get(f"/search/suggestions?{query}", name="Search")

        @task(1)
        def picks(self) -> None:
            self.client.get("/picks", name="Picks page")

    return Visitor


def zipped(folder: Path, target: Path) -> Path:
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for file in folder.iterdir():
            archive.write(file, f"{folder.name}/{file.name}")
    return target


def start_job(admin: Browser, archive: Path | None) -> None:
    """A change to this data set, which ends with a retrain, or else a retrain alone."""
    if archive:
        files = {"archive": (archive.name, archive.read_bytes())}
        admin.post_form("/admin/data/archive", files=files).raise_for_status()
    else:
        admin.post_form("/admin/retrain").raise_for_status()


def keep_busy(
    site: Site, server: Server, start_next: Callable[[], None], seconds: int, tally: Tally
) -> None:
    """Has job follow job, and watches the server, until time is up."""
    log = site.settings.home / "ratefive.db-wal"
    started = since = time.monotonic()
    answered = 0
    for moment in range(1, MOMENTS + 1):
        while True:
            time.sleep(0.2)
            tally.largest_log = max(tally.largest_log, log.stat().st_size)
            if not (job := runner.status(site)).running:
                tally.ended.append(job)
                print(
                    runner.log_path(site).read_text() if job.error else job.message, file=sys.stderr
                )
                start_next()
            if (now := time.monotonic()) >= started + seconds * moment / MOMENTS:
                break
        rate = (tally.statuses.total() - answered) / (now - since)
        answered, since = tally.statuses.total(), now
        memory = ", ".join(f"{each:.0f}" for each in private_megabytes(server))
        tally.moments.append(
            (round(now - started), round(rate), memory, f"{job.name}: {job.stage}")
        )
        print(*tally.moments[-1], sep="\t", file=sys.stderr)


def stop_job(site: Site) -> None:
    runner.cancel(site)
    while runner.status(site).running:
        time.sleep(0.2)


def report(site: Site, locust: Environment, tally: Tally) -> str:
    with site.database.reading() as connection:
        given = visitors.all_ratings(connection, "film")
    stored = Counter((film_id, stars) for _, film_id, stars in given)
    total = locust.stats.total
    server_errors = sum(count for status, count in tally.statuses.items() if status >= 500)
    ended = (f"{j.name} {j.state} in {j.updated_at - j.started_at:.0f} s" for j in tally.ended)
    summary = table(
        ("", "Result"),
        ("Requests", f"{total.num_requests:,}, or {total.total_rps:.0f} a second"),
        ("5xx / other failures", f"{server_errors} / {total.num_failures - server_errors}"),
        ("Ratings acknowledged", f"{tally.acknowledged.total():,}"),
        ("Of those, missing from the database", (tally.acknowledged - stored).total()),
        ("Jobs that ended", ", ".join(ended)),
        ("Largest write-ahead log", f"{tally.largest_log / MEGABYTE:.0f} MB"),
    )
    times = table(
        ("Request", "Count", "Median, ms", "95th percentile", "Longest"),
        *(
            (
                name,
                f"{own.num_requests:,}",
                *(round(own.get_response_time_percentile(p)) for p in (0.5, 0.95, 1)),
            )
            for (name, _), own in sorted(locust.stats.entries.items())
        ),
    )
    header = ("Second", "Requests a second", "Each worker's own memory, MB", "Job")
    failures = (
        f"{each.occurrences} × {each.name}: {each.error}" for each in locust.stats.errors.values()
    )
    return "\n".join((summary, times, table(header, *tally.moments), *failures))


def load_test(home: Path, folders: list[Path], seconds: int, workers: int) -> str:
    if (prepared := ratefive(home, "load", "--train", folders[0])).returncode:
        sys.exit(prepared.stderr)
    site, tally = open_site(Settings(home=home)), Tally()
    first, second = (zipped(each, home.with_name(f"{n}.zip")) for n, each in enumerate(folders))
    to_do = cycle((None, second, first))
    with serving(home, workers=workers, rate_limits="off", admin_password=ADMIN_PASSWORD) as server:
        admin = Browser(server)
        admin.post_form("/admin/sign-in", password=ADMIN_PASSWORD).raise_for_status()
        start_job(admin, next(to_do))
        visitor = visitor_class(server.url, listed_films(folders[0]), tally)
        locust = Environment(user_classes=[visitor], stop_timeout=30)
        locust.events.request.add_listener(
            lambda response, **_: tally.statuses.update([response.status_code])
        )
        runner = locust.create_local_runner()
        runner.start(VISITORS, spawn_rate=VISITORS)
        try:
            keep_busy(site, server, lambda: start_job(admin, next(to_do)), seconds, tally)
        finally:
            runner.quit()
            stop_job(site)
    return report(site, locust, tally)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs=2, type=lambda text: Path(text).resolve())
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(
            load_test(
                Path(scratch, "home"), arguments.folders, arguments.seconds, arguments.workers
            )
        )


if __name__ == "__main__":
    main()
