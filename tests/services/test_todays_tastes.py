"""Picks for people of today, on the starter data and its labels."""

import numpy as np
import pytest

from ratefive.domain.entries import Answer, Kind
from ratefive.services.catalogue.films import search
from ratefive.services.recommending.picks import cards, favourites, picks
from ratefive.services.recommending.steering import Steering
from ratefive.services.training.snapshots import model_in_service

HINDI = "3 Idiots", "Dangal", "Andhadhun", "Lagaan", "Gully Boy"
KOREAN = "Parasite 2019", "Oldboy 2003", "The Handmaiden", "Burning 2018", "Memories of Murder"
JAPANESE = "Seven Samurai", "Tokyo Story", "Rashomon", "Ikiru", "Shoplifters"
HITS = "Inception", "Toy Story", "Titanic 1997", "The Dark Knight", "Dune 2021"
QUIET = "Paterson", "Columbus 2017", "The Station Agent", "Frances Ha", "Past Lives"


def loving(site, titles):
    return {search(site, title, 1).films[0].id: Answer(Kind.RATED, 5) for title in titles}


def films(site, answers, **steering):
    return [pick.film for pick in picks(site, answers, steering=Steering(**steering))]


def grades(site, found):
    model = model_in_service(site)
    return model.recommender.content.grades.seen[model.rows_of(film.id for film in found)]


@pytest.mark.parametrize(
    ("titles", "language"), [(HINDI, "Hindi"), (KOREAN, "Korean"), (JAPANESE, "Japanese")]
)
def test_five_films_of_one_cinema_bring_three_more(starter_site, titles, language):
    found = films(starter_site, loving(starter_site, titles))
    assert sum(film.facts.language == language for film in found) >= 3


def test_one_foreign_film_does_not_take_over(starter_site):
    found = films(starter_site, loving(starter_site, (*HITS[:4], HINDI[0])))
    assert sum(film.facts.language == "Hindi" for film in found) <= 1


def test_quiet_films_bring_no_blockbusters(starter_site):
    found = films(starter_site, loving(starter_site, QUIET))
    assert not {"Action", "Adventure"} & {genre for film in found for genre in film.genres}
    assert max(film.year for film in found) > 2016


def test_the_picks_follow_how_many_of_the_famous_films_were_seen(starter_site):
    answers = loving(starter_site, HITS)
    asked = [film.id for film in cards(starter_site, answers, 24)]
    none, everything = (
        grades(starter_site, films(starter_site, answers | dict.fromkeys(asked, Answer(kind))))
        for kind in (Kind.UNSEEN, Kind.SEEN)
    )
    assert none.min() >= 8 > 7.5 >= everything.mean()


def test_a_favourite_that_was_not_seen_becomes_a_pick(starter_site):
    answers = loving(starter_site, HITS)
    first, *_ = favourites(starter_site, answers)
    assert first not in films(starter_site, answers)
    assert first in films(starter_site, answers | {first.id: Answer(Kind.UNSEEN)})


@pytest.mark.parametrize("titles", [HITS, QUIET, ("Casablanca", "Rear Window")])
def test_the_dials_end_has_none_of_the_500_best_known(starter_site, titles):
    model = model_in_service(starter_site)
    found = films(starter_site, loving(starter_site, titles), gems=1)
    content, rows = model.recommender.content, model.rows_of(film.id for film in found)
    for fame in (content.audience, content.grades.seen):
        assert fame[rows].max() < np.sort(fame)[-500]


def test_one_japanese_film_among_quiet_ones_brings_no_japanese_list(starter_site):
    titles = "Parasite 2019", "Arrival 2016", "Spirited Away", "Knives Out", "Past Lives"
    found = films(starter_site, loving(starter_site, titles))
    assert sum(film.facts.language == "Japanese" for film in found) <= 2
