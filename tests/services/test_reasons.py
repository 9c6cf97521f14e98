import re

import pytest

from ratefive.domain.entries import Answer, Kind
from ratefive.domain.films import Facts, Film
from ratefive.domain.likeness import are_alike, in_common
from ratefive.domain.reasons import FOR, GUESSES, Evidence, Writer
from ratefive.services.catalogue.films import search
from ratefive.services.recommending.picks import picks
from ratefive.services.recommending.reasons import forecast

KOREAN = "Oldboy 2003; Parasite; Memories of Murder; The Handmaiden; Train to Busan"
PEOPLE = [
    KOREAN,
    "The Babadook; Hereditary; Toy Story; Get Out; Coco",
    "Notting Hill; Pretty Woman; Love Actually; Saw; The Descent",
    "Dune Part Two; Oppenheimer; The Batman; Past Lives; Parasite",
    "Free Solo; Man on Wire; Hoop Dreams; Unforgiven; Shane",
    "",
]


def found(site, title):
    return search(site, title, 1).films[0]


def giving(site, titles, stars=5):
    return {found(site, each).id: Answer(Kind.RATED, stars) for each in titles.split("; ") if each}


def film(*genres, **facts):
    return Film(1, "Amber", 1990, genres, facts=Facts(**facts))


@pytest.mark.parametrize("titles", PEOPLE)
def test_five_reasons_differ_and_name_only_a_rated_film_like_the_pick(starter_site, titles):
    answers = giving(starter_site, titles)
    five = picks(starter_site, answers)
    assert len({(pick.reason.before, pick.reason.after) for pick in five}) == 5
    assert sum(bool(pick.because) for pick in five) >= (3 if titles else 0)
    for pick in five:
        assert pick.reason.title == (pick.because[0].title if pick.because else "")
        assert all(own.id in answers and are_alike(pick.film, own) for own in pick.because)


def test_a_shared_director_is_named(starter_site):
    pick = forecast(
        starter_site, giving(starter_site, KOREAN), found(starter_site, "Decision to Leave")
    )
    assert "Park Chan-wook" in str(pick.reason)
    assert pick.because[0].facts.directors == ("Park Chan-wook",)


def test_up_is_never_put_down_to_the_babadook(starter_site):
    pick = forecast(
        starter_site, giving(starter_site, "The Babadook"), found(starter_site, "Up 2009")
    )
    assert pick.because == []
    assert "Babadook" not in str(pick.reason)
    assert "guess" in str(pick.reason) or "little to go on" in str(pick.reason)


@pytest.mark.parametrize(("stars", "word"), [(3.5, "liked"), (4, "loved")])
def test_loved_is_said_from_four_stars(starter_site, stars, word):
    listed = picks(starter_site, giving(starter_site, KOREAN, stars), 20)
    assert set(re.findall("loved|liked", " ".join(str(p.reason) for p in listed if p.because))) == {
        word
    }


def test_with_one_rating_it_says_that_this_is_little(starter_site):
    first = picks(starter_site, giving(starter_site, "The Babadook"))[0]
    assert "little to go on" in str(first.reason)


def test_a_low_forecast_names_the_disliked_film(starter_site):
    answers = giving(starter_site, "Amelie; Paddington") | giving(starter_site, "Saw; Hostel", 0.5)
    pick = forecast(starter_site, answers, found(starter_site, "Saw II"))
    assert pick.predicted_stars < 3
    assert str(pick.reason) == "It is from the same series as Saw, which you gave 0.5 stars."


def test_a_forecast_has_the_picks_stars_and_needs_ratings_of_other_films(starter_site):
    answers = giving(starter_site, KOREAN)
    pick = picks(starter_site, answers)[0]
    stars = forecast(starter_site, answers, pick.film).predicted_stars
    assert stars == pytest.approx(pick.predicted_stars, abs=1e-4)
    assert forecast(starter_site, {}, pick.film) is None
    assert forecast(starter_site, answers, pick.because[0]) is None


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        (film("Drama", "Children"), film("Drama", "Horror"), False),
        (film("Horror"), film("Horror", "Comedy", "Mystery"), True),
        (film("Action", moods={"funny": 3}), film("Action", moods={"dark": 3}), False),
        (film("War", language="English"), film("Musical", language="English"), False),
        (film("War", language="Hindi"), film("Musical", language="Hindi"), True),
        (film("War", directors=("Ann Lee",)), film("Musical", directors=("Ann Lee",)), True),
        (film(), film("War"), True),
    ],
)
def test_what_makes_two_films_alike(one, other, alike):
    assert are_alike(one, other) is are_alike(other, one) is alike


def test_a_milder_film_is_not_called_just_as_tense():
    milder, stronger = film(moods={"tense": 2, "dark": 1}), film(moods={"tense": 3, "dark": 3})
    assert in_common(milder, stronger, "film") == {"mood": "tense"}
    assert in_common(stronger, milder, "film")["equal_mood"] == "tense"


@pytest.mark.parametrize(
    ("patterns", "blanks"),
    [
        (FOR, {"film": "Hey {you}!", "loved": "loved", "stars": "5 stars"}),
        (GUESSES, {"noun": "book", "nouns": "books", "a_noun": "a book"}),
    ],
)
def test_any_five_in_a_row_differ_even_when_nothing_is_known(patterns, blanks):
    writer = Writer()
    written = [str(writer.write(patterns, [Evidence(blanks, 1)])) for _ in range(12)]
    assert all(len(set(written[start : start + 5])) == 5 for start in range(8))
    assert not any(each.endswith("!.") for each in written)


def test_a_wanted_mood_is_named_only_if_both_films_have_it():
    wry, grim = film(moods={"dark": 3, "funny": 2}), film(moods={"dark": 3, "funny": 1})
    assert set(in_common(wry, wry, "film", {"funny"}).values()) == {"funny"}
    assert in_common(wry, grim, "film", {"funny"}) == {}


def test_a_classic_is_not_called_a_guess(starter_site):
    answers = giving(starter_site, "The Matrix; Inception; Toy Story; Alien; Shrek")
    pick = forecast(starter_site, answers, found(starter_site, "The Shawshank Redemption"))
    assert str(pick.reason) == "Many people have rated this film, and they think highly of it."
