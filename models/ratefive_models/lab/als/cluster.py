"""A Spark session whose work can be watched and stopped, and whose failures are one sentence."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO, TypeVar

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from ratefive_models.errors import ClusterError

SECONDS_BETWEEN_LOOKS = 0.2

Result = TypeVar("Result")


@dataclass(frozen=True)
class Cluster:
    session: SparkSession
    folder: Path  # at the same path for the driver and every executor

    def watch(self, work: Callable[[], Result], on_stages: Callable[[int], None]) -> Result:
        """`on_stages` often gets the number of Spark's stages seen so far; it may raise to stop."""
        context = self.session.sparkContext
        seen: set[int] = set()
        with ThreadPoolExecutor(1) as thread:
            working = thread.submit(work)
            try:
                while not working.done():
                    seen.update(context.statusTracker().getActiveStageIds())
                    on_stages(len(seen))
                    wait([working], SECONDS_BETWEEN_LOOKS)
            finally:
                while not working.done():  # it may be between two of Spark's jobs
                    context.cancelAllJobs()
                    wait([working], SECONDS_BETWEEN_LOOKS)
            return working.result()


@contextmanager
def connect(master: str, folder: Path, log: Path) -> Iterator[Cluster]:
    """Spark writes to `log`. The caller removes `folder` afterwards."""
    log.write_text("")
    with log.open("a") as output:
        with _explained(f"Spark couldn't start on {master}; check that address, and Java", log):
            session = _start(master, folder, output)
        try:
            with _explained("Spark failed; check that its workers can use the data folder", log):
                session.sparkContext.setCheckpointDir(f"file://{folder / 'checkpoints'}")
                yield Cluster(session, folder)
        finally:
            with suppress(Py4JError, ConnectionError):  # Java may be gone already
                session.stop()


def _start(master: str, folder: Path, output: TextIO) -> SparkSession:
    settings = SparkConf().setMaster(master).setAppName("Rate Five")
    settings.set("spark.ui.enabled", "false").set("spark.ui.showConsoleProgress", "false")
    settings.set("spark.sql.warehouse.dir", (folder / "warehouse").as_uri())
    if master.startswith("local"):  # so that no other machine can connect
        settings.set("spark.driver.host", "127.0.0.1").set("spark.driver.bindAddress", "127.0.0.1")
    # Launched here only to redirect its output. PySpark keeps one Java for the whole process,
    # and Java ends with that process however it ends.
    java = SparkContext._gateway or launch_gateway(settings, {"stdout": output, "stderr": output})
    return SparkSession(SparkContext(conf=settings, gateway=java))


@contextmanager
def _explained(advice: str, log: Path) -> Iterator[None]:
    try:
        yield
    except (Py4JError, PySparkException, ConnectionError) as error:
        with log.open("a") as output:
            print(error, file=output)
        raise ClusterError(f"{advice}, and see {log} for the cause.") from error
