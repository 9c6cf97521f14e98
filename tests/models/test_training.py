import numpy as np
import pytest

from ratefive_models.errors import DivergedError
from ratefive_models.evaluation import holdout
from ratefive_models.features import panel
from ratefive_models.features.svdpp.training import SvdppSettings
from ratefive_models.persist import take_apart
from ratefive_models.ranking.training import fit_choices
from ratefive_models.star_fits import TrainingSettings
from ratefive_models.training import train
from tests.models.planted import (
    picked,
    rated,
    ratings_of,
    rows,
    trained,
    training_data,
    two_camps,
    untitled,
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "people",
    [[{0: 4}], [{0: 1}, {1: 2}], [{}, {0: 5, 1: 3}, {}], [{0: 3, 1: 3, 2: 3}] * 9],
    ids=["one rating", "nothing loved", "people without ratings", "all alike"],
)
def test_a_handful_of_ratings_is_enough_to_serve_picks(people):
    recommender = trained(people, untitled(4)).recommender
    assert sorted(picked(recommender, rated({3: 5}))) == [0, 1, 2]
    assert sorted(picked(recommender, rated({}))) == [0, 1, 2, 3]


def test_a_catalogue_with_fewer_films_than_a_shortlist_still_teaches_the_ranker():
    recommender = trained(two_camps(60), untitled(20)).recommender
    assert set(picked(recommender, rated({0: 5, 1: 5, 2: 5, 10: 1, 11: 1}))) <= set(range(3, 10))


def test_held_out_scores_show_that_a_planted_taste_was_learned():
    scores = trained(two_camps(30), untitled(20)).scores
    assert scores["rmse"] < 0.5
    assert scores["baseline_rmse"] > 1.8


def test_held_out_scores_do_not_flatter_a_model_of_pure_noise():
    noise = np.random.default_rng(0).choice([1, 5], size=(100, 40))
    scores = trained([dict(enumerate(stars)) for stars in noise], untitled(40)).scores
    assert scores["rmse"] > 1.9


def test_there_are_no_scores_when_nobody_can_be_spared():
    assert trained([{0: 4, 1: 2}], untitled(2)).scores == {}


def test_the_same_people_are_held_out_whatever_their_rows():
    ratings, keys = ratings_of([{0: 3}] * 100, 1), np.arange(100) * 7
    forwards = holdout.choose_folds(ratings, keys)[0]
    backwards = holdout.choose_folds(ratings, keys[::-1])[0]
    assert set(keys[forwards]) == set(keys[::-1][backwards]) != set()


def test_the_final_fit_includes_the_people_who_were_held_out():
    recommender = trained(two_camps(), untitled(20)).recommender
    assert len(recommender.features.kindred.lengths) == 20


def test_visitors_teach_the_stars_and_nothing_else():
    alone = trained(two_camps(), untitled(22)).recommender
    joined = trained(two_camps(), untitled(22), visitors=[{20: 5, 21: 1}] * 15).recommender

    loved, hated = joined.predict(rated({}), rows(20, 21))
    assert loved > hated + 0.5  # only the first few are heard
    for key, array in take_apart(joined)[0].items():
        if key.startswith("features.stars."):
            assert not {15, 20 + 15} & set(array.shape), f"{key} has a row for each visitor"
        else:
            assert np.array_equal(array, take_apart(alone)[0][key]), key


def test_the_panel_of_viewers_is_bounded(monkeypatch):
    monkeypatch.setattr(panel, "PANEL_RATINGS", 200)
    recommender = trained(two_camps(), untitled(20)).recommender
    assert recommender.features.kindred.stars.nnz == 200
    assert recommender.content.audience.sum() == 400


def test_progress_rises_from_nothing_to_everything():
    shares = []
    data = training_data(two_camps(), untitled(20))
    train(data, TrainingSettings(), lambda stage, done: shares.append(done))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(set(shares)) > 20


def test_a_run_that_diverges_gives_no_model():
    wild = TrainingSettings(stars=SvdppSettings(learning_rate=5))
    with pytest.raises(DivergedError):
        train(training_data(two_camps(), untitled(20)), wild, lambda *_: None)


def test_the_ranker_recovers_planted_weights_from_a_bad_start():
    rng = np.random.default_rng(0)
    signals = rng.standard_normal((3, 3000, 20), np.float32)
    appeal = np.tensordot([1.0, -0.5, 0.0], signals, axes=1) + rng.gumbel(size=(3000, 20))
    chosen = appeal == appeal.max(axis=1, keepdims=True)
    weights = fit_choices(signals, chosen, np.array([-2, 2, 2], np.float32))
    assert weights == pytest.approx([1.0, -0.5, 0.0], abs=0.07)


def test_every_run_takes_the_five_rating_test_beside_the_chart():
    scores = trained(two_camps(30), untitled(20)).scores
    assert scores["loved"] > 4.8
    assert scores["duds"] < 0.2
    assert scores["chart_loved"] + scores["chart_duds"] == pytest.approx(5)
    assert scores["chart_duds"] > 1


def test_runs_compare_across_seeds_and_visitors_but_not_across_data_sets():
    first = trained(two_camps(), untitled(20))
    reseeded = train(
        training_data(two_camps(), untitled(20), visitors=[{0: 1}]),
        TrainingSettings(stars=SvdppSettings(seed=1)),
        lambda *_: None,
    )
    changed = trained([own | {0: 3} for own in two_camps()], untitled(20))
    assert first.held_out == reseeded.held_out != changed.held_out
    assert first.scores["chart_loved"] == reseeded.scores["chart_loved"]
