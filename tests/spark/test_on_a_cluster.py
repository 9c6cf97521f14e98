"""The real command, on a standalone master and two workers on loopback."""

import os
import secrets
import signal
import subprocess
from contextlib import ExitStack, suppress
from importlib.resources import files

import pytest

from ratefive.services.training import snapshots
from tests.support.processes import free_port, ratefive, wait_for

# A master and a worker can't turn their web pages off, so a key that nobody keeps shuts them.
SETTINGS = f"""
spark.ui.filters org.apache.spark.ui.JWSFilter
spark.org.apache.spark.ui.JWSFilter.param.secretKey {secrets.token_urlsafe(48)}
spark.master.rest.enabled false
spark.ui.enabled false
spark.driver.host 127.0.0.1
spark.executor.memory 512m
"""


@pytest.fixture
def master(spark, tmp_path, monkeypatch):
    (tmp_path / "spark-defaults.conf").write_text(SETTINGS)
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    monkeypatch.setenv("SPARK_LOCAL_DIRS", str(tmp_path / "scratch"))
    monkeypatch.setenv("SPARK_HOME", str(files("pyspark")))
    port, log = free_port(), tmp_path / "cluster.log"
    url = f"spark://127.0.0.1:{port}"

    def end(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    with ExitStack() as stack, log.open("a") as output:

        def start(role, *arguments):
            command = [files("pyspark") / "bin/spark-class", f"org.apache.spark.deploy.{role}"]
            command += ["--host", "127.0.0.1", "--webui-port", "0", *map(str, arguments)]
            process = subprocess.Popen(
                command, stdout=output, stderr=output, start_new_session=True
            )
            stack.callback(end, process)

        start("master.Master", "--port", port)
        for name in ("first", "second"):
            size = ["--cores", 1, "--memory", "512m"]
            start("worker.Worker", *size, "--work-dir", tmp_path / name, url)
        wait_for(lambda: log.read_text().count("Successfully registered with master") == 2)
        yield url


def test_two_workers_share_the_training(master, camps_site, tmp_path):
    home = camps_site.settings.home
    quick = ["--factors", 2, "--epochs", 2, "--seed", 7]

    result = ratefive(home, "train", "--engine", "spark", "--master", master, *quick)

    assert result.returncode == 0, result.stderr
    *progress, outcome = result.stderr.splitlines()
    assert all("% " in line for line in progress)
    assert "Snapshot 2" in outcome
    record = snapshots.history(camps_site)[0].record
    assert (record.engine, record.settings["seed"]) == ("spark", 7)
    assert record.scores["rmse"] < record.scores["baseline_rmse"] / 2
    logs = [path.read_text() for path in tmp_path.glob("*/app-*/*/stderr")]
    assert ["Finished task" in log for log in logs] == [True, True]
    assert any("part-00001.csv" in log for log in logs)
    assert not (home / "spark").exists()
