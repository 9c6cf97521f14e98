from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from ratefive_models.data import Description, Ratings
from ratefive_models.evaluation import discovery
from ratefive_models.familiarity import USUAL_DROP, first_days
from ratefive_models.ranking.steering import Tilt
from ratefive_models.star_fits import TrainingSettings
from ratefive_models.training import train
from tests.models.planted import everything, rated, training_data

DAY, NEW_YEAR_2010 = 86_400, 1_262_304_000
KNOWN, FOUND, FILMS = range(30), range(30, 60), 60
FAN = dict.fromkeys(range(5), 5)


def timed(*people):
    """From one {film: (day, stars)} for each person. A day of None is unknown."""
    rows = [(p, film, *own) for p, films in enumerate(people) for film, own in films.items()]
    person, film, day, stars = zip(*rows, strict=True)
    seconds = np.array([0 if each is None else NEW_YEAR_2010 + DAY * each for each in day])
    counts = {"person_count": len(people), "film_count": FILMS}
    return Ratings.from_triples(person, film, stars, seconds=seconds, **counts)


@pytest.fixture(scope="module")
def data():
    """People come having seen most of one half of the films, and get to some of the rest later."""
    rng = np.random.default_rng(0)
    people = [
        {film: (0, 5) for film in KNOWN if rng.random() < 0.6}
        | {film: (100, 5) for film in FOUND if rng.random() < 0.4}
        for _ in range(120)
    ]
    films = [Description("", 2000)] * FILMS
    return replace(training_data([{}] * len(people), films), ratings=timed(*people))


@pytest.fixture(scope="module")
def run(data):
    return train(data, TrainingSettings(), lambda *_: None)


def picked(run, history, **options):
    picks = run.recommender.picks(
        run.recommender.query(history), 5, everything(run.recommender), tilt=Tilt(**options)
    )
    return {pick.film for pick in picks}


def test_the_first_fourteen_days_count_as_seen_before():
    is_early, came = first_days(timed({0: (400, 5), 1: (413, 5), 2: (414, 5)}, {0: (None, 5)}))
    assert (is_early[:3].tolist(), came.tolist()) == ([True, True, False], [2011, 0])


def test_new_picks_are_those_that_people_get_to_later(run):
    assert picked(run, rated(FAN), new_to_me=False) <= set(KNOWN)
    assert picked(run, rated(FAN), new_to_me=True) <= set(FOUND)


def test_favourites_are_what_the_picks_left_out(run):
    history = rated(FAN, unseen=[5], seen=[6], watchlist=[7], dismissed=[8])
    favourites = run.recommender.favourites(
        run.recommender.query(history), 30, everything(run.recommender)
    )
    assert set(favourites.tolist()) == set(range(9, 30))


def test_a_group_gets_new_films_too(run):
    allowed, group = everything(run.recommender), [rated(FAN), rated({7: 5, 8: 5})]
    picks = run.recommender.group_picks(group, 5, allowed, Tilt(new_to_me=True))
    assert {pick.film for pick in picks} <= set(FOUND)


def test_answers_about_famous_films_move_the_chance_of_the_others(run):
    def chance(**answers):
        return expit(run.recommender.familiarity.usual_log_odds(rated(FAN, **answers), 0)[29])

    assert chance(unseen=range(5, 25)) < chance() / 2
    assert chance(seen=range(5, 25)) > chance() + 0.1


def test_training_runs_the_discovery_test_only_with_times(data, run):
    assert run.scores["seen"] < 1.4 < run.scores["chart_seen"]
    assert run.scores["found"] > run.scores["chart_found"]
    untimed = replace(data, ratings=replace(data.ratings, days=None))
    without = train(untimed, TrainingSettings(), lambda *_: None)
    assert ("seen" in without.scores, "loved" in without.scores) == (False, True)
    assert without.recommender.familiarity.drop == USUAL_DROP


def test_the_discovery_test_counts_each_pick_by_when_it_was_rated():
    early = dict.fromkeys(range(10), (0, 5))
    later = dict.fromkeys(range(10, 15), (30, 4)) | {15: (30, 1)}
    ratings = timed(early | later, early)
    (trial,) = discovery.draw_trials(ratings, [0, 1], np.random.default_rng(0))
    outcome = discovery.judge(lambda *_: np.array([0, 10, 11, 15, 20]), trial, np.zeros(FILMS))
    assert (outcome.seen, outcome.loved, outcome.duds) == (1, 2, 1)
    assert trial.allowed(np.array([2009, 2010])).tolist() == [True, False]
