import pytest
from sqlalchemy import delete, func, select

from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.services.nights import membership
from ratefive.services.nights.programme import invitation, nights_of, programme, version
from ratefive.services.ratings import entries
from ratefive.services.recommending.group_picks import MOST_PEOPLE
from ratefive.services.recommending.steering import Steering
from ratefive.store import tables
from tests.support.data_sets import film_id, load_and_train, plain_films, two_camps, write_data_set

FIRST_CAMP = {1: 5, 2: 5, 3: 5, 11: 1, 12: 1}
ALSO_FIRST_CAMP = {3: 5, 4: 4.5, 5: 4.5, 12: 1, 13: 0.5}
SECOND_CAMP = {11: 5, 12: 5, 13: 5, 1: 1, 2: 1}


@pytest.fixture
def site(camps_site):
    return camps_site


@pytest.fixture
def night(site):
    """Ann hosts, and Ben has joined but not rated."""
    rate(site, "ann", FIRST_CAMP)
    token = membership.start(site, "ann", "Ann")
    membership.join(site, "ben", token, "Ben")
    return token


def rate(site, visitor, taste):
    for movielens_id, stars in taste.items():
        entries.rate(site, visitor, film_id(site, movielens_id), stars)


def films(site, token):
    return [pick.film.movielens_id for pick in programme(site, "ann", token).picks]


def names(site, token):
    return [person.name for person in programme(site, "ann", token).people]


def test_everyone_sees_the_same_films_and_none_that_one_has_rated(site, night):
    rate(site, "ben", ALSO_FIRST_CAMP)
    assert programme(site, "ann", night).picks == programme(site, "ben", night).picks
    assert sorted(films(site, night)) == [6, 7, 8, 9, 10]


def test_no_film_is_one_that_somebody_would_hate(site, night):
    assert set(films(site, night)) <= set(range(4, 11))
    rate(site, "ben", SECOND_CAMP)
    assert set(films(site, night)).isdisjoint(range(1, 21))


def test_a_film_that_one_dismisses_leaves_everyones_list(site, night):
    rate(site, "ben", ALSO_FIRST_CAMP)
    first = films(site, night)[0]
    entries.mark(site, "ben", film_id(site, first), Kind.DISMISSED)
    assert first not in films(site, night)


def test_a_person_counts_from_their_fifth_rating(site, night):
    rate(site, "ben", {3: 5, 4: 5, 5: 5, 12: 1})
    assert len(programme(site, "ben", night).picks[0].predicted_stars) == 1
    rate(site, "ben", {13: 1})
    assert len(programme(site, "ben", night).picks[0].predicted_stars) == 2


def test_the_link_alone_gives_only_an_invitation(site, night):
    assert programme(site, "stranger", night) is None
    assert version(site, "stranger", night) is None
    assert (invitation(site, night).host_name, invitation(site, night).head_count) == ("Ann", 2)


def test_the_version_moves_with_whatever_changes_the_page_and_nothing_else(site, night):
    seen = [programme(site, "ann", night).version]
    rate(site, "stranger", FIRST_CAMP)
    assert version(site, "ann", night) == seen[0]
    for change in (
        lambda: rate(site, "ben", {1: 5}),
        lambda: rate(site, "ben", {2: 5}),
        lambda: entries.remove(site, "ben", film_id(site, 1)),
        lambda: membership.join(site, "cy", night, "Cy"),
        lambda: membership.steer(site, "ann", night, Steering(year_from=1988)),
    ):
        change()
        seen.append(version(site, "ann", night))
    assert len(set(seen)) == len(seen)


def test_the_hosts_filters_hold_for_everyone(site, night):
    wishes = Steering(genres=("Drama",), year_from=1988, year_to=1990)
    membership.steer(site, "ann", night, wishes)
    with pytest.raises(BadInputError, match="no genre called"):
        membership.steer(site, "ann", night, Steering(genres=("Polka",)))
    seen_by_ben = programme(site, "ben", night)
    assert seen_by_ben.steering == wishes
    assert sorted(pick.film.year for pick in seen_by_ben.picks) == [1988, 1989, 1990]


def test_a_genre_that_a_new_data_set_lacks_does_not_shut_the_night(site, night, tmp_path):
    membership.steer(site, "ann", night, Steering(genres=("Drama",)))
    comedies = [(number, title, "Comedy") for number, title, _ in plain_films(30)]
    links = [(number, 9_000_000 + number, 700_000 + number) for number, _, _ in comedies]
    load_and_train(site, write_data_set(tmp_path / "comedies", comedies, two_camps(), links))
    assert programme(site, "ann", night).steering == Steering()
    assert len(films(site, night)) == 5


def test_the_dial_changes_a_nights_films(starter_site):
    rate(starter_site, "ann", {1: 5, 260: 5, 318: 4, 2571: 4.5, 356: 3})
    token = membership.start(starter_site, "ann", "Ann")
    before = films(starter_site, token)
    membership.steer(starter_site, "ann", token, Steering(gems=1))
    assert len(set(films(starter_site, token)) - set(before)) >= 3


def test_only_the_host_can_steer_remove_and_end(site, night):
    ben = programme(site, "ben", night).people[1].seat_id
    for forbidden in (
        lambda: membership.steer(site, "ben", night, Steering(year_to=1985)),
        lambda: membership.remove(site, "ben", night, ben),
        lambda: membership.end(site, "ben", night),
    ):
        with pytest.raises(NotFoundError, match="Only the host"):
            forbidden()
    assert membership.remove(site, "ann", night, ben) == "Ben"
    assert programme(site, "ben", night) is None


def test_hosting_one_night_gives_no_say_in_another(site, night):
    other = membership.start(site, "cy", "Cy")
    with pytest.raises(NotFoundError):
        membership.remove(site, "cy", other, programme(site, "ben", night).people[1].seat_id)
    assert names(site, night) == ["Ann", "Ben"]


def test_a_friend_can_leave_but_the_host_keeps_their_seat(site, night):
    membership.leave(site, "ben", night)
    with pytest.raises(BadInputError, match="end the movie night instead"):
        membership.leave(site, "ann", night)
    with pytest.raises(NotFoundError):
        membership.remove(site, "ann", night, programme(site, "ann", night).people[0].seat_id)
    assert names(site, night) == ["Ann"]
    assert nights_of(site, "ben") == []


def test_ending_erases_the_names_and_keeps_the_ratings(site, night):
    membership.end(site, "ann", night)
    with pytest.raises(NotFoundError):
        membership.join(site, "cy", night, "Cy")
    with site.database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(tables.seats)) == 0
    assert len(entries.answers(site, "ann")) == 5


def test_a_deleted_visitor_takes_their_seat_and_their_nights_along(site, night):
    membership.join(site, "ann", membership.start(site, "ben", "Ben"), "Ann")
    with site.database.writing() as connection:
        connection.execute(delete(tables.visitors).filter_by(key="ben"))
    assert [each.token for each in nights_of(site, "ann")] == [night]
    assert names(site, night) == ["Ann"]


def test_joining_twice_takes_one_seat(site, night):
    membership.join(site, "ben", night, "Ben")
    assert names(site, night) == ["Ann", "Ben"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (" \t", "Give a name"),
        ("\u200b \u200b", "Give a name"),
        ("a\x00b", "control characters"),
        ("x" * 31, "at most 30"),
        ("  bEN ", "called bEN already"),
    ],
)
def test_a_name_that_would_not_tell_people_apart_is_refused(site, night, name, cause):
    with pytest.raises(BadInputError, match=cause):
        membership.join(site, "cy", night, name)


def test_names_in_any_script_are_kept(site, night):
    given = ["x" * 30, "李娜", "علی\u200cقلی", "👩\u200d🚀"]
    for name in given:
        membership.join(site, name, night, name)
    assert names(site, night)[2:] == given


def test_a_full_night_takes_nobody_more(site, night):
    for number in range(MOST_PEOPLE - 2):
        membership.join(site, f"friend {number}", night, f"Friend {number}")
    with pytest.raises(BadInputError, match="full: it takes 12"):
        membership.join(site, "cy", night, "Cy")


def test_a_visitor_is_in_at_most_ten_nights(site, night):
    hosted = [membership.start(site, "cy", "Cy") for _ in range(membership.MOST_NIGHTS)]
    with pytest.raises(BadInputError, match="in 10 movie nights"):
        membership.start(site, "cy", "Cy")
    with pytest.raises(BadInputError, match="in 10 movie nights"):
        membership.join(site, "cy", night, "Cy")
    membership.end(site, "cy", hosted[0])
    membership.join(site, "cy", night, "Cy")
    assert [each.token for each in nights_of(site, "cy")] == [night, *reversed(hosted[1:])]
