import os
import shutil
import signal
import subprocess
import threading
from dataclasses import replace

import pytest

from ratefive.domain.errors import RateFiveError
from ratefive.services.datasets.releases import RELEASES
from ratefive.services.enriching import from_wikimedia, long_tail, preferences, updates
from ratefive.services.enriching.from_wikimedia import update
from ratefive.services.enriching.updates import coverage
from ratefive.services.jobs import runner, schedule
from ratefive.services.training import snapshots, trainer
from tests.support import data_sets
from tests.support.data_sets import quietly
from tests.support.forms import post, sign_in_as_admin
from tests.support.pages import words_of
from tests.support.personal_files import bring, imdb, said
from tests.support.processes import RATEFIVE, environment, serving, wait_for


@pytest.fixture
def release(stand_in, tmp_path, monkeypatch):
    """A tiny ml-32m at the stand-in. It adds film 31 to the two camps, and Wikidata has film 32."""
    listed = [*data_sets.plain_films(30), (31, "Orbit (2023)", "Drama")]
    links = [(n, 9_000_000 + n, 700_000 + n) for n, _, _ in listed]
    ratings = [*data_sets.two_camps(), (1, 31, 4)]
    folder = data_sets.write_data_set(tmp_path / "ml-32m", listed, ratings, links)
    shutil.make_archive(folder, "zip", tmp_path, "ml-32m")
    stand_in.files["/movielens/ml-32m.zip"] = folder.with_suffix(".zip").read_bytes()
    monkeypatch.setitem(RELEASES, "ml-32m", replace(RELEASES["ml-32m"], sha256=None))
    stand_in.add_film(1, "Amber", summary="A heist.")
    stand_in.add_film(32, "Paper Moons", "2024-05-01", summary="A chase.")


@pytest.fixture
def held_job(site, stand_in, release):
    """`ratefive update`, in the middle of its first request to Wikipedia."""
    data_sets.load_and_train(site, "ml-32m")  # a child process would insist on the real checksum
    released = threading.Event()
    stand_in.interfere = lambda r: r.path == "/w/api.php" and released.wait() and None
    job = subprocess.Popen(
        [*RATEFIVE, "update"], env=environment(site.settings.home, **stand_in.settings)
    )
    wait_for(lambda: stand_in.asked("/w/api.php") or job.poll() is not None)

    def kill():
        os.kill(job.pid, signal.SIGKILL)
        job.wait()
        released.set()

    yield kill
    job.kill()
    released.set()


def test_one_job_fetches_the_most_wanted_first_and_repeats_nothing(site, stand_in, release):
    rows = ("tt9000031", "Orbit", "Movie", 2023, 8), ("tt9000032", "Paper Moons", "Movie", 2024, 6)
    bring(site, "me", imdb(*rows))
    told = update(site, quietly)
    order = ("Imported films added: 1.", "Snapshot 2", "Summaries fetched: 2.", "Loaded ml-32m")
    assert sorted(order, key=told.index) == list(order)
    assert said(site, "me") == {"Orbit 2023": 4, "Paper Moons 2024": 3}
    assert snapshots.model_in_service(site).listed.sum() == 32

    published = site.snapshots.numbers()
    stand_in.requests.clear()
    update(site, quietly)
    assert site.snapshots.numbers() == published
    assert stand_in.asked("tt9000001") == stand_in.asked("ml-32m") == []


@pytest.mark.parametrize(
    ("refused", "failed", "worked"),
    [
        ("ml-32m.zip", "Loading ml-32m failed", "Summaries fetched: 1."),
        ("T00:00:00Z", "Adding new films failed", "Summaries fetched: 1."),
        ("/w/api.php", "Describing films failed", "Loaded ml-32m"),
    ],
)
def test_a_failed_step_stops_no_other(site, stand_in, release, refused, failed, worked):
    stand_in.interfere = lambda r: refused in f"{r.path} {r.fields}" and (403, {}, b"")
    with pytest.raises(RateFiveError), runner.running(site, "update") as job:
        update(site, job.report)
    cause, steps = runner.status(site).error.split("Steps finished: ")
    assert cause.startswith(failed)
    assert cause.count("HTTP 403") == 1
    assert worked in steps


def test_the_long_tail_keeps_no_job_out_and_is_published(site, stand_in, monkeypatch):
    monkeypatch.setattr(from_wikimedia, "FILMS_DESCRIBED_FIRST", 1)
    stand_in.add_film(21, "Upland", summary="Nobody rated it.")
    from_wikimedia.enrich_from_wikimedia(site, quietly)
    assert (coverage(site).with_summary, long_tail.is_wanted(site)) == (0, True)

    released = threading.Event()
    stand_in.interfere = lambda r: r.path == "/w/api.php" and released.wait(30) and None
    env = environment(site.settings.home, **stand_in.settings)
    with subprocess.Popen([*RATEFIVE, "describe", "--resume"], env=env) as tail:
        wait_for(lambda: stand_in.asked("/w/api.php") or tail.poll() is not None)
        with runner.running(site, "train") as job:
            job.succeed(trainer.train(site, {}, job.report).outcome)
        released.set()
    assert (tail.returncode, coverage(site).with_summary) == (0, 1)
    assert (site.snapshots.in_service(), long_tail.is_wanted(site)) == (3, False)


def test_the_admin_can_stop_the_long_tail(site, stand_in, client):
    long_tail.set_wanted(site, True)
    assert "Stop describing" in words_of(sign_in_as_admin(client).get("/admin/descriptions"))
    post(client, "/admin/descriptions/stop")
    with pytest.raises(runner.CancelledError):
        long_tail.describe_rest(site, quietly)
    assert stand_in.requests == []


def test_the_schedule_starts_what_the_owner_chose(site, client, monkeypatch):
    started = []
    monkeypatch.setattr(runner, "start", lambda _site, name, *_, **__: started.append(name))

    def fetching_jobs():
        schedule.run_due(site, {})
        return [name for name in started if name in ("update", "enrich")]

    assert fetching_jobs() == []
    post(sign_in_as_admin(client), "/admin/descriptions/choices", weekly="on")
    assert fetching_jobs() == fetching_jobs() == ["enrich"]
    preferences.ask_for_update(site)
    assert fetching_jobs() == fetching_jobs() == ["enrich", "update"]
    monkeypatch.setattr(updates, "WEEK", 0)
    assert fetching_jobs() == ["enrich", "update", "enrich"]


def test_a_stored_contact_is_checked_and_sent(site_at, camps_home, stand_in, client):
    site = site_at(camps_home, **stand_in.settings | {"contact": None})
    sign_in_as_admin(client)
    for text, status in (("me@example.net", 303), ("me@example.net\r\nX: y", 422), ("me", 422)):
        assert post(client, "/admin/descriptions/choices", contact=text).status_code == status
    assert preferences.contact(site_at(camps_home, **stand_in.settings)) == "admin@example.org"
    from_wikimedia.enrich_from_wikimedia(site, quietly)
    assert {"(me@example.net)" in each.user_agent for each in stand_in.requests} == {True}


def test_a_killed_job_resumes_when_the_server_starts(site, stand_in, held_job):
    held_job()
    with serving(site.settings.home, wait=False, **stand_in.settings):
        wait_for(lambda: runner.status(site).state not in ("running", "cut off"))
    assert "Snapshot 3 is in service" in runner.status(site).message
    assert coverage(site).with_summary == 1
    assert len(stand_in.asked("tt9000001")) == len(stand_in.asked("ml-32m.zip")) == 1


def test_a_cancelled_job_stays_stopped_until_the_button_is_pressed(site, client, held_job):
    post(sign_in_as_admin(client), "/admin/job/cancel")
    held_job()
    assert "Downloads" not in words_of(client.get("/admin/"))
    assert not runner.status(site).running
    post(client, "/admin/update")
    wait_for(lambda: not runner.status(site).running)
    assert "With a summary1" in words_of(client.get("/admin/descriptions"))


def test_the_admin_page_opens_with_the_button_and_says_what_it_downloads(client, stand_in):
    page = words_of(sign_in_as_admin(client).get("/admin/"))
    order = ("MovieLens ml-32m", "239 MB", "Get newer films and descriptions", "Retrain the model")
    assert sorted(order, key=page.index) == list(order)
    assert stand_in.requests == []
