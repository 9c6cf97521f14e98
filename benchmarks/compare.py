"""`ratefive compare` on real data, beside Surprise's own cross-validation.

Run it alone: `python -m benchmarks.compare`.
"""

import json
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import surprise
from surprise.model_selection import KFold, cross_validate

from benchmarks.data import data_folder, hundred_thousand, surprise_data
from benchmarks.sites import table
from tests.support.processes import ratefive

# With the same settings as ours: Surprise's defaults, but for neighbours among films.
THEIRS = {
    "biases": surprise.BaselineOnly(verbose=False),
    "knn-baseline": surprise.KNNBaseline(
        sim_options={"name": "pearson_baseline", "user_based": False}, verbose=False
    ),
    "funk-svd": surprise.SVD(random_state=0),
    "svdpp": surprise.SVDpp(cache_ratings=True, random_state=0),
}
SHOWN = ("rmse", "precision", "recall", "auc", "top_precision")


def compared(archive: str, folds: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        ratefive(Path(scratch), "load", data_folder() / archive).check_returncode()
        started = time.perf_counter()
        printed = ratefive(Path(scratch), "compare", "--json", f"--folds={folds}", seconds=None)
    printed.check_returncode()
    print(f"{archive}, {folds} fold(s): {time.perf_counter() - started:.0f} s\n")
    return {each["model"]: each for each in json.loads(printed.stdout)["models"]}


def main() -> None:
    small, classic = compared("ml-latest-small.zip", 1), compared("ml-100k.zip", 5)
    data, folds = surprise_data(hundred_thousand().ratings), KFold(5, random_state=0)
    theirs = {
        name: f"{np.mean(cross_validate(algorithm, data, ['rmse'], folds)['test_rmse']):.3f}"
        for name, algorithm in THEIRS.items()
    }
    rows = (
        (
            name,
            f"{own['rmse']:.3f}",
            theirs.get(name, ""),
            *(f"{small[name][score]:.3f}" if name in small else "" for score in SHOWN),
        )
        for name, own in classic.items()
    )
    print(table(("Method", "ML-100K", "Surprise's own", *SHOWN), *rows))


if __name__ == "__main__":
    main()
