"""Which films the rating page asks about."""

import numpy as np
import pytest

from ratefive_models.elicitation import questions
from tests.models.planted import everything, rated, rows, trained, two_camps, untitled


def dealt(recommender, history, count=1, showing=()):
    return recommender.cards(history, count, everything(recommender), rows(*showing)).tolist()


@pytest.fixture(scope="module")
def two_crowds():
    """Everyone has seen films 0 to 2; one crowd also 3 to 12, and the other 13 to 22."""
    crowds = [dict.fromkeys((0, 1, 2, *own), 4) for own in (range(3, 13), range(13, 23))]
    return trained(crowds * 10, untitled(23)).recommender


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (rated({3: 4}), range(4, 13)),
        (rated({13: 4}), range(14, 23)),
        (rated({}, seen=[13]), range(14, 23)),
        (rated({}, unseen=[3]), range(13, 23)),
        (rated({}, unseen=[13]), range(3, 13)),
    ],
)
def test_one_answer_turns_the_cards_to_films_that_the_person_may_know(
    two_crowds, history, expected
):
    assert set(dealt(two_crowds, history, 5, showing=(0, 1, 2))) <= set(expected)


def test_a_film_that_tells_people_apart_comes_before_one_that_all_have_seen(two_crowds):
    assert dealt(two_crowds, rated({}))[0] > 2


@pytest.mark.parametrize(("stars", "expected"), [(5, 20), (1, 21)])
def test_stars_turn_the_cards_to_what_people_who_agree_have_seen(stars, expected):
    people = [own | {20 if own[0] == 5 else 21: 4} for own in two_camps()]
    recommender = trained(people, untitled(22)).recommender
    assert dealt(recommender, rated({0: stars}), showing=range(1, 20)) == [expected]


def test_the_table_is_bounded_and_answers_about_films_outside_it_still_count(monkeypatch):
    monkeypatch.setattr(questions, "FILMS", 20)
    monkeypatch.setattr(questions, "VIEWERS", 12)
    first, second = dict.fromkeys(range(10), 4), dict.fromkeys(range(10, 20), 4)
    people = [first | {20: 4}] * 4 + [first] * 6 + [second | {21: 4}] * 4 + [second] * 6
    recommender = trained(people, untitled(22)).recommender
    assert recommender.questions.chances.shape == (20, 12)
    assert dealt(recommender, rated({20: 4}))[0] in first
    assert dealt(recommender, rated({21: 4}))[0] in second


def test_the_first_screen_is_well_known_and_varied(starter, recommender):
    cards = dealt(recommender, rated({}), 12)
    films = [starter.films[card] for card in cards]
    assert min(film.seen for film in films) >= 8
    assert 2 <= sum(film.year > 2016 for film in films) <= 8
    assert len({name for film in films for name in film.genres}) >= 12
    assert len({film.year // 10 for film in films}) >= 3
    assert len(set(recommender.content.series.labels[cards])) == 12


def test_two_people_who_answer_only_the_top_card_are_soon_asked_different_things(recommender):
    first, *others = dealt(recommender, rated({}), 12)
    loved, unseen = [first], [first]
    for _ in range(4):
        loved += dealt(recommender, rated(dict.fromkeys(loved, 5)), showing=others)
        unseen += dealt(recommender, rated({}, unseen=unseen), showing=others)
    assert not set(loved[2:]) & set(unseen[2:])


@pytest.mark.parametrize("name", ["Horror", "Children", "Western"])
def test_a_plain_taste_leads_the_page_without_filling_it(starter, recommender, best_known, name):
    def of_that_genre(stars):
        history = rated(dict.fromkeys(best_known(lambda film: name in film.genres, 4), stars))
        return [name in starter.films[card].genres for card in dealt(recommender, history, 12)]

    assert of_that_genre(5)[0]
    assert 2 <= sum(of_that_genre(5)) <= 8
    assert not any(of_that_genre(1))


def test_cards_on_screen_make_way_for_other_kinds(starter, recommender, best_known):
    def dramas(showing):
        cards = dealt(recommender, rated({}), 4, showing)
        return sum("Drama" in starter.films[card].genres for card in cards)

    assert dramas(best_known(lambda film: "Drama" in film.genres, 8)) < dramas(())


def test_a_series_that_was_not_seen_is_not_asked_about_again(starter, recommender, best_known):
    star_wars = best_known(lambda film: film.title.startswith("Star Wars: Episode"), 3)
    assert not set(dealt(recommender, rated({}, unseen=star_wars[:1]), 50)) & set(star_wars)


def test_a_card_is_never_one_that_was_answered_is_showing_or_is_not_allowed(recommender):
    allowed = everything(recommender)
    first = dealt(recommender, rated({}), 6)
    history = rated({first[0]: 4}, seen=first[1:2], dismissed=first[2:3], unseen=first[3:4])
    allowed[first[4]] = False
    cards = recommender.cards(history, 50, allowed, rows(first[5]))
    assert len(set(cards) - set(first)) == 50


def test_someone_who_answered_nearly_everything_is_asked_the_rest(recommender):
    rest, loved, unseen = np.split(np.argsort(recommender.content.audience).tolist(), [5, 4000])
    history = rated(dict.fromkeys(loved, 5), unseen=unseen)
    assert sorted(dealt(recommender, history, 12)) == sorted(rest)
