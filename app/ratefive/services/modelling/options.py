"""The training settings that an admin may change, for the page and the command alike."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ratefive.errors import BadInputError

SVDPP, SPARK = ENGINES = ("svdpp", "spark")
LOCAL_MASTER = "local[*]"  # Spark on all of this machine's cores


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    help: str
    kind: type[int] | type[float]
    least: float
    most: float
    default: float | None = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parse(self, text: str) -> float:
        try:
            value = self.kind(text)
        except ValueError:
            value = math.nan
        if not self.least <= value <= self.most:
            number = "a whole number" if self.kind is int else "a number"
            raise BadInputError(f"{self.label} must be {number} from {self.least} to {self.most}.")
        return value


OPTIONS = (  # named as the fields of SvdppSettings
    Option("factors", "Factors", "How many sides of taste are learned.", int, 1, 512),
    Option("epochs", "Epochs", "How often training goes over the ratings.", int, 1, 5000),
    Option("learning_rate", "Learning rate", "Too high, and training diverges.", float, 1e-5, 10),
    Option("regularisation", "Regularisation", "Higher is more cautious.", float, 0, 10),
    Option("seed", "Seed", "The same seed and data give the same model.", int, 0, 2**31 - 1),
)


def parse_options(
    texts: Mapping[str, str | None], options: Sequence[Option] = OPTIONS
) -> dict[str, float]:
    """By name. A blank one gets its default or, where it declares none, is left out."""
    given = ((option, (texts.get(option.name) or "").strip()) for option in options)
    values = {each.name: each.parse(text) if text else each.default for each, text in given}
    return {name: value for name, value in values.items() if value is not None}


def spark_master(engine: str, master: str | None, values: Mapping[str, float]) -> str | None:
    """Where Spark is to train, or None for the default engine."""
    if engine != SPARK:
        if master:
            raise BadInputError("Only Spark has a master; add `--engine spark`.")
        return None
    if "learning_rate" in values:
        raise BadInputError("Spark's ALS has no learning rate; leave `--learning-rate` out.")
    return master or LOCAL_MASTER


def as_arguments(texts: Mapping[str, str], options: Sequence[Option] = OPTIONS) -> list[str]:
    """From a page's form to a job's command line."""
    values = parse_options(texts, options)
    return [f"{option.flag}={values[option.name]}" for option in options if option.name in values]
