"""What fits the star model: our own SVD++ or, with the `spark` extra, Spark's ALS."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ratefive.domain.errors import RateFiveError
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site
from ratefive.services.training.options import SPARK, SVDPP
from ratefive_models.features.svdpp.training import SvdppSettings
from ratefive_models.star_fits import TrainingSettings


@dataclass(frozen=True)
class Engine:
    name: str
    settings: TrainingSettings
    recorded: dict[str, Any]  # its settings, for the history


def open_engine(
    site: Site, options: Mapping[str, Any], spark_master: str | None, report: Report
) -> AbstractContextManager[Engine]:
    shutil.rmtree(_spark_folder(site), ignore_errors=True)  # what a killed run left
    if spark_master:
        return _spark(site, options, spark_master, report)
    settings = TrainingSettings(SvdppSettings(**options))
    return nullcontext(Engine(SVDPP, settings, asdict(settings.stars)))


@contextmanager
def _spark(site: Site, options: Mapping[str, Any], master: str, report: Report) -> Iterator[Engine]:
    _check_spark_is_installed()
    from ratefive_models.lab.als.cluster import connect
    from ratefive_models.lab.als.factors import AlsSettings
    from ratefive_models.lab.als.training import fit_stars

    report("Starting Spark", 0)
    als, folder = AlsSettings(**options), _spark_folder(site)
    folder.mkdir(mode=0o700, exist_ok=True)
    try:
        with connect(master, folder, site.settings.home / "spark.log") as cluster:
            settings = TrainingSettings(engine=partial(fit_stars, cluster, als))
            yield Engine(SPARK, settings, asdict(als))
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _check_spark_is_installed() -> None:
    if not find_spec("pyspark"):
        raise RateFiveError(
            "Spark isn't installed; add it with `python3 run.py add-spark`, "
            "or `pip install '.[spark]'` for a package."
        )
    java_home = os.environ.get("JAVA_HOME")  # where Spark looks first
    if not shutil.which(f"{java_home}/bin/java" if java_home else "java"):
        raise RateFiveError("Spark needs Java 17 or 21; install it, or point JAVA_HOME at it.")


def _spark_folder(site: Site) -> Path:
    return site.settings.home / "spark"
