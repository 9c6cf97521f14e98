import socket

import pytest

from ratefive.services.jobs import runner
from tests.support.processes import ratefive


def assert_one_sentence(result, cause):
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    assert cause in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["load", "no-such.zip"], "no-such.zip"),
        (["train"], "No data set is loaded"),
        (["train", "--factors", "many"], "Factors must be a whole number"),
        (["passwd"], "at least 8 characters"),
    ],
)
def test_a_failure_is_one_sentence(tmp_path, arguments, cause):
    assert_one_sentence(ratefive(tmp_path / "home", *arguments), cause)


def test_a_bad_setting_is_named(tmp_path):
    assert_one_sentence(ratefive(tmp_path, "train", rate_limits="maybe"), "RATEFIVE_RATE_LIMITS")
    assert_one_sentence(ratefive(tmp_path, "train", database_url="x"), "RATEFIVE_DATABASE_URL")
    (tmp_path / "file").touch()
    assert_one_sentence(ratefive(tmp_path / "file", "train"), "RATEFIVE_HOME")


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "ratefive.db").write_text("These are no tables. " * 100)
    assert_one_sentence(ratefive(tmp_path, "train"), "file is not a database")


def test_a_port_in_use_is_named(camps_home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = ratefive(camps_home, "serve", "--port", taken.getsockname()[1])
    assert_one_sentence(result, "is in use")


def test_only_one_job_runs_at_a_time(camps_site):
    with runner.running(camps_site, "load"):
        assert_one_sentence(ratefive(camps_site.settings.home, "train"), "Another job is running")
