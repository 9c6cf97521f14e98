import numpy as np

from ratefive_models.evaluation import five_ratings
from tests.models.planted import rated, ratings_of, rows


def test_a_trial_parts_a_persons_ratings_and_skips_short_histories():
    people = [{film: 1 + film % 5 for film in range(12)}, {0: 5, 1: 5}]
    (trial,) = five_ratings.draw_trials(ratings_of(people, 12), [0, 1], 5, np.random.default_rng(0))
    assert (len(trial.revealed.films), len(trial.hidden.films)) == (5, 7)
    parts = (zip(part.films, part.stars, strict=True) for part in (trial.revealed, trial.hidden))
    assert {film: stars for part in parts for film, stars in part} == people[0]


def test_only_hidden_ratings_count_as_loved_or_duds():
    trial = five_ratings.Trial(0, rated({0: 5}), rated({1: 4, 2: 3.5, 3: 2.5, 4: 5}))
    outcomes = [
        five_ratings.judge(lambda _: rows(0, 1, 2, 3, 9), trial),
        five_ratings.judge(lambda _: rows(1, 4, 7, 8, 9), trial),
    ]
    summary = five_ratings.summarise(outcomes)
    assert (summary.loved, summary.duds, summary.variety) == (1.5, 0.5, 8)


def test_repeating_each_persons_list_does_not_narrow_the_error():
    outcomes = [
        five_ratings.Judgement(person, rows(0), loved, 0) for person, loved in enumerate([1, 3])
    ]
    assert five_ratings.summarise(outcomes).loved_error == 1
    assert five_ratings.summarise(outcomes * 9).loved_error == 1


def test_the_chart_ranks_by_lovers_and_leaves_out_what_was_rated():
    chart = five_ratings.most_liked(ratings_of([{0: 1, 1: 4, 2: 5, 3: 5}, {0: 3, 2: 4, 3: 5}], 4))
    assert list(chart(rated({3: 5}))) == [2, 1, 0]
