import shutil
import time
from contextlib import ExitStack

import pytest

from ratefive.domain.errors import StorageError
from ratefive.services.jobs import runner, schedule
from ratefive.services.jobs.readiness import is_ready
from ratefive.services.jobs.schedule import Chore
from ratefive.store.files import locked
from tests.support.processes import serving, wait_for


def test_each_chore_keeps_its_pace_whatever_the_others_do(empty_site, monkeypatch, caplog):
    done = []

    def chore(name, error=None, **options):
        def run(_site):
            done.append(name)
            if error:
                raise error

        return Chore(name, run, **options)

    chores = (
        chore("buggy", ZeroDivisionError),
        chore("unlucky", StorageError("The disk is full.")),
        chore("hourly", every=3600),
        chore("not due", is_due=lambda _site: False),
    )
    monkeypatch.setattr(schedule, "CHORES", chores)
    next_checks = {}
    for _ in range(2):
        schedule.run_due(empty_site, next_checks)
    assert done == ["buggy", "unlucky", "hourly", "unlucky"]
    assert caplog.text.count("Traceback") == 1


def test_a_job_is_not_started_while_it_runs_or_has_just_failed(empty_site, monkeypatch):
    started = []
    chore = Chore("train", started.append, back_off={runner.State.FAILED: 60})
    monkeypatch.setattr(schedule, "CHORES", [chore])
    with runner.running(empty_site, "train") as job:
        schedule.run_due(empty_site, {})
        job.end(runner.State.FAILED, "No memory.")
    schedule.run_due(empty_site, {})
    assert started == []

    monkeypatch.setattr(time, "time", lambda: job.status.updated_at + 61)
    schedule.run_due(empty_site, {})
    assert started == [empty_site]


@pytest.mark.sqlite
def test_a_server_takes_over_the_chores_when_another_stops(camps_site, monkeypatch):
    home = camps_site.settings.home
    shutil.rmtree(camps_site.snapshots.path)
    monkeypatch.setenv("GUNICORN_CMD_ARGS", "--preload")
    with ExitStack() as other_server:
        other_server.enter_context(locked(home / "schedule.lock"))
        with serving(home, wsgi=True, wait=False) as server:
            wait_for(lambda: server.get("/healthz")[0] == 503)
            assert runner.status(camps_site) is None
            other_server.close()
            wait_for(lambda: is_ready(camps_site))
            server.wait_until_ready()
