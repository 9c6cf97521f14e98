import numpy as np
import pytest

from ratefive_models.features import logistic
from tests.models.planted import rated, trained, two_camps, untitled

FIRST, SECOND = np.arange(5, 10, dtype=np.int32), np.arange(15, 20, dtype=np.int32)


@pytest.fixture(scope="module")
def recommender():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(logistic, "FEWEST_VIEWERS", 20)
        patch.setattr(logistic, "STEPS", 200)
        return trained(two_camps(), untitled(20)).recommender


def log_odds(recommender, ratings, films):
    query = recommender.query(rated(ratings))
    return recommender.features.logistic.score(query, films)["logistic"]


@pytest.mark.parametrize(("stars", "loved", "others"), [(5, FIRST, SECOND), (1, SECOND, FIRST)])
def test_the_stars_for_the_same_five_films_tell_the_camps_apart(recommender, stars, loved, others):
    ratings = dict.fromkeys(range(5), stars)
    assert log_odds(recommender, ratings, loved).min() > 1
    assert log_odds(recommender, ratings, others).max() < -1


@pytest.mark.parametrize("count", [1, 5, 12])
def test_the_credits_add_up_to_what_the_ratings_changed(recommender, count):
    ratings = {film: 5 if film < 10 else 1 for film in range(count)}
    slopes = {"logistic": np.ones(len(SECOND), np.float32)}
    credit = recommender.features.logistic.credit(recommender.query(rated(ratings)), SECOND, slopes)
    change = log_odds(recommender, ratings, SECOND) - log_odds(recommender, {}, SECOND)
    assert credit.sum(axis=1) == pytest.approx(change, abs=1e-3)


def test_with_few_viewers_it_says_nothing():
    assert not log_odds(trained(two_camps(), untitled(20)).recommender, {0: 5}, FIRST).any()
