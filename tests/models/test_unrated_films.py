import pytest

from ratefive_models.data import Description
from tests.models.planted import picked, rated, rows, trained, two_camps

NEW_OF_FIRST_CAMP, NEW_OF_SECOND_CAMP, BLANK = 20, 21, 22


@pytest.fixture(scope="module")
def recommender():
    """The camps' films differ only in their summaries. The last three films have no ratings."""
    plots = ["A lighthouse keeper and a storm.", "A bank robbery and its getaway."]
    films = [Description("", 2000, summary=plots[film // 10]) for film in range(20)]
    films += [Description("", 2024, summary=plot) for plot in (*plots, "")]
    return trained(two_camps(), films).recommender


def test_it_borrows_its_stars_from_the_films_most_like_it(recommender):
    fan = rated({0: 5, 1: 5, 10: 1, 11: 1})
    like, unlike, blank = recommender.predict(
        fan, rows(NEW_OF_FIRST_CAMP, NEW_OF_SECOND_CAMP, BLANK)
    )
    assert like > 3.5 > blank > 2.5 > unlike


def test_it_tells_of_a_persons_taste(recommender):
    assert set(picked(recommender, rated({NEW_OF_FIRST_CAMP: 5}))) <= set(range(10))
    assert set(picked(recommender, rated({NEW_OF_SECOND_CAMP: 5}))) <= set(range(10, 20))


def test_it_is_picked_for_someone_who_loves_its_like(recommender):
    fan = rated(dict.fromkeys(range(7), 5) | {10: 1, 11: 1})
    assert set(picked(recommender, fan)[:4]) == {7, 8, 9, NEW_OF_FIRST_CAMP}
