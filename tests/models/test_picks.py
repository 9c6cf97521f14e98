import json
import re
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratefive_models.data import Description
from ratefive_models.persist import put_together, take_apart
from ratefive_models.pipeline import Recommender
from tests.models.planted import everything, picked, rated, rows, trained, two_camps, untitled

FIRST_CAMP = {0: 5, 1: 5, 2: 5, 10: 1, 11: 1}
SECOND_CAMP = {10: 5, 11: 5, 12: 5, 0: 1, 1: 1}


@pytest.fixture(scope="module")
def recommender():
    """Two camps, film 20 with a single five-star rating, and nine films that nobody rated."""
    people = two_camps()
    people[0] = people[0] | {20: 5}
    return trained(people, untitled(30)).recommender


def test_newcomers_get_their_own_camps_films_with_no_retraining(recommender):
    assert set(picked(recommender, rated(FIRST_CAMP))) <= set(range(3, 10))
    assert set(picked(recommender, rated(SECOND_CAMP))) <= set(range(13, 20))


def test_predicted_stars_follow_the_persons_camp(recommender):
    ours, theirs = recommender.predict(rated(FIRST_CAMP), rows(5, 15))
    assert ours > 4
    assert theirs < 2


def test_a_pick_shows_the_stars_that_are_predicted_for_it(recommender):
    pick = recommender.picks(recommender.query(rated(FIRST_CAMP)), 1, everything(recommender))[0]
    predicted = recommender.predict(rated(FIRST_CAMP), rows(pick.film))[0]
    assert pick.predicted_stars == pytest.approx(predicted, abs=1e-4)


def test_a_generous_person_is_expected_to_give_an_unknown_film_more(recommender):
    generous, harsh = rated({0: 5, 10: 5}), rated({0: 1, 10: 1})
    assert recommender.predict_unknown_film(generous) > recommender.predict_unknown_film(harsh)


def test_reasons_name_the_liked_films_that_led_to_the_pick(recommender):
    history = rated({0: 5, 1: 5, 10: 4, 11: 1, 12: 1})
    for pick in recommender.picks(recommender.query(history), 5, everything(recommender)):
        assert {own.film for own in pick.influences} == {0, 1}


def test_someone_who_liked_nothing_gets_picks_without_reasons(recommender):
    picks = recommender.picks(
        recommender.query(rated({0: 1, 1: 1, 2: 1})), 5, everything(recommender)
    )
    assert [pick.influences for pick in picks] == [()] * 5
    assert {pick.film for pick in picks} <= set(range(10, 20))


def test_kept_films_come_first_unless_they_have_been_answered(recommender):
    films = picked(recommender, rated(FIRST_CAMP, dismissed=[7]), keeping=[25, 7, 4, 25])
    assert films[:2] == [25, 4]
    assert set(films[2:]) <= {3, 5, 6, 8, 9}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    order=st.permutations(range(30)),
    stars=st.lists(st.integers(1, 10), max_size=26),
    allowed=st.lists(st.booleans(), min_size=30, max_size=30),
    count=st.integers(1, 100),
)
def test_a_list_is_full_new_allowed_and_the_same_in_any_order(
    recommender, order, stars, allowed, count
):
    ratings = {film: half_stars / 2 for film, half_stars in zip(order, stars, strict=False)}
    others = {"seen": order[-2:], "dismissed": order[-4:-2]}
    left = {film for film in order[len(stars) : -4] if allowed[film]}

    picks = recommender.picks(recommender.query(rated(ratings, **others)), count, np.array(allowed))

    assert len({pick.film for pick in picks} & left) == len(picks) == min(count, len(left))
    assert all(ratings[own.film] >= 3.5 for pick in picks for own in pick.influences)
    backwards = rated(dict(reversed(ratings.items())), **others)
    assert recommender.picks(recommender.query(backwards), count, np.array(allowed)) == picks


def test_a_recommender_serves_the_same_from_read_only_files(recommender, tmp_path):
    arrays, values = take_apart(recommender)
    for key, array in arrays.items():
        assert re.fullmatch(r"[a-z_.]+", key)
        np.save(tmp_path / f"{key}.npy", array, allow_pickle=False)
    mapped = {key: np.load(tmp_path / f"{key}.npy", mmap_mode="r") for key in arrays}

    served = put_together(Recommender, mapped, json.loads(json.dumps(values)))

    history, allowed = rated(FIRST_CAMP), everything(recommender)
    assert served.picks(served.query(history), 5, allowed) == recommender.picks(
        recommender.query(history), 5, allowed
    )
    assert list(served.content.similar.to(0, 5, allowed)) == list(
        recommender.content.similar.to(0, 5, allowed)
    )
    for key, array in take_apart(served)[0].items():
        assert array.size == 0 or np.shares_memory(array, mapped[key]), key


@pytest.fixture(scope="module")
def with_a_series():
    """Films 3 to 6 are a series that the first camp loves above all."""
    films = untitled(20)
    for part, title in enumerate(["Harbour", "Harbour 2", "Harbour III", "Harbour: The Return"]):
        films[3 + part] = Description(title, 1990 + part)
    first, second = two_camps(1)
    first |= {7: 4.5, 8: 4.5, 9: 4.5}
    return trained([first] * 10 + [second] * 10, films).recommender


def test_a_sequel_waits_for_its_first_part(with_a_series):
    assert set(picked(with_a_series, rated(FIRST_CAMP, dismissed=[3]), 3)) == {7, 8, 9}


def test_a_series_does_not_fill_a_list(with_a_series):
    films = picked(with_a_series, rated(FIRST_CAMP, seen=[3]), 4)
    assert len(set(films) & {4, 5, 6}) == 1


@pytest.mark.slow
def test_picks_from_a_large_sparse_data_set_take_little_memory():
    rng = np.random.default_rng(0)
    people = [dict.fromkeys(films.tolist(), 4) for films in rng.integers(10_000, size=(20_000, 5))]
    recommender = trained(people, untitled(10_000)).recommender

    tracemalloc.start()
    films = picked(recommender, rated(people[0]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert len(films) == 5
    assert peak < 20_000_000
    assert sum(array.nbytes for array in take_apart(recommender)[0].values()) < 50_000_000


def test_a_group_gets_what_suits_all_and_none_of_them_has_answered(recommender):
    group = [rated(FIRST_CAMP, seen=[3]), rated({4: 5, 5: 5, 12: 1}, dismissed=[6])]
    picks = recommender.group_picks(group, 3, everything(recommender))
    assert {pick.film for pick in picks} == {7, 8, 9}
    expected = [recommender.predict(history, rows(picks[0].film))[0] for history in group]
    assert picks[0].predicted_stars == pytest.approx(expected, abs=1e-4)


def test_a_group_gets_fewer_films_rather_than_one_that_someone_would_hate(recommender):
    group = [rated(FIRST_CAMP)] * 4 + [rated(SECOND_CAMP)]
    assert recommender.group_picks(group, 5, np.arange(30) < 20) == []
