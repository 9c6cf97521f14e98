import shutil

import pytest

from ratefive.services.exploring.results import EXPLORATIONS, current
from ratefive.services.jobs import runner, schedule
from ratefive.services.training.trainer import train
from tests.support.data_sets import load_and_train, plain_films, quietly, two_camps, write_data_set
from tests.support.forms import sign_in_as_admin
from tests.support.processes import serving, wait_for


def test_a_server_explores_each_new_snapshot_by_itself(camps_site):
    with runner.running(camps_site, "train") as job:
        job.end(runner.State.DONE, train(camps_site, {}, quietly).outcome)
    with serving(camps_site.settings.home) as server:
        assert "A map of" in server.get("/explore")[1]  # the last one serves meanwhile
        wait_for(lambda: EXPLORATIONS.latest(camps_site).snapshot == 2)
    assert runner.status(camps_site).name == "train"  # the admin still reads that job's news


def test_exploring_neither_blocks_nor_joins_another_job(camps_site):
    shutil.rmtree(camps_site.settings.home / "results")
    with (
        pytest.raises(runner.CancelledError, match="gave way"),
        runner.running(camps_site, "explore") as exploring,
        runner.running(camps_site, "train"),
    ):
        exploring.report("Counting", 0.5)
    gave_way = runner.status(camps_site, runner.Lane.EXPLORE)
    with runner.running(camps_site, "train"):
        schedule.run_due(camps_site, {})
    assert runner.status(camps_site, runner.Lane.EXPLORE) == gave_way


def test_a_failure_is_not_tried_again_at_once_and_only_the_admin_reads_why(camps_site, client):
    shutil.rmtree(camps_site.settings.home / "results")
    with pytest.raises(MemoryError), runner.running(camps_site, "explore"):
        raise MemoryError
    schedule.run_due(camps_site, {})
    assert runner.status(camps_site, runner.Lane.EXPLORE).state == "failed"
    page = client.get("/explore").text
    assert ("couldn’t be made" in page, "memory" in page) == (True, False)
    assert "ran out of memory" in sign_in_as_admin(client).get("/admin/catalogue").text


def test_results_of_another_data_set_are_remade_even_under_the_same_number(camps_site, tmp_path):
    shutil.rmtree(camps_site.snapshots.path)
    other = write_data_set(tmp_path / "next", plain_films(20), two_camps())
    assert load_and_train(camps_site, other).number == EXPLORATIONS.latest(camps_site).snapshot
    schedule.run_due(camps_site, {})
    assert len(wait_for(lambda: current(camps_site)).film_ids) == 20
