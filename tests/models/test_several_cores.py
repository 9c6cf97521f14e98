import numpy as np
import pytest

from ratefive_models.data import Description, Ratings
from ratefive_models.features.svdpp.training import SvdppSettings, fit_stars

PEOPLE, FILMS = 1500, 200


@pytest.fixture(scope="module")
def split():
    """Planted tastes, and films from very common to rare: (known, hidden) ratings."""
    random = np.random.default_rng(0)
    people, films = np.nonzero(random.random((PEOPLE, FILMS)) < np.geomspace(0.9, 0.02, FILMS))
    tastes, vectors = random.normal(0, 0.7, (PEOPLE, 3)), random.normal(0, 0.7, (FILMS, 3))
    stars = 3 + np.sum(tastes[people] * vectors[films], axis=1) + random.normal(0, 0.3, len(films))
    ratings = Ratings.from_triples(
        people, films, stars.clip(0.5, 5), person_count=PEOPLE, film_count=FILMS
    )
    hidden = random.random(len(films)) < 0.2
    return ratings.only(~hidden), ratings.only(hidden)


def fit(ratings, threads):
    films = [Description("", genres=("Drama",))] * FILMS
    return fit_stars(ratings, films, SvdppSettings(factors=16, threads=threads), lambda _: None)


def rmse(model, known, hidden):
    misses = [
        model.predict(model.fold_in(known.history(person)), own.films) - own.stars
        for person, own in enumerate(map(hidden.history, range(PEOPLE)))
    ]
    return np.sqrt(np.mean(np.concatenate(misses) ** 2))


def test_the_same_seed_and_threads_give_the_same_model(split):
    first, second = fit(split[0], 3), fit(split[0], 3)
    assert np.array_equal(first.vectors, second.vectors)
    assert np.array_equal(first.baselines, second.baselines)


@pytest.mark.parametrize("threads", [2, 4, 8])
def test_more_threads_learn_as_well_as_one(split, threads):
    alone = rmse(fit(split[0], 1), *split)
    assert alone < 0.6 * split[1].stars.std()
    assert rmse(fit(split[0], threads), *split) == pytest.approx(alone, abs=0.02)


def test_more_threads_than_people_do_no_harm():
    ratings = Ratings.from_triples([0, 0], [0, 1], [5, 1], person_count=1, film_count=FILMS)
    loved, hated = fit(ratings, 4).baselines[:2]
    assert loved > hated
