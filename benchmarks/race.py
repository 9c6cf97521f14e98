"""Who reaches an RMSE of 0.855 on ML-1M at 80/20 soonest, on all cores.

Run it alone: `python -m benchmarks.race [NAME ...]`. Each contender has a ladder of settings, the
cheapest first, and stops at the first that gets there. Putting the ratings into a library's own
form is not timed, and neither is starting Spark or a first, warming fit.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import surprise
from scipy.sparse import csr_matrix, eye_array, hstack

from benchmarks.data import one_in_five, one_million, surprise_trainset
from benchmarks.ours import folded_in
from benchmarks.plain_svdpp import Predictor, fit_plain, rmse_of
from ratefive_models.data import Description, Floats, Ratings
from ratefive_models.features.svdpp.training import SvdppSettings

TARGET = 0.855

Fit = Callable[..., Predictor]  # takes one rung's settings


def pairs(ratings: Ratings) -> Iterator[tuple[int, int]]:
    return zip(ratings.people().tolist(), ratings.films.tolist(), strict=True)


@contextmanager
def ours(known: Ratings) -> Iterator[Fit]:
    yield lambda **rung: fit_plain(
        known, SvdppSettings(**rung, threads=2), deviation=0.02, slowing=0.9
    )


@contextmanager
def surprise_svd(known: Ratings) -> Iterator[Fit]:
    trainset = surprise_trainset(known)

    def fit(**rung: Any) -> Predictor:
        model = surprise.SVD(**rung, init_std_dev=0.02, random_state=0).fit(trainset)
        return lambda asked: np.array([model.predict(*pair).est for pair in pairs(asked)])

    yield fit


@contextmanager
def cornac_mf(known: Ratings) -> Iterator[Fit]:
    import cornac

    triples = [(*pair, stars) for pair, stars in zip(pairs(known), known.stars, strict=True)]
    data = cornac.data.Dataset.from_uir(triples)

    def fit(**rung: Any) -> Predictor:
        model = cornac.models.MF(**rung).fit(data)  # with a seed it would use one thread

        def stars(person: int, film: int) -> float:
            if film not in data.iid_map:
                return float(data.global_mean)
            return float(model.score(data.uid_map[person], data.iid_map[film]))

        return lambda asked: np.array([stars(*pair) for pair in pairs(asked)])

    yield fit


@contextmanager
def lenskit_als(known: Ratings) -> Iterator[Fit]:
    from lenskit.als import BiasedMFScorer
    from lenskit.data import ItemList, from_interactions_df

    columns = {"user_id": known.people(), "item_id": known.films, "rating": known.stars}
    data = from_interactions_df(pd.DataFrame(columns))

    def fit(**rung: Any) -> Predictor:
        model = BiasedMFScorer(**rung)
        model.train(data)

        def predict(asked: Ratings) -> Floats:
            lists = (ItemList(item_ids=asked.history(p).films) for p in range(asked.person_count))
            stars = [model(p, films).scores() for p, films in enumerate(lists) if len(films)]
            return np.nan_to_num(np.concatenate(stars), nan=known.stars.mean())

        return predict

    yield fit


@contextmanager
def myfm_gibbs(known: Ratings) -> Iterator[Fit]:
    import myfm

    def one_hot(ratings: Ratings) -> Any:
        people, films = (eye_array(n).tocsr() for n in (known.person_count, known.film_count))
        return csr_matrix(hstack([people[ratings.people()], films[ratings.films]]))

    table, groups = one_hot(known), [known.person_count, known.film_count]

    def fit(rank: int, sweeps: int) -> Predictor:
        model = myfm.MyFMRegressor(rank, random_seed=0)
        model.fit(
            table, known.stars, n_iter=sweeps, n_kept_samples=sweeps // 2, group_shapes=groups
        )
        return lambda asked: model.predict(one_hot(asked))

    yield fit


@contextmanager
def spark_als(known: Ratings) -> Iterator[Fit]:
    from benchmarks.spark_als import fit_with_spark, local_spark
    from ratefive_models.lab.als.factors import AlsSettings

    def fit(**rung: Any) -> Predictor:
        films = [Description("")] * known.film_count
        model = fit_with_spark(cluster, known, films, AlsSettings(**rung))
        return partial(folded_in, model, known)

    with local_spark() as cluster:
        yield fit


def ladder(varied: str, values: tuple[int, ...], **fixed: float) -> list[dict[str, float]]:
    return [{**fixed, varied: value} for value in values]


# The fixed settings of ours, Cornac's and LensKit's were tried out on a twentieth of the training
# ratings. Surprise's follow Cornac's, as both descend on the same model.
CONTENDERS = {
    "ours": (
        ours,
        ladder("epochs", (5, 6, 7, 8, 10), factors=64, learning_rate=0.045, regularisation=0.028),
    ),
    "cornac": (
        cornac_mf,
        ladder("max_iter", (10, 12, 14, 16, 20), k=32, learning_rate=0.0125, lambda_reg=0.025),
    ),
    "lenskit": (lenskit_als, ladder("epochs", (8, 20), embedding_size=32, regularization=0.08)),
    "surprise": (
        surprise_svd,
        ladder("n_epochs", (12, 14, 20), n_factors=32, lr_all=0.0125, reg_all=0.025),
    ),
    "myfm": (myfm_gibbs, ladder("sweeps", (20, 30, 40, 60), rank=8)),
    "spark": (spark_als, ladder("epochs", (3, 6), factors=16)),
}


def main() -> None:
    ratings = one_million().ratings
    held_out = one_in_five(ratings)
    known, asked = ratings.only(~held_out), ratings.only(held_out)
    print("| Contender | Settings | RMSE | Fit |\n|---|---|---|---|")
    for name in sys.argv[1:] or CONTENDERS:
        contender, rungs = CONTENDERS[name]
        with contender(known) as fit:
            fit(**rungs[0] | {list(rungs[0])[-1]: 2})
            for rung in rungs:
                start = time.perf_counter()
                predict = fit(**rung)
                seconds = time.perf_counter() - start
                if (rmse := rmse_of(predict(asked), asked)) <= TARGET:
                    break
        print(f"| {name} | {rung} | {rmse:.4f} | {seconds:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
