"""Our SVD++ beside Surprise's: the same settings, seed and split, through Surprise's own API.

Run it alone: `python -m benchmarks.svdpp_speed`. Surprise's one fit takes a minute or two.
"""

import statistics
import time

import surprise
from surprise.model_selection import train_test_split

from benchmarks.data import latest_small, surprise_data
from ratefive_models.surprise_compat import SVDpp

SETTINGS = {
    "n_factors": 50,
    "reg_all": 0.05,
    "lr_all": 0.01,
    "cache_ratings": True,
    "random_state": 0,
}
WARM_FITS = 5


def seconds_to_fit(algorithm: surprise.AlgoBase, trainset: surprise.Trainset) -> float:
    start = time.process_time()
    algorithm.fit(trainset)
    return time.process_time() - start


def main() -> None:
    data = latest_small()
    trainset, testset = train_test_split(surprise_data(data.ratings), 0.25, random_state=15)

    ours, theirs = SVDpp(**SETTINGS), surprise.SVDpp(**SETTINGS)
    first_seconds = seconds_to_fit(ours, trainset)
    our_seconds = statistics.median(seconds_to_fit(ours, trainset) for _ in range(WARM_FITS))
    their_seconds = seconds_to_fit(theirs, trainset)

    print(f"{data.name}, {trainset.n_ratings:,} ratings to fit, {len(testset):,} to test\n")
    print("| SVD++ | Processor time to fit | RMSE |\n|---|---|---|")
    for name, algorithm, seconds in [
        ("Surprise", theirs, their_seconds),
        (f"Rate Five, median of {WARM_FITS} warm fits", ours, our_seconds),
    ]:
        rmse = surprise.accuracy.rmse(algorithm.test(testset), verbose=False)
        print(f"| {name} | {seconds:.3f} s | {rmse:.4f} |")
    print(f"\n{their_seconds / our_seconds:,.0f} times as fast.")
    print(f"The first fit, which loads or compiles the kernel, took {first_seconds:.2f} s.")


if __name__ == "__main__":
    main()
