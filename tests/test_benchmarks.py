"""The benchmarks are run by hand, so nothing else notices when a name that they import moves."""

import importlib
import tomllib

import pytest

from tests.support.processes import ROOT

GROUPS = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
OPTIONAL = {*GROUPS["benchmarks"], *GROUPS["race"], "pyspark", "py4j"}


@pytest.mark.parametrize("script", sorted(path.stem for path in ROOT.glob("benchmarks/*.py")))
def test_every_benchmark_can_be_imported(script, monkeypatch):
    monkeypatch.setenv("LOCUST_SKIP_MONKEY_PATCH", "1")  # or it patches this process's sockets
    try:
        importlib.import_module(f"benchmarks.{script}")
    except ModuleNotFoundError as error:
        if error.name not in OPTIONAL:
            raise
        pytest.skip(f"It needs {error.name}.")
