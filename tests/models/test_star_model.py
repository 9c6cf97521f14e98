import subprocess
import sys
from dataclasses import astuple

import numpy as np
import pytest

from ratefive_models.data import Description, History, Ratings
from ratefive_models.errors import DivergedError
from ratefive_models.features.svdpp.training import SvdppSettings, fit_stars

WESTERNS, MUSICALS = np.arange(10), np.arange(10, 20)
ONE_VOTE, UNRATED_WESTERN, UNRATED_MUSICAL = 20, 21, 22
BLANK_FILMS = [Description(f"Film {film}") for film in range(23)]
GENRES = [("Western",)] * 10 + [("Musical",)] * 10 + [(), ("Western",), ("Musical",)]
FILMS = [Description("A film", genres=genres) for genres in GENRES]


def two_camps(copies=1):
    """Half the people give the westerns five stars and the musicals one; half do the reverse."""
    triples = [
        (person, film, 5 if person % 2 == film // 10 else 1)
        for person in range(20 * copies)
        for film in range(20)
    ]
    people, films, stars = zip(*triples, (0, ONE_VOTE, 5), strict=True)
    return Ratings.from_triples(people, films, stars, person_count=20 * copies, film_count=23)


def fit(ratings, films=FILMS, on_progress=lambda _: None, **settings):
    return fit_stars(ratings, films, SvdppSettings(**settings), on_progress)


def history(stars_by_film):
    return History(
        np.array(list(stars_by_film), np.int32), np.array(list(stars_by_film.values()), np.float32)
    )


def stars_for(model, stars_by_film):
    return model.predict(model.fold_in(history(stars_by_film)))


@pytest.fixture(scope="module")
def model():
    return fit(two_camps())


def test_a_newcomers_ratings_count_without_retraining_or_any_facts():
    model = fit(two_camps(), BLANK_FILMS)
    first = stars_for(model, {0: 5, 1: 5, 2: 5, 10: 1, 11: 1})
    second = stars_for(model, {10: 5, 11: 5, 12: 5, 0: 1, 1: 1})
    assert min(*first[WESTERNS], *second[MUSICALS]) > 4
    assert max(*first[MUSICALS], *second[WESTERNS]) < 2


def test_one_vote_does_not_put_a_film_first(model):
    for loved, hated in [(WESTERNS, MUSICALS), (MUSICALS, WESTERNS)]:
        stars = stars_for(model, dict.fromkeys(loved[:3], 5) | dict.fromkeys(hated[:2], 1))
        assert stars[ONE_VOTE] < stars[loved].min()


def test_a_film_that_nobody_rated_is_judged_by_its_genre(model):
    stars = stars_for(model, {0: 5, 1: 5, 10: 1, 11: 1})
    assert stars[UNRATED_WESTERN] > stars[UNRATED_MUSICAL] + 0.5


def test_rating_a_film_that_nobody_rated_counts(model):
    stars = stars_for(model, {UNRATED_WESTERN: 5, UNRATED_MUSICAL: 1})
    assert stars[WESTERNS].min() > stars[MUSICALS].max()


def test_someone_with_no_ratings_gets_the_baselines(model):
    np.testing.assert_array_equal(stars_for(model, {}), model.baselines)


def test_stars_stay_on_the_scale_for_a_very_long_history():
    count = 20_000
    ratings = Ratings.from_triples(
        np.zeros(count),
        range(count),
        np.tile([0.5, 5], count // 2),
        person_count=1,
        film_count=count,
    )
    model = fit(ratings, [Description("A film")] * count, epochs=5)
    stars = model.predict(model.fold_in(ratings.history(0)))
    assert 0.5 <= stars[::2].min() <= stars[::2].max() < stars[1::2].min() <= stars.max() <= 5


def test_contributions_add_up_to_the_prediction(model):
    rated, films = history({0: 4, 1: 3.5, 10: 2}), np.array([5, 15, UNRATED_WESTERN], np.int32)
    taste = model.fold_in(rated)
    total = model.baselines[films] + model.contributions(taste, films).sum(axis=1)
    np.testing.assert_allclose(total, model.predict(taste, films), atol=1e-4)


def test_a_contribution_belongs_to_the_rating_that_made_it(model):
    def contributions(stars):
        rated = history({0: stars, 1: 3, 10: 2})
        return model.contributions(model.fold_in(rated), np.array([5], np.int32))[0]

    moved = stars_for(model, {0: 5, 1: 3, 10: 2})[5] - stars_for(model, {0: 3, 1: 3, 10: 2})[5]
    assert moved > 0.2
    np.testing.assert_allclose(contributions(5) - contributions(3), [moved, 0, 0], atol=1e-4)


def test_the_model_has_no_row_for_a_person():
    ratings = two_camps(copies=5)
    assert all(
        ratings.person_count not in array.shape for array in astuple(fit(ratings, factors=4))
    )


def test_the_same_seed_gives_the_same_model(model):
    np.testing.assert_array_equal(fit(two_camps()).vectors, model.vectors)
    assert not np.array_equal(fit(two_camps(), seed=1).vectors, model.vectors)


def test_progress_rises_to_one():
    shares = []
    fit(two_camps(), on_progress=shares.append, epochs=4)
    assert shares == [0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize(
    "settings",
    [
        {"learning_rate": 10},
        {"learning_rate": 1, "epochs": 1},
        {"learning_rate": 0.5, "regularisation": 10},
    ],
)
def test_training_that_runs_away_gives_no_model(settings):
    with pytest.raises(DivergedError, match="lower learning rate"):
        fit(two_camps(), **settings)


def test_serving_imports_no_training_library():
    script = (
        "import sys, ratefive_models.pipeline;"
        "print({'numba', 'sklearn', 'pandas', 'surprise'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"
