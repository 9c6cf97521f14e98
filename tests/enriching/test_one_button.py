import os
import shutil
import signal
import subprocess
import threading
from dataclasses import replace

import pytest

from ratefive.domain.errors import RateFiveError
from ratefive.services.datasets.releases import RELEASES
from ratefive.services.enriching.from_wikimedia import update
from ratefive.services.enriching.updates import coverage
from ratefive.services.jobs import runner
from ratefive.services.training import snapshots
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


def test_one_job_loads_trains_enriches_and_matches_and_repeats_nothing(site, stand_in, release):
    rows = ("tt9000031", "Orbit", "Movie", 2023, 8), ("tt9000032", "Paper Moons", "Movie", 2024, 6)
    bring(site, "me", imdb(*rows))
    assert update(site, quietly).startswith(
        "Films added: 1. Summaries fetched: 2. Imported rows newly matched: 1. "
        "Snapshot 3 is in service"
    )
    assert said(site, "me") == {"Orbit 2023": 4, "Paper Moons 2024": 3}
    assert snapshots.model_in_service(site).listed.sum() == 32

    stand_in.requests.clear()
    update(site, quietly)
    assert site.snapshots.numbers() == [3, 2, 1]
    assert stand_in.requests == stand_in.asked("sitelinks")  # it only looks for new releases


def test_a_failed_job_says_which_steps_it_finished(site, stand_in, release):
    stand_in.interfere = lambda request: (403, {}, b"") if request.path == "/w/api.php" else None
    with pytest.raises(RateFiveError), runner.running(site, "update") as job:
        update(site, job.report)
    cause, steps = runner.status(site).error.split("Steps finished: ")
    assert "HTTP 403" in cause
    assert steps.startswith("Loaded ml-32m")
    assert "Trained snapshot 2" in steps
    assert "Described" not in steps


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
