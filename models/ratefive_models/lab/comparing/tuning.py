"""A cross-validated random search over one method's settings (Bergstra and Bengio, 2012)."""

import inspect
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import ParameterGrid

from ratefive_models.data import OnStage
from ratefive_models.errors import DivergedError
from ratefive_models.features.svdpp.training import SvdppSettings
from ratefive_models.lab.comparing.results import Candidate
from ratefive_models.lab.comparing.splits import Split
from ratefive_models.lab.methods import factors, neighbours, served
from ratefive_models.lab.methods.interface import Method

Settings = dict[str, int | float]


@dataclass(frozen=True)
class Space:
    method: Method
    has_defaults: Callable[..., object]  # for the settings, in its signature
    choices: Mapping[str, Sequence[int | float]]

    def defaults(self) -> Settings:
        parameters = inspect.signature(self.has_defaults).parameters
        return {name: parameters[name].default for name in self.choices}


_DESCENT: dict[str, Sequence[int | float]] = {
    "factors": (20, 50, 100, 150),
    "epochs": (20, 30, 50),
    "learning_rate": (0.003, 0.005, 0.007, 0.01, 0.015),
    "regularisation": (0.02, 0.04, 0.06, 0.1, 0.15),
}
SPACES = {
    "served": Space(
        served.stars_alone,
        SvdppSettings,
        {
            "factors": (32, 64, 96, 128),
            "epochs": (25, 35, 50),
            "learning_rate": (0.005, 0.007, 0.01, 0.014),
            "regularisation": (0.015, 0.02, 0.03, 0.045, 0.06),
        },
    ),
    "svdpp": Space(factors.svdpp, factors.svdpp, _DESCENT),
    "funk-svd": Space(factors.funk_svd, factors.funk_svd, _DESCENT),
    "knn-baseline": Space(
        neighbours.knn_baseline,
        neighbours.knn_baseline,
        {"neighbours": (10, 20, 30, 40, 60, 100), "shrinkage": (25, 50, 100, 200, 400, 800)},
    ),
}


def search(
    space: Space, present: Settings, splits: Sequence[Split], count: int, on_progress: OnStage
) -> list[Candidate]:
    """The `present` settings first, and then others, up to `count` in all."""
    grid = [{name: each[name] for name in present} for each in ParameterGrid(dict(space.choices))]
    shuffled = (grid[place] for place in np.random.default_rng(0).permutation(len(grid)))
    tried = [present, *(each for each in shuffled if each != present)][:count]
    candidates = []
    for place, settings in enumerate(tried):
        started, errors = time.perf_counter(), []
        for fold, split in enumerate(splits):
            done = (place + fold / len(splits)) / len(tried)
            on_progress(f"Trying settings {place + 1} of {len(tried)}", done)
            errors.append(_rmse(space.method, settings, split))
        rmse = float(np.mean(errors))
        seconds = (time.perf_counter() - started) / len(splits)
        candidates.append(Candidate(settings, rmse if np.isfinite(rmse) else None, seconds))
    return candidates


def _rmse(method: Method, settings: Settings, split: Split) -> float:
    """Infinite if training diverges, which Surprise shows only by its NaNs."""
    try:
        guesses = split.guessed_stars(method(split.known, **settings).stars)
    except DivergedError:
        return np.inf
    if np.isnan(guesses).any():
        return np.inf
    return float(root_mean_squared_error(split.hidden.stars, guesses))
