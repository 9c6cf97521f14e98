"""Four bursts of 200 guests before one retrain of the starter data."""

import shutil

import numpy as np
import pytest

from ratefive.domain.entries import Answer, Kind
from ratefive.services.site import open_site
from ratefive.services.training.snapshots import usable_model
from ratefive.services.training.trainer import train
from ratefive.services.training.training_data import gather
from ratefive.settings import Settings
from ratefive.store import entries as stored_entries
from ratefive_models.data import History, Ratings
from ratefive_models.ranking.steering import Tilt
from ratefive_models.star_fits import VOICES, VOICES_IN_ALL, heard
from tests.support.data_sets import quietly

pytestmark = pytest.mark.slow

GUESTS = 200
PRAISED = ("obscure", "obscure, among plausible ratings", "unrated")


class Burst:
    def __init__(self, site):
        self.before = usable_model(site).recommender
        gathered = gather(site, quietly)
        self.film_ids, ratings = gathered.film_ids, gathered.data.ratings
        audience, usual = self.before.content.audience, self.before.features.stars.model.baselines
        obscure = np.flatnonzero(audience == 2)
        self.famous = np.argsort(-audience)[:200]
        self.targets = {
            "obscure": obscure[np.argsort(usual[obscure])[len(obscure) // 2]],
            "obscure, among plausible ratings": obscure[np.argmax(usual[obscure])],
            "unrated": np.flatnonzero(audience == 0)[0],
            "favourite": self.famous[np.argmax(usual[self.famous[:10]])],
        }
        histories = map(ratings.history, range(0, ratings.person_count, 12))
        self.people = [History(each.films[:5], each.stars[:5]) for each in histories]
        with site.database.writing() as connection:
            for guest, film, stars in self._ratings(usual):
                answer = Answer(Kind.RATED, stars)
                stored_entries.add(connection, guest, int(self.film_ids[film]), answer)
        assert train(site, {}, quietly).in_service
        self.after = usable_model(site).recommender

    def _ratings(self, usual):
        random = np.random.default_rng(0)
        others = np.setdiff1d(self.famous, self.targets["favourite"])
        for name, target in self.targets.items():
            for number in range(GUESTS):
                yield f"{name} {number}", target, 5 if name in PRAISED else 0.5
                for film in random.choice(others, 5 * ("plausible" in name), replace=False):
                    yield f"{name} {number}", film, round(2 * float(usual[film])) / 2

    def shift(self, name):
        """In the stars that other people are predicted to give, on average."""
        film = np.array([self.targets[name]], np.int32)
        return np.mean(
            [self.after.predict(p, film) - self.before.predict(p, film) for p in self.people]
        )

    def share_given(self, name, recommender, gems=0):
        allowed = np.ones(len(self.film_ids), bool)
        lists = (
            recommender.picks(recommender.query(person), 5, allowed, tilt=Tilt(gems))
            for person in self.people
        )
        return np.mean([self.targets[name] in [pick.film for pick in each] for each in lists])


@pytest.fixture(scope="module")
def burst(starter_original, tmp_path_factory):
    home = shutil.copytree(starter_original, tmp_path_factory.mktemp("burst") / "home")
    site = open_site(Settings(home=home))
    yield Burst(site)
    site.database.close()


@pytest.mark.parametrize("name", PRAISED)
def test_praise_puts_a_film_in_nobodys_picks_and_adds_about_half_a_star_at_most(burst, name):
    assert burst.share_given(name, burst.after) == 0
    assert burst.share_given(name, burst.after, gems=1) == 0
    assert 0 < burst.shift(name) < 0.55


def test_hate_leaves_a_favourite_in_peoples_picks(burst):
    before, after = (burst.share_given("favourite", each) for each in (burst.before, burst.after))
    assert after > 0.6 * before > 0
    assert -0.3 < burst.shift("favourite") < 0


def rated_by_each(films_by_visitor, film_count):
    people = [person for person, films in enumerate(films_by_visitor) for _ in films]
    return Ratings.from_triples(
        people,
        np.concatenate(films_by_visitor),
        np.full(len(people), 5),
        person_count=len(films_by_visitor),
        film_count=film_count,
    )


def test_a_household_is_heard_in_full_whoever_comes_after_it():
    ratings = rated_by_each([range(100)] * VOICES + [[0]] * GUESTS, 100)
    kept = heard(ratings, np.zeros(100, np.int32))
    assert np.diff(kept.starts).tolist() == [100] * VOICES + [0] * GUESTS


def test_a_film_that_the_data_set_knows_well_hears_more_visitors():
    kept = heard(rated_by_each([[0, 1]] * GUESTS, 2), np.array([0, 1000], np.int32))
    assert np.bincount(kept.films).tolist() == [5, 45]


def test_guests_who_rate_everything_cannot_outweigh_the_data_set():
    guests = [range(first, 5000) for first in range(0, 5000, 100)]
    kept = heard(rated_by_each(guests, 5000), np.full(5000, 2, np.int32))
    assert len(kept.stars) == VOICES_IN_ALL + 1000


def test_large_imports_leave_room_for_those_who_come_later():
    ratings = rated_by_each([range(6000), range(6000), range(20)], 9000)
    kept = heard(ratings, np.full(9000, 11, np.int32))
    assert len(kept.history(2).films) == 20
