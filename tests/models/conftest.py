import numpy as np
import pytest

from benchmarks import data, ours


@pytest.fixture(scope="session")
def starter():
    return data.starter()


@pytest.fixture(scope="session")
def recommender(starter):
    return ours.trained(starter, starter.ratings)


@pytest.fixture(scope="session")
def best_known(starter, recommender):
    by_fame = np.argsort(-recommender.content.audience, kind="stable").tolist()
    return lambda is_wanted, count=5: [f for f in by_fame if is_wanted(starter.films[f])][:count]
