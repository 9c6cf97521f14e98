import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from ratefive.domain.errors import BusyError
from ratefive.services.jobs import runner
from ratefive.services.training import snapshots
from tests.support.forms import post, sign_in_as_admin
from tests.support.processes import RATEFIVE, environment, wait_for


@pytest.fixture
def admin(client):
    return sign_in_as_admin(client)


def page_after_job(admin):
    wait_for(lambda: not admin.get("/admin/job").json["running"])
    return admin.get("/admin/").text


def numbers(site):
    return [snapshot.number for snapshot in snapshots.history(site)]


def test_retraining_runs_beside_the_old_model_and_can_be_rolled_back(admin, camps_site):
    assert post(admin, "/admin/retrain", seed="7", factors="").status_code == 303
    assert admin.get("/admin/job").json["running"]
    assert admin.post("/api/v1/picks", json={"ratings": []}).status_code == 200

    assert "Snapshot 2 is in service" in page_after_job(admin)
    assert snapshots.history(camps_site)[0].record.settings["seed"] == 7
    post(admin, "/admin/snapshots/1/serve")
    assert camps_site.snapshots.in_service() == 1
    page = admin.get("/admin/").text
    assert "snapshot 1 has been put in service" in page
    assert "Snapshot 2 is in service" not in page


def test_a_snapshot_that_is_held_back_is_not_told_as_a_success(admin, camps_site):
    model, (first,) = snapshots.model_in_service(camps_site), snapshots.history(camps_site)
    with runner.running(camps_site, "train") as job:
        snapshots.publish(camps_site, model, replace(first.record, held_back="it is worse."))
        job.succeed("Snapshot 2 waits for your word.")
    page = admin.get("/admin/").text
    assert "Last job (train): held back." in page
    assert "notice success" not in page


def test_a_cancelled_run_publishes_nothing(admin, camps_site):
    post(admin, "/admin/retrain")
    post(admin, "/admin/job/cancel")
    assert "cancelled" in page_after_job(admin)
    assert numbers(camps_site) == [1]


def test_the_page_says_why_a_run_failed(admin, camps_site):
    post(admin, "/admin/retrain", learning_rate="10")
    assert "diverged" in page_after_job(admin)
    assert numbers(camps_site) == [1]


@pytest.mark.parametrize("value", ["0", "1.5", "nan", "--help", "9" * 5000])
def test_a_bad_setting_starts_nothing(admin, value):
    response = post(admin, "/admin/retrain", factors=value)
    assert response.status_code == 422
    assert "Factors must be a whole number" in response.text
    assert not admin.get("/admin/job").json["running"]


def test_twelve_clicks_at_once_start_one_job(admin, camps_site):
    def click(_):
        try:
            runner.start(camps_site, "train")
        except BusyError:
            return False
        return True

    with ThreadPoolExecutor(12) as pool:
        assert sum(pool.map(click, range(12))) == 1
    page_after_job(admin)
    assert numbers(camps_site) == [2, 1]


def test_a_killed_job_leaves_nothing_stuck(admin, camps_home):
    job = subprocess.Popen([*RATEFIVE, "train"], env=environment(camps_home))
    wait_for(lambda: admin.get("/admin/job").json["running"])
    os.kill(job.pid, signal.SIGKILL)
    job.wait()

    assert "cut off" in admin.get("/admin/").text
    post(admin, "/admin/retrain")
    assert "is in service" in page_after_job(admin)
