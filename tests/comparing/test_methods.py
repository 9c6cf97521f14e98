"""One contract for every method, and Surprise as the reference for those that stand on it."""

from dataclasses import replace

import numpy as np
import pytest
import surprise

from ratefive.services.comparing.options import METHOD_TITLES, TUNABLE
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.comparing.splits import splits
from ratefive_models.lab.comparing.tuning import SPACES
from ratefive_models.lab.methods import neighbours
from ratefive_models.lab.methods.baselines import trainset_of
from ratefive_models.lab.methods.table import METHODS
from tests.models.planted import rows, training_data, two_camps, untitled
from tests.support.town import HORROR, SILENT_MAN, WESTERNS

IMPERSONAL = {"mean", "biases", "linear"}
BLIND_TO_GENRES = {"naive-bayes-gaussian"}
FILMS = np.arange(81, dtype=np.int32)


def test_pages_and_commands_know_every_method():
    assert list(METHOD_TITLES) == list(METHODS)
    assert list(TUNABLE) == list(SPACES)


@pytest.mark.parametrize("name", METHODS)
def test_a_method_guesses_for_anyone_and_finds_the_planted_taste(name, town_split):
    known = town_split.known
    # The last person has no ratings, and now the last film has none either.
    known = replace(known, ratings=known.ratings.only(known.ratings.films != 80))
    fitted = METHODS[name](known)
    for person in (0, 59, SILENT_MAN - 1):
        assert np.isfinite(fitted.stars(person, FILMS)).all()
        if fitted.liking:
            assert np.all(np.abs(fitted.liking(person, FILMS) - 0.5) <= 0.5001)
    assert fitted.stars(0, rows(7, 3)) == pytest.approx(fitted.stars(0, FILMS)[[7, 3]], abs=1e-4)

    def horror_over_westerns(person):
        stars = fitted.stars(person, FILMS)
        return stars[rows(*HORROR) - 1].mean() - stars[rows(*WESTERNS) - 1].mean()

    contrast = horror_over_westerns(0) - horror_over_westerns(59)
    assert abs(contrast) < 0.2 if name in IMPERSONAL | BLIND_TO_GENRES else contrast > 1


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("user-knn", (surprise.KNNWithMeans, "msd", True)),
        ("knn-baseline", (surprise.KNNBaseline, "pearson_baseline", False)),
    ],
)
def test_our_sums_over_neighbours_are_surprises(name, options, town_split):
    known = town_split.known.of_people(np.arange(60, dtype=np.int32))
    jitter = np.random.default_rng(0).normal(0, 0.01, len(known.ratings.stars))  # breaks ties
    ratings = known.ratings.with_stars((known.ratings.stars + jitter).astype(np.float32))
    algorithm, measure, user_based = options
    theirs = algorithm(k=7, sim_options={"name": measure, "user_based": user_based}, verbose=False)
    theirs.fit(trainset_of(ratings))
    ours = METHODS[name](replace(known, ratings=ratings), neighbours=7)
    for person in (3, 40):
        expected = [theirs.predict(person, film, clip=False).est for film in range(80)]
        assert ours.stars(person, FILMS[:80]) == pytest.approx(expected, abs=1e-3)


def test_neighbours_of_too_many_films_say_what_they_left_out(town_split, monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_FILMS", 30)
    fitted = METHODS["item-knn"](town_split.known)
    assert "the 30 most rated of 8" in fitted.note
    assert np.isfinite(fitted.stars(0, FILMS)).all()


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("demographic", "no age, gender or occupation"),
        ("naive-bayes", "Nobody has 50 ratings"),
        ("linear", "No genres, year"),
        ("content", "No two titles share"),
    ],
)
def test_a_method_that_the_data_cannot_feed_says_why(name, reason):
    films = [replace(film, title="") for film in untitled(20)]
    with pytest.raises(UnfitDataError, match=reason):
        METHODS[name](training_data(two_camps(), films))


def test_folds_part_the_ratings_evenly_whatever_the_order_of_the_people(town_data):
    def hidden_pairs(data, seed):
        return [
            set(zip(data.person_keys[each.hidden.people()], each.hidden.films, strict=True))
            for each in splits(data, 5, seed)
        ]

    folds = hidden_pairs(town_data, seed=0)
    assert len(set.union(*folds)) == sum(map(len, folds)) == len(town_data.ratings.stars)
    assert np.ptp([len(fold) for fold in folds]) <= 1
    assert hidden_pairs(town_data.of_people(np.arange(62, dtype=np.int32)[::-1]), 0) == folds
    assert hidden_pairs(town_data, seed=1) != folds
