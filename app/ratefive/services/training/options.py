"""The training settings that an admin may change, for the page and the command alike."""

from collections.abc import Mapping

from ratefive.domain.errors import BadInputError
from ratefive.services.jobs.options import Number

SVDPP, SPARK = ENGINES = ("svdpp", "spark")
LOCAL_MASTER = "local[*]"  # Spark on all of this machine's cores


OPTIONS = (  # named as the fields of SvdppSettings
    Number(
        "factors", "Factors", "How many numbers describe each taste.", kind=int, within=(1, 512)
    ),
    Number(
        "epochs", "Epochs", "How often training goes over the ratings.", kind=int, within=(1, 5000)
    ),
    Number(
        "learning_rate",
        "Learning rate",
        "Too high, and training diverges.",
        kind=float,
        within=(1e-5, 10),
    ),
    Number(
        "regularisation", "Regularisation", "Higher is more cautious.", kind=float, within=(0, 10)
    ),
    Number(
        "seed",
        "Seed",
        "The same seed and data give the same model.",
        kind=int,
        within=(0, 2**31 - 1),
    ),
)


def spark_master(engine: str, master: str | None, values: Mapping[str, float]) -> str | None:
    """Where Spark is to train, or None for the default engine."""
    if engine != SPARK:
        if master:
            raise BadInputError("Only Spark has a master; add `--engine spark`.")
        return None
    if "learning_rate" in values:
        raise BadInputError("Spark's ALS has no learning rate; leave `--learning-rate` out.")
    return master or LOCAL_MASTER
