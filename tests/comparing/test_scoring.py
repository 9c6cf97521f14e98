from dataclasses import replace

import numpy as np
import pytest

from ratefive_models.lab.comparing import comparison, splits, tuning
from ratefive_models.lab.comparing.scoring import measure
from ratefive_models.lab.comparing.splits import Split
from ratefive_models.lab.methods.interface import Fitted
from ratefive_models.lab.methods.table import METHODS
from tests.models.planted import ratings_of, rows, training_data, untitled
from tests.support.data_sets import quietly


def test_the_scores_are_those_worked_out_by_hand():
    known = training_data([{0: 1}, dict.fromkeys(range(15), 5)], untitled(15))
    hidden = ratings_of([{1: 5, 2: 4, 3: 2, 14: 3.5}, {}], 15)
    guesses = np.array([5, 5, 3, 4, *[3] * 10, 2], np.float32)
    measured = measure(
        lambda _data: Fitted(lambda _person, films: guesses[films]),
        Split(known, hidden),
        listed=2,
        beta=2,
        on_progress=bool,
    )
    expected = {
        "rmse": (7.25 / 4) ** 0.5,
        "mae": 4.5 / 4,
        "accuracy": 1 / 4,
        "precision": 1 / 2,
        "recall": 1 / 3,
        "f1": 2 / 5,
        "f_beta": 5 / 14,
        "auc": 1 / 3,
        "top_precision": 2 / 10,
        "top_recall": 2 / 3,
        "popularity": 1 / 2,
        "variety": 10,
    }
    assert {name: getattr(measured.scores, name) for name in expected} == pytest.approx(expected)
    assert measured.shapes.confusion == [[0, 1], [2, 1]]
    assert measured.top_tens.tolist() == [[1, 3, 2, 4, 5, 6, 7, 8, 9, 10], [-1] * 10]


def test_nothing_leaks_from_the_held_out_ratings(town_data, town_split):
    ratings, hidden = town_data.ratings, town_split.hidden
    is_hidden = hidden.ones()[ratings.people(), ratings.films] > 0
    reversed_stars = np.where(is_hidden, 6 - ratings.stars, ratings.stars)
    tampered = replace(town_data, ratings=ratings.with_stars(reversed_stars))

    honest, other = (
        comparison.compare(METHODS, splits.splits(data, 1, 0), 1, quietly)
        for data in (town_data, tampered)
    )
    assert len(honest.methods) == len(METHODS)
    assert np.array_equal(honest.top_tens, other.top_tens)
    for one, two in zip(honest.methods, other.methods, strict=True):
        assert one.shapes.guesses_by_stars[5] == two.shapes.guesses_by_stars[1]


def test_a_method_too_large_for_memory_runs_on_a_stated_sample(town_split, monkeypatch):
    monkeypatch.setitem(comparison.MOST_PEOPLE, "user-knn", 40)
    methods = {name: METHODS[name] for name in ("user-knn", "biases")}
    compared = comparison.compare(methods, [town_split], 1, quietly)
    sampled, whole = compared.methods
    assert ("40 people only" in sampled.note, whole.note) == (True, "")
    assert np.sum(sampled.shapes.confusion) == town_split.hidden.lengths()[:40].sum()
    assert compared.top_tens.shape == (2, 40, 10)


def test_a_large_data_set_is_sampled_with_the_wanted_person_first(town_data, monkeypatch):
    monkeypatch.setattr(splits, "MOST_RATINGS", 700)
    people, films = splits.sample(town_data, rows(17))
    sampled = town_data.of_people(people).of_films(films).ratings
    assert people[0] == 17
    assert 620 < len(sampled.stars) <= 700
    assert sampled.audience().all()


@pytest.mark.parametrize("name", tuning.SPACES)
def test_a_search_starts_from_the_present_settings_and_tries_others(name, town_data):
    space = tuning.SPACES[name]
    found = tuning.search(space, space.defaults(), splits.splits(town_data, 2, 0), 3, quietly)
    assert found[0].settings == space.defaults()
    assert len({each.rmse for each in found}) == len({str(each.settings) for each in found}) == 3


@pytest.mark.parametrize("name", ["served", "svdpp", "funk-svd"])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_settings_that_diverge_get_no_score(name, town_split):
    space = tuning.SPACES[name]
    wild = space.defaults() | {"learning_rate": 9.0}
    diverged, sound = tuning.search(space, wild, [town_split], 2, quietly)
    assert (diverged.rmse, sound.rmse < 2) == (None, True)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_table_of_likes_alone_is_compared_as_far_as_it_can_be(town_data):
    likes = replace(
        town_data, ratings=town_data.ratings.with_stars(town_data.ratings.stars * 0 + 5)
    )
    compared = comparison.compare(METHODS, splits.splits(likes, 1, 0), 1, quietly)
    assert set(compared.left_out) == {"knn-baseline", "tree", "mlp"}
    assert {(each.scores.rmse, each.scores.auc) for each in compared.methods} == {(0, None)}
