import os
import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from ratefive_models.data import Ratings
from ratefive_models.features.svdpp.kernel import Parameters, Step, Steps, Traits, descend

PEOPLE, FILMS, TRAITS = 6, 9, 4
MEAN = 3.0


def textbook_descent(parameters, ratings, people, traits, steps):
    """Koren's update as printed, which sums and moves every implicit row for each rating."""
    b_person, p, b_film, q, y, b_trait, t = parameters

    def move(values, rows, gradient, step):
        values[rows] = step.keep * values[rows] + step.rate * gradient

    squared_error = 0
    for person in people:
        history = ratings.history(person)
        for film, stars in zip(history.films, history.stars, strict=True):
            held = traits.rows[traits.starts[film] : traits.starts[film + 1]]
            root = np.sqrt(len(history.films))
            taste = p[person] + y[history.films].sum(axis=0) / root
            vector = q[film] + t[held].sum(axis=0)
            biases = b_person[person] + b_film[film] + b_trait[held].sum()
            error = stars - (MEAN + biases + vector @ taste)
            squared_error += error**2
            move(b_person, person, error, steps.person_bias)
            move(b_film, film, error, steps.film_bias)
            move(b_trait, held, error, steps.trait)
            move(p, person, error * vector, steps.person_vector)
            move(q, film, error * taste, steps.film_vector)
            move(t, held, error * taste, steps.trait)
            move(y, history.films, error * vector / root, steps.implicit)
    return squared_error


@hypothesis_settings(max_examples=40)
@given(seed=st.integers(0, 2**32 - 1), factors=st.integers(1, 70), density=st.floats(0, 1))
def test_the_kernel_takes_the_same_steps_as_the_textbook(seed, factors, density):
    random = np.random.default_rng(seed)
    people, films = np.nonzero(random.random((PEOPLE, FILMS)) < density)
    stars = random.integers(1, 11, len(films)) / 2
    ratings = Ratings.from_triples(people, films, stars, person_count=PEOPLE, film_count=FILMS)
    held = random.random((FILMS, TRAITS)) < 0.4
    traits = Traits(np.cumsum([0, *held.sum(axis=1)]), np.nonzero(held)[1].astype(np.int32))
    steps = Steps(*(Step.of(random.uniform(0, 0.03), random.uniform(0, 1)) for _ in Steps._fields))
    shapes = [PEOPLE, (PEOPLE, factors), FILMS, (FILMS, factors), (FILMS, factors)]
    twin = [random.normal(0, 0.1, shape) for shape in [*shapes, TRAITS, (TRAITS, factors)]]
    ours = Parameters(*(values.astype(np.float32) for values in twin))
    order = random.permutation(PEOPLE).astype(np.int32)

    error = descend(ours, ratings, order, mean=MEAN, traits=traits, steps=steps)

    twin_error = textbook_descent(twin, ratings, order, traits, steps)
    np.testing.assert_allclose(error, twin_error, rtol=1e-4, atol=1e-5)
    for values, expected in zip(ours, twin, strict=True):
        np.testing.assert_allclose(values, expected, atol=1e-5)


def test_training_works_where_numba_can_keep_no_cache():
    script = """
import numpy as np
from ratefive_models.data import Description, Ratings
from ratefive_models.features.svdpp import kernel
from ratefive_models.features.svdpp.training import SvdppSettings, fit_stars

ratings = Ratings.from_triples([0], [0], [4], person_count=1, film_count=1)
model = fit_stars(ratings, [Description("Paper Moons")], SvdppSettings(), lambda _: None)
print(kernel._descend.stats.cache_path, round(float(model.baselines[0])))
"""
    # This leaves numba one place to try, and a folder can't be made inside the null device.
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": f"{os.devnull}/cache",
    }
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | nowhere)
    assert printed.split() == [b"None", b"4"]
