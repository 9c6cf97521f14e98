"""What every feature must do. A new one is covered as soon as it has its line in `Features`."""

import json

import numpy as np
import pytest

from ratefive_models.data import Description
from ratefive_models.features import FEATURES, STARTING_WEIGHTS, logistic
from ratefive_models.persist import put_together, take_apart
from ratefive_models.training import with_facts
from tests.models.planted import rated, rows, trained, two_camps

UNRATED, UNDESCRIBED = 20, 21
EVERY_FILM = np.arange(22, dtype=np.int32)
GENRES = ("Western",), ("Musical",)
FILMS = [Description(f"Film{n}x", 1950 + 2 * n, GENRES[n // 10 % 2]) for n in range(21)]
FILMS.append(Description(""))
HISTORIES = {
    "empty": rated({}),
    "ordinary": rated({0: 5, 1: 4.5, 10: 1}),
    "of unknown films": rated({UNRATED: 5, UNDESCRIBED: 2}),
}


@pytest.fixture(scope="module")
def recommender():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(logistic, "FEWEST_VIEWERS", 0)
        patch.setattr(logistic, "STEPS", 60)
        return trained(two_camps(), FILMS).recommender


@pytest.fixture(params=FEATURES)
def feature(request, recommender):
    return getattr(recommender.features, request.param)


@pytest.fixture(params=HISTORIES)
def query(request, recommender):
    return lambda: recommender.query(HISTORIES[request.param])


def test_no_two_columns_have_one_name():
    assert len(STARTING_WEIGHTS) == sum(len(kind.WEIGHTS) for kind in FEATURES.values())


def test_it_gives_its_columns_for_every_film_rated_or_not(feature, query):
    columns = feature.score(query(), EVERY_FILM)
    assert columns.keys() == feature.WEIGHTS.keys()
    for column in columns.values():
        assert (column.shape, column.dtype) == (EVERY_FILM.shape, np.float32)
        assert np.isfinite(column).all()


@pytest.mark.parametrize("some", [rows(), rows(15), rows(UNDESCRIBED, 3, UNRATED, 12)])
def test_a_films_figures_do_not_depend_on_the_other_rows(feature, query, some):
    everything = feature.score(query(), EVERY_FILM)
    for name, column in feature.score(query(), some).items():
        assert column == pytest.approx(everything[name][some], abs=1e-4)


def test_it_follows_its_films_to_other_rows(feature, recommender):
    backwards, history = EVERY_FILM[::-1], {0: 5, 10: 1}
    moved = with_facts(recommender, FILMS[::-1], backwards)
    same = rated({backwards[film]: stars for film, stars in history.items()})
    before = feature.score(recommender.query(rated(history)), EVERY_FILM[:20])
    after = feature.for_films(backwards, moved.content).score(moved.query(same), backwards[:20])
    for name, column in before.items():
        assert after[name] == pytest.approx(column, abs=1e-3)


def test_it_credits_each_rating(feature, query):
    some = rows(3, UNRATED)
    credit = feature.credit(query(), some, dict.fromkeys(feature.WEIGHTS, np.ones(2, np.float32)))
    assert credit.shape == (2, len(query().history.films))
    assert np.isfinite(credit).all()


def test_it_scores_the_same_once_saved_and_loaded(feature, query, tmp_path):
    arrays, values = take_apart(feature)
    np.savez(tmp_path / "arrays", **arrays)
    with np.load(tmp_path / "arrays.npz", allow_pickle=False) as saved:
        loaded = put_together(type(feature), saved, json.loads(json.dumps(values)))
    np.testing.assert_equal(loaded.score(query(), EVERY_FILM), feature.score(query(), EVERY_FILM))
