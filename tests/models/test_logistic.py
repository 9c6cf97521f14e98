import numpy as np
import pytest

from ratefive_models.data import Description
from ratefive_models.features import logistic
from ratefive_models.training import with_facts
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


def test_a_film_that_nothing_is_known_of_is_no_likelier_than_any_other(recommender):
    rows = np.array([*range(20), -1], np.int32)
    with_a_blank = with_facts(recommender, [*untitled(20), Description("")], rows)
    *known, blank = log_odds(with_a_blank, {}, np.arange(21, dtype=np.int32))
    assert blank == pytest.approx(min(known))


def test_with_few_viewers_it_says_nothing():
    assert not log_odds(trained(two_camps(), untitled(20)).recommender, {0: 5}, FIRST).any()
