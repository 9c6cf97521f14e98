"""What a person would see in their list, on the starter data."""

import numpy as np
import pytest

from ratefive_models import candidates
from ratefive_models.data import History
from ratefive_models.ranking.steering import Tilt
from tests.models.planted import everything, picked, rated


def genre(name):
    return lambda film: name in film.genres


def years(first, last):
    return lambda film: first <= (film.year or 0) <= last


TASTES = {
    **{name: genre(name) for name in ("Horror", "Children", "Western", "Documentary")},
    "1940s": years(1940, 1949),
    "this century": years(2001, 2025),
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


@pytest.fixture
def loving(best_known):
    def history(titles):
        films = [best_known(lambda f, t=title: f.title == t)[0] for title in titles.split("; ")]
        return rated(dict.fromkeys(films, 5))

    return history


TWO_TASTES = [
    ("Notting Hill; Pretty Woman; Love Actually; Saw; The Descent", "Romance", "Horror"),
    (
        "Notting Hill; Pretty Woman; Sleepless in Seattle; Halloween; The Exorcist",
        "Romance",
        "Horror",
    ),
    ("Die Hard; Speed; The Rock; Crumb; Hoop Dreams", "Action", "Documentary"),
    ("Cars; Madagascar; Matilda; Crumb; Man on Wire", "Children", "Documentary"),
    ("Tombstone; Unforgiven; Shane; Grease; Chicago", "Western", "Musical"),
    ("Platoon; Patton; Glory; Scream; The Ring", "War", "Horror"),
]


@pytest.mark.parametrize(("titles", "first", "second"), TWO_TASTES)
def test_two_tastes_both_show(starter, recommender, loving, titles, first, second):
    films = picked(recommender, loving(titles))
    assert {first, second} <= {name for f in films for name in starter.films[f].genres}


def test_a_taste_that_a_whole_group_shares_shows(starter, recommender, loving):
    group = [
        loving("Rio Bravo; The Searchers; Shane; Tombstone; True Grit"),
        loving("Unforgiven; High Noon; Stagecoach; The Wild Bunch; The Magnificent Seven"),
    ]
    picks = recommender.group_picks(group, 5, everything(recommender))
    assert sum("Western" in starter.films[pick.film].genres for pick in picks) >= 4


def test_one_company_does_not_fill_a_list_whatever_its_titles(starter, recommender, loving):
    films = picked(recommender, loving("Goldfinger; Dr. No; Thunderball; GoldenEye; Moonraker"))
    bonds = {"Desmond Llewelyn", "Lois Maxwell", "Daniel Craig"}
    assert 1 <= sum(bool(bonds & set(starter.films[film].cast)) for film in films) <= 3


def test_the_next_part_of_a_series_comes_before_later_ones(starter, recommender, loving):
    films = picked(recommender, loving("Harry Potter and the Sorcerer's Stone; Stardust"), 100)
    titles = (starter.films[film].title for film in films)
    assert "Chamber of Secrets" in next(title for title in titles if "Harry Potter" in title)


def test_half_a_turn_of_the_dial_leaves_the_best_known_films_behind(recommender, loving):
    history = loving("Pulp Fiction; Forrest Gump; The Matrix; Toy Story; Titanic")
    films = [
        p.film
        for p in recommender.picks(
            recommender.query(history), 5, everything(recommender), tilt=Tilt(0.5)
        )
    ]
    assert recommender.content.audience[films].max() < recommender.content.audience.max() / 2


@pytest.mark.parametrize("stars", [1, 3, 5])
def test_five_equal_ratings_bring_films_that_people_like(starter, recommender, best_known, stars):
    films = picked(recommender, rated(dict.fromkeys(best_known(lambda _: True), stars)))
    for film in films:
        given = starter.ratings.stars[starter.ratings.films == film]
        assert given.mean() >= 3.5 if len(given) else starter.films[film].regard >= 7


def test_someone_who_rated_nearly_everything_gets_the_rest(recommender):
    film_count = len(recommender.content.audience)
    history = rated({film: 1 + film % 5 for film in range(100, film_count)})
    assert sorted(picked(recommender, history, 100)) == list(range(100))


@pytest.mark.parametrize("taste", [genre("Sci-Fi"), genre("Romance"), years(1990, 1999)])
def test_the_dial_runs_from_crowd_pleasers_to_hidden_gems_that_are_still_good(
    starter, recommender, best_known, taste
):
    history = rated(dict.fromkeys(best_known(taste), 4.5))
    crowd, usual, gems = (
        [
            pick.film
            for pick in recommender.picks(
                recommender.query(history), 5, everything(recommender), tilt=Tilt(dial)
            )
        ]
        for dial in (-1, 0, 1)
    )
    grades, audience = recommender.content.grades, recommender.content.audience
    fame = np.exp(grades.fame(grades.today(history), np.arange(len(audience))))
    assert fame[crowd].mean() > fame[usual].mean() > 3 * fame[gems].mean()
    assert all(audience[film] >= 3 or starter.films[film].regard >= 7 for film in gems)
    stars = starter.ratings.stars
    assert stars[np.isin(starter.ratings.films, gems)].mean() > stars.mean() + 0.2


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


@pytest.mark.parametrize(("gems", "share"), [(0, 0.9), (1, 0.85)])  # many gems are nearly equal
def test_the_shortlist_holds_nearly_all_that_scoring_every_film_would_pick(
    starter, recommender, monkeypatch, gems, share
):
    own = (starter.ratings.history(person) for person in range(0, 600, 10))
    people = [History(each.films[-5:], each.stars[-5:]) for each in own]

    def lists():
        every = everything(recommender)
        return {
            (n, p.film)
            for n, each in enumerate(people)
            for p in recommender.picks(recommender.query(each), 5, every, tilt=Tilt(gems))
        }

    shortlisted = lists()
    monkeypatch.setattr(candidates, "FROM_A_SOURCE", 10**6)
    assert len(shortlisted & lists()) >= share * len(shortlisted)


def test_a_film_is_kept_only_while_it_is_still_a_good_pick(recommender, best_known):
    history = rated(dict.fromkeys(best_known(genre("Horror")), 5))
    good, arbitrary = picked(recommender, history, 20)[-1], best_known(genre("Musical"), 200)[-1]
    films = picked(recommender, history, keeping=[arbitrary, good])
    assert films[0] == good
    assert arbitrary not in films


def test_similar_titles_of_an_unrated_film_hold_what_its_fans_love(starter, recommender):
    barbie = next(row for row, film in enumerate(starter.films) if film.title == "Barbie")
    keys = {starter.films[film].key for film in recommender.content.similar.to(barbie, 10)}
    assert len(keys & set(starter.films[barbie].fans_love)) >= 2


@pytest.mark.parametrize(
    ("titles", "seen_already"),
    [
        ("Dune; Oppenheimer; Top Gun: Maverick; Tenet; The Batman", "Dune: Part Two"),
        ("Dune: Part Two; Top Gun: Maverick; Avatar: The Way of Water; Batman; Wonka", "Dune"),
        ("Pulp Fiction; Fight Club; The Matrix; Inception; The Dark Knight", "Batman Begins"),
    ],
)
def test_a_part_of_a_series_that_was_surely_seen_is_no_new_pick(
    starter, recommender, titles, seen_already
):
    by_age = sorted(enumerate(starter.films), key=lambda each: each[1].year or 0)
    newest = {film.title: row for row, film in by_age}
    query = recommender.query(rated({newest[title]: 5 for title in titles.split("; ")}))

    def five(new_to_me):
        tilt = Tilt(new_to_me=new_to_me)
        return recommender.choose(query, 5, everything(recommender), tilt=tilt)[0]

    assert newest[seen_already] in five(new_to_me=False)
    assert newest[seen_already] not in five(new_to_me=True)
