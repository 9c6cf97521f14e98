"""What a person would see in their list, on the starter data."""

import numpy as np
import pytest

from tests.models.planted import everything, picked, rated


def genre(name):
    return lambda film: name in film.genres


def years(first, last):
    return lambda film: first <= (film.year or 0) <= last


TASTES = {
    **{name: genre(name) for name in ("Horror", "Children", "Western", "Documentary")},
    "1940s": years(1940, 1949),
    "last decade": years(2007, 2016),
}


@pytest.mark.parametrize("taste", TASTES.values(), ids=TASTES)
def test_a_plain_taste_shows_and_opposite_stars_turn_it_round(
    starter, recommender, best_known, taste
):
    def of_that_taste(stars):
        films = picked(recommender, rated(dict.fromkeys(best_known(taste), stars)))
        return sum(taste(starter.films[film]) for film in films)

    assert of_that_taste(5) >= 4
    assert of_that_taste(1) == 0


def test_two_tastes_both_show(starter, recommender, best_known):
    loved = best_known(genre("Western"), 3) + best_known(genre("Animation"), 2)
    films = picked(recommender, rated(dict.fromkeys(loved, 5)))
    assert {"Western", "Animation"} <= {name for f in films for name in starter.films[f].genres}


@pytest.mark.parametrize("stars", [1, 3, 5])
def test_five_equal_ratings_bring_films_that_people_like(starter, recommender, best_known, stars):
    films = picked(recommender, rated(dict.fromkeys(best_known(lambda _: True), stars)))
    for film in films:
        assert starter.ratings.stars[starter.ratings.films == film].mean() >= 3.5


def test_someone_who_rated_nearly_everything_gets_the_rest(recommender):
    film_count = len(recommender.audience)
    history = rated({film: 1 + film % 5 for film in range(100, film_count)})
    assert sorted(picked(recommender, history, 100)) == list(range(100))


@pytest.mark.parametrize("taste", [genre("Sci-Fi"), genre("Romance"), years(1990, 1999)])
def test_the_dial_runs_from_crowd_pleasers_to_hidden_gems_that_are_still_good(
    starter, recommender, best_known, taste
):
    history = rated(dict.fromkeys(best_known(taste), 4.5))
    crowd, usual, gems = (
        [pick.film for pick in recommender.picks(history, 5, everything(recommender), gems=dial)]
        for dial in (-1, 0, 1)
    )
    fame = recommender.audience
    assert fame[crowd].mean() > fame[usual].mean() > 3 * fame[gems].mean()
    assert fame[gems].min() >= 3
    stars = starter.ratings.stars
    assert stars[np.isin(starter.ratings.films, gems)].mean() > stars.mean() + 0.25


def test_dismissing_films_of_a_kind_brings_fewer_of_that_kind(starter, recommender, best_known):
    ratings = dict.fromkeys(best_known(lambda _: True), 4.5)
    is_crime = genre("Crime")
    answered = best_known(is_crime, 6)[3:]

    def crime_films(history):
        return sum(is_crime(starter.films[film]) for film in picked(recommender, history, 20))

    assert crime_films(rated(ratings, dismissed=answered)) < crime_films(
        rated(ratings, seen=answered)
    )


def test_romantic_comedies_bring_romantic_comedies(starter, recommender, best_known):
    titles = [
        "Notting Hill",
        "Love Actually",
        "Pretty Woman",
        "The Notebook",
        "Bridget Jones's Diary",
    ]
    loved = best_known(lambda film: film.title in titles)
    films = [starter.films[film] for film in picked(recommender, rated(dict.fromkeys(loved, 5)))]
    assert sum({"Comedy", "Romance"} <= set(film.genres) for film in films) >= 4  # as they gave


def test_a_film_is_kept_only_while_it_is_still_a_good_pick(recommender, best_known):
    history = rated(dict.fromkeys(best_known(genre("Horror")), 5))
    good, arbitrary = picked(recommender, history, 20)[-1], best_known(genre("Musical"), 200)[-1]
    films = picked(recommender, history, keeping=[arbitrary, good])
    assert films[0] == good
    assert arbitrary not in films
