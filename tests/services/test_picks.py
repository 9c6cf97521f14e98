from ratefive.domain.entries import Kind
from ratefive.services.ratings import entries
from ratefive.services.recommending.picks import cards, picks
from ratefive.services.recommending.similar import more_like_favourites, similar_titles
from tests.support.data_sets import film_id, load_and_train, plain_films, two_camps, write_data_set

FIRST_CAMP = {1: 5, 2: 5, 3: 5, 11: 1, 12: 1}
SECOND_CAMP = {11: 5, 12: 5, 13: 5, 1: 1, 2: 1}


def rate(site, visitor, stars_by_movielens_id):
    for movielens_id, stars in stars_by_movielens_id.items():
        entries.rate(site, visitor, film_id(site, movielens_id), stars)
    return entries.answers(site, visitor)


def picked(site, answers, count=5):
    return [pick.film.movielens_id for pick in picks(site, answers, count)]


def test_a_newcomers_ratings_count_at_once(camps_site):
    first = picked(camps_site, rate(camps_site, "ada", FIRST_CAMP))
    second = picked(camps_site, rate(camps_site, "bo", SECOND_CAMP))
    assert len(first) == len(second) == 5
    assert set(first) <= set(range(4, 11))
    assert set(second) <= set(range(14, 21))


def test_reasons_name_films_that_the_visitor_loved(camps_site):
    for pick in picks(camps_site, rate(camps_site, "ada", FIRST_CAMP)):
        assert pick.because
        assert {film.movielens_id for film in pick.because} <= {1, 2, 3}


def test_one_vote_does_not_put_a_film_first(empty_site, tmp_path):
    folder = write_data_set(tmp_path / "set", plain_films(21), [*two_camps(), (1, 21, 5)])
    load_and_train(empty_site, folder)
    first = picked(empty_site, rate(empty_site, "ada", FIRST_CAMP))
    second = picked(empty_site, rate(empty_site, "bo", SECOND_CAMP))
    assert not set(first) & set(second)
    assert 21 not in (first[0], second[0])


def test_every_film_that_is_left_can_be_picked_and_no_other(camps_site):
    rate(camps_site, "ada", FIRST_CAMP)
    for movielens_id in (4, 5, 6):
        entries.mark(camps_site, "ada", film_id(camps_site, movielens_id), Kind.DISMISSED)
    answers = entries.answers(camps_site, "ada")
    assert len(picked(camps_site, answers)) == 5
    assert sorted(picked(camps_site, answers, 100)) == [7, 8, 9, 10, *range(13, 31)]


def test_a_film_listed_twice_is_picked_once_and_never_after_a_rating(empty_site, tmp_path):
    films = plain_films(20)
    films[4:7] = [
        (n, f"Paper Moons ({year})", "Drama") for n, year in ((5, 2001), (6, 2001), (7, 1962))
    ]
    load_and_train(empty_site, write_data_set(tmp_path / "set", films, two_camps()))

    def years_of_paper_moons(answers):
        found = picks(empty_site, answers, 100)
        return sorted(pick.film.year for pick in found if pick.film.title == "Paper Moons")

    assert years_of_paper_moons(rate(empty_site, "ada", {6: 5})) == [1962]
    assert years_of_paper_moons(rate(empty_site, "bo", {1: 5})) == [1962, 2001]


def test_a_film_that_nobody_has_rated_can_be_rated(camps_site):
    assert 25 not in picked(camps_site, rate(camps_site, "ada", {25: 5}), 100)


def test_opposite_stars_give_other_picks(starter_site):
    stars = {1: 5, 364: 5, 595: 4.5, 296: 1, 593: 1.5}
    one = picked(starter_site, rate(starter_site, "gentle", stars))
    other = picked(starter_site, rate(starter_site, "grim", {k: 6 - v for k, v in stars.items()}))
    assert len(set(one) & set(other)) <= 1


def test_cards_repeat_nothing_that_was_answered_or_is_showing(starter_site):
    showing = [film.id for film in cards(starter_site, {}, 8)]
    answered = showing[3]
    entries.mark(starter_site, "new", answered, Kind.UNSEEN)
    answers = entries.answers(starter_site, "new")
    following = [film.id for film in cards(starter_site, answers, 8, keeping=showing)]
    assert following.pop(3) not in showing
    assert following == [each for each in showing if each != answered]


def test_the_hobbit_finds_the_lord_of_the_rings(starter_site):
    alike = similar_titles(starter_site, film_id(starter_site, 98809))
    assert any(film.title.startswith("The Lord of the Rings") for film in alike[:5])


def test_rows_for_favourites_leave_out_what_was_seen(starter_site):
    answers = rate(starter_site, "fan", {1: 5, 3114: 2, 260: 5, 1196: 4.5, 858: 4, 296: 4})
    rows = more_like_favourites(starter_site, answers, 6)
    shown = [film.id for row in rows for film in row.films]
    assert [row.favourite.movielens_id for row in rows] == [260, 1, 1196]
    assert len(set(shown)) == len(shown) == 18
    assert not set(shown) & set(answers)
