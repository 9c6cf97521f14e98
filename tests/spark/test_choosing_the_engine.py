"""What `ratefive train` says before any Spark starts."""

import sys

import pytest
from click.testing import CliRunner

from ratefive.cli import main
from ratefive.services.training.trainer import train
from tests.support.data_sets import quietly


@pytest.fixture
def refusal(camps_home):
    def run(*arguments, **environment):
        environment["RATEFIVE_HOME"] = str(camps_home)
        result = CliRunner().invoke(main, ["train", *arguments], env=environment)
        assert result.exit_code == 1
        (sentence,) = result.stderr.splitlines()
        return sentence

    return run


def test_a_master_without_spark_is_refused(refusal):
    assert "--engine spark" in refusal("--master", "local[2]")


def test_spark_takes_no_learning_rate(refusal):
    assert "no learning rate" in refusal("--engine", "spark", "--learning-rate", "0.1")


def test_without_the_extra_it_says_how_to_get_it(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "add-spark" in refusal("--engine", "spark")


def test_without_java_it_says_so(refusal, spark, tmp_path):
    assert "Java 17" in refusal("--engine", "spark", JAVA_HOME="", PATH=str(tmp_path))
    assert "JAVA_HOME" in refusal("--engine", "spark", JAVA_HOME=str(tmp_path))


def test_any_training_removes_what_a_killed_spark_run_left(camps_site):
    left = camps_site.settings.home / "spark"
    left.mkdir()
    (left / "part-00001.csv").write_text("0,0,0.5\n")
    assert train(camps_site, {}, quietly).record.engine == "svdpp"
    assert not left.exists()
