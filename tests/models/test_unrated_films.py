import numpy as np
import pytest

from ratefive_models.data import Description
from ratefive_models.training import with_facts
from tests.models.planted import picked, rated, rows, trained, two_camps

NEW_OF_FIRST_CAMP, NEW_OF_SECOND_CAMP, BLANK = 20, 21, 22
PLOTS = ["A lighthouse keeper and a storm.", "A bank robbery and its getaway."]
FILMS = [Description("", 2000, summary=PLOTS[film // 10]) for film in range(20)]
FILMS += [Description("", 2001, summary=plot) for plot in (*PLOTS, "")]


@pytest.fixture(scope="module")
def recommender():
    """The camps' films differ only in their summaries. The last three films have no ratings."""
    return trained(two_camps(), FILMS).recommender


def test_it_borrows_its_stars_from_the_films_most_like_it(recommender):
    fan = rated({0: 5, 1: 5, 10: 1, 11: 1})
    like, unlike, blank = recommender.predict(
        fan, rows(NEW_OF_FIRST_CAMP, NEW_OF_SECOND_CAMP, BLANK)
    )
    assert like > 3.5 > blank > 2.5 > unlike


def test_a_new_film_is_taken_in_without_retraining_and_the_rest_is_unchanged(recommender):
    new = Description("", 2001, summary=PLOTS[1])
    grown = with_facts(recommender, [new, *FILMS], np.arange(-1, len(FILMS), dtype=np.int32))
    fan, old = {10: 5, 11: 5, 0: 1}, np.arange(20, dtype=np.int32)
    same_fan = rated({film + 1: stars for film, stars in fan.items()})
    assert grown.predict(same_fan, old + 1) == pytest.approx(recommender.predict(rated(fan), old))
    assert grown.predict(same_fan, rows(0))[0] > 3.5
    assert set(picked(grown, rated({0: 5}))) <= set(range(11, 21))


def test_it_tells_of_a_persons_taste(recommender):
    assert set(picked(recommender, rated({NEW_OF_FIRST_CAMP: 5}))) <= set(range(10))
    assert set(picked(recommender, rated({NEW_OF_SECOND_CAMP: 5}))) <= set(range(10, 20))


def test_it_is_picked_for_someone_who_loves_its_like(recommender):
    fan = rated(dict.fromkeys(range(7), 5) | {10: 1, 11: 1})
    assert set(picked(recommender, fan)[:4]) == {7, 8, 9, NEW_OF_FIRST_CAMP}


def test_taking_in_the_same_facts_again_changes_nothing(recommender):
    fan, every = rated({0: 5, 10: 1}), np.arange(len(FILMS), dtype=np.int32)
    again = with_facts(with_facts(recommender, FILMS, every), FILMS, every)
    assert again.appeal(fan) == pytest.approx(recommender.appeal(fan), abs=1e-4)


def labelled(**labels):
    """The rated films have only keys, and the three new ones have these labels."""
    films = [Description("", 2000, key=film + 1, seen=5) for film in range(20)]
    films += [
        Description("", 2001, key=21 + place, **{name: own[place] for name, own in labels.items()})
        for place in range(3)
    ]
    return trained(two_camps(), films).recommender


def test_a_labelled_film_stands_with_the_films_that_its_fans_love():
    recommender = labelled(fans_love=[(1, 2), (11, 12), (1, 11)], seen=[5, 5, 5])
    like, unlike = recommender.predict(rated({2: 5, 3: 5, 12: 1}), rows(20, 21))
    assert like > unlike + 1
    assert set(picked(recommender, rated({21: 5}))) <= {*range(10, 20), 22}


def test_of_two_like_films_the_better_regarded_gets_more_stars_and_comes_first():
    recommender = labelled(fans_love=[(1, 2)] * 3, seen=[7, 7, 7], regard=[3, 9, 6])
    fan = rated({0: 4, 1: 4, 10: 2})
    assert np.argsort(recommender.predict(fan, rows(20, 21, 22))).tolist() == [0, 2, 1]
    assert np.argsort(recommender.appeal(fan)[20:]).tolist() == [0, 2, 1]
