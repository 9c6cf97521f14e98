import shutil
from importlib.util import find_spec

import pytest


@pytest.fixture
def spark(monkeypatch):
    """Skips without Spark. Keeps it on loopback, and its Java quick to start."""
    if not find_spec("pyspark") or not shutil.which("java"):
        pytest.skip("Install Java 17, run `python3 run.py add-spark`; see docs/running/spark.md.")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
