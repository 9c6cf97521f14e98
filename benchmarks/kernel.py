"""The SVD++ kernel on ML-1M: beside Surprise's, on one core and two, and against the machine.

Run it alone: `python -m benchmarks.kernel`. `--surprise` adds Surprise's fit, about ten minutes.
"""

import re
import statistics
import sys
import time
from collections.abc import Callable

import numba
import numpy as np
import surprise

from benchmarks.data import one_in_five, one_million, surprise_trainset
from benchmarks.plain_svdpp import fit_plain, rmse_of
from ratefive_models.data import Floats, Ratings, Rows
from ratefive_models.features.svdpp import kernel
from ratefive_models.features.svdpp.prefetch import on_a_line
from ratefive_models.features.svdpp.training import SvdppSettings, fit_stars

FACTORS, EPOCHS, RUNS = 50, 20, 5
# For each factor of each rating: 2 to sum the implicit rows, 3 for the estimate, 11 for the three
# updates, and 2 to hand back. A film's row is read and written; its implicit row read twice.
OPERATIONS, FLOATS_MOVED = 18, 5


def median_seconds(work: Callable[[], object], runs: int = RUNS) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(runs))


@numba.njit(fastmath={"contract"})  # with reordering, the eight steps would fold into fewer
def multiply_and_add(values: Floats, rounds: int) -> None:
    """Sixteen operations for each value that is loaded."""
    half = np.float32(0.5)
    for _ in range(rounds):
        for k in range(len(values)):
            value = values[k]
            for _step in range(8):
                value = value * half + half
            values[k] = value


@numba.njit(fastmath=True)
def touch_rows(table: Floats, rows: Rows) -> None:
    for row in rows:
        for k in range(table.shape[1]):
            table[row, k] += np.float32(1)


def machine_limits(known: Ratings) -> tuple[float, float]:
    """For one core: operations a second, and bytes a second to rows in the ratings' own order."""
    values, rounds = on_a_line(np.ones(2048, np.float32)), 200_000
    table = on_a_line(np.zeros((2 * known.film_count, 64), np.float32))
    rows = np.concatenate((known.films, known.films + known.film_count))
    arithmetic = median_seconds(lambda: multiply_and_add(values, rounds))
    memory = median_seconds(lambda: touch_rows(table, rows))
    return 16 * len(values) * rounds / arithmetic, 2 * table[0].nbytes * len(rows) / memory


def vector_instructions() -> int:
    """Packed multiply-adds in the kernel's machine code. A cached kernel doesn't show its code."""
    fresh = numba.njit(fastmath=kernel.FAST_MATH, error_model="numpy")(kernel._descend.py_func)
    fresh.compile(signature := kernel._descend.signatures[0])
    return len(re.findall(r"vfn?madd\d+ps.*%[yz]mm|fmla\s+v", fresh.inspect_asm(signature)))


def surprises_row(known: Ratings, asked: Ratings, our_seconds: float) -> str:
    theirs = surprise.SVDpp(n_factors=FACTORS, n_epochs=EPOCHS, cache_ratings=True, random_state=0)
    trainset, start = surprise_trainset(known), time.process_time()
    seconds = median_seconds(lambda: theirs.fit(trainset), runs=1)
    busy = time.process_time() - start
    # Its own `test` would sum each person's implicit rows again for every rating.
    stars = []
    for person in range(known.person_count):
        row = trainset.to_inner_uid(person)
        rated = [film for film, _ in trainset.ur[row]]
        taste = theirs.pu[row] + theirs.yj[rated].sum(axis=0) / len(rated) ** 0.5
        for film in asked.history(person).films.tolist():
            own = trainset._raw2inner_id_items.get(film)
            liking = 0 if own is None else theirs.bi[own] + theirs.qi[own] @ taste
            stars.append(trainset.global_mean + theirs.bu[row] + liking)
    return (
        f"| Surprise | {seconds:.0f} s, {busy:.0f} s of processor time | "
        f"{rmse_of(np.array(stars), asked):.4f} |\n\n"
        f"On two cores we are {min(seconds, busy) / our_seconds:,.0f} times as fast."
    )


def main() -> None:
    data = one_million()
    held_out = one_in_five(data.ratings)
    known, asked = data.ratings.only(~held_out), data.ratings.only(held_out)
    print("| SVD++ | Fit | RMSE |\n|---|---|---|")
    plain, served = {}, {}
    for threads in (1, 2):
        settings = SvdppSettings(FACTORS, EPOCHS, 0.007, 0.02, threads=threads)
        rmse = rmse_of(fit_plain(known, settings)(asked), asked)
        plain[threads] = median_seconds(lambda s=settings: fit_plain(known, s))
        print(f"| Ours, {threads} thread(s) | {plain[threads]:.3f} s | {rmse:.4f} |", flush=True)
        default = SvdppSettings(threads=threads)
        served[threads] = median_seconds(lambda s=default: fit_stars(known, data.films, s, bool), 3)

    operations, bandwidth = machine_limits(known)
    work = len(known.stars) * EPOCHS * FACTORS / plain[1]
    print(
        f"\nTwo threads are {plain[1] / plain[2]:.2f} times as fast as one; for the served model, "
        f"{served[1] / served[2]:.2f} ({served[1]:.2f} s and {served[2]:.2f} s).\n"
        f"One core: {work * OPERATIONS / 1e9:.0f} of {operations / 1e9:.0f} GFLOP/s, and "
        f"{work * FLOATS_MOVED * 4 / 1e9:.0f} of {bandwidth / 1e9:.0f} GB/s.\n"
        f"The kernel has {vector_instructions()} packed multiply-add instructions.\n",
        flush=True,
    )
    if "--surprise" in sys.argv:
        print(surprises_row(known, asked, plain[2]))


if __name__ == "__main__":
    main()
