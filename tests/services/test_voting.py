import pytest

from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.services.accounts import age_limits
from ratefive.services.nights import membership, voting
from ratefive.services.nights.programme import Result, programme, version
from ratefive.services.ratings import entries, merging
from ratefive.services.recommending.picks import picks
from ratefive.services.recommending.steering import Steering
from ratefive.store import tables
from tests.services.test_movie_night import ALSO_FIRST_CAMP, FIRST_CAMP, SECOND_CAMP, rate
from tests.support.data_sets import film_id, load_and_train, plain_films, two_camps, write_data_set


@pytest.fixture
def site(camps_site):
    return camps_site


@pytest.fixture
def night(site):
    """Ann hosts. Ben and Cy have joined, and rated nothing."""
    rate(site, "ann", FIRST_CAMP)
    token = membership.start(site, "ann", "Ann")
    membership.join(site, "ben", token, "Ben")
    membership.join(site, "cy", token, "Cy")
    return token


def listed(site, night):
    return [pick.film for pick in programme(site, "ann", night).picks]


def voters(site, night):
    return [person.name for person in programme(site, "ann", night).people if person.has_voted]


def result(site, night, visitor="ben"):
    return programme(site, visitor, night).result


def viewings(site):
    with site.database.reading() as connection:
        rows = connection.execute(tables.viewings.join(tables.visitors).select())
        return {row.key: row.movie_id for row in rows}


def lose_film(site, film, folder):
    """Loads a data set without it."""
    films = [each for each in plain_films(30) if each[0] != film.movielens_id]
    ratings = [each for each in two_camps() if each[1] != film.movielens_id]
    links = [(number, 9_000_000 + number, 700_000 + number) for number, _, _ in films]
    load_and_train(site, write_data_set(folder, films, ratings, links))


def meanwhile(monkeypatch, act):
    """Acts once, just after the next shortlist is worked out and before its write."""
    work_out = voting.shortlist

    def interrupted(*arguments):
        monkeypatch.setattr(voting, "shortlist", work_out)
        found = work_out(*arguments)
        act()
        return found

    monkeypatch.setattr(voting, "shortlist", interrupted)


def test_each_person_has_one_vote_and_votes_move_no_film(site, night):
    films = listed(site, night)
    for visitor, place in (("ben", 1), ("ben", 4), ("ben", 4), ("cy", 4)):
        voting.vote(site, visitor, night, films[place].id)
    assert programme(site, "ann", night).tally == {films[4].id: 2}
    assert programme(site, "ben", night).own_vote == films[4].id
    assert voters(site, night) == ["Ben", "Cy"]
    assert listed(site, night) == films


@pytest.mark.parametrize(
    ("places", "winner", "count", "was_tied"),
    [((0, 3, 3), 3, 2, False), ((4, 2, 3), 2, 1, True), ((4,), 4, 1, False), ((), 0, 0, True)],
)
def test_most_votes_win_and_then_the_higher_place(site, night, places, winner, count, was_tied):
    films = listed(site, night)
    for visitor, place in zip(("ann", "ben", "cy"), places, strict=False):
        voting.vote(site, visitor, night, films[place].id)
    voting.close(site, "ann", night)
    assert result(site, night) == Result(films[winner], count, was_tied)


def test_the_winner_stays_whatever_happens_afterwards(site, night, tmp_path):
    film = listed(site, night)[2]
    voting.vote(site, "cy", night, film.id)
    voting.close(site, "ann", night)
    membership.leave(site, "cy", night)
    membership.steer(site, "ann", night, Steering(year_from=2005))
    lose_film(site, film, tmp_path / "fewer")
    entries.rate(site, "ann", film.id, 1)
    membership.join(site, "late", night, "Di")
    voting.close(site, "ann", night)  # from a stale page
    won = result(site, night, "late")
    assert (won.film.id, won.vote_count) == (film.id, 1)


def test_a_closed_vote_takes_nothing_until_it_is_reopened(site, night):
    first, second, *_ = listed(site, night)
    voting.vote(site, "ben", night, second.id)
    voting.close(site, "ann", night)
    assert viewings(site) == dict.fromkeys(("ann", "ben", "cy"), second.id)
    for act in (voting.vote, voting.veto, voting.put_back):
        with pytest.raises(BadInputError, match="The vote has closed"):
            act(site, "cy", night, first.id)
    for _ in range(2):
        voting.reopen(site, "ann", night)
    assert (result(site, night), voters(site, night), viewings(site)) == (None, ["Ben"], {})


def test_only_the_host_closes_and_reopens_and_only_the_seated_vote(site, night):
    film = listed(site, night)[0]
    for act in (voting.close, voting.reopen):
        with pytest.raises(NotFoundError, match="Only the host"):
            act(site, "ben", night)
    for act in (voting.vote, voting.veto, voting.put_back):
        with pytest.raises(NotFoundError, match="Only those who have joined"):
            act(site, "stranger", night, film.id)


def test_an_empty_list_has_no_winner(site):
    with pytest.raises(BadInputError, match="nothing on the list"):
        voting.close(site, "di", membership.start(site, "di", "Di"))


def test_a_film_that_is_not_on_the_list_is_refused(site, night):
    for act in (voting.vote, voting.veto):
        for stray in (film_id(site, 15), 10**17):
            with pytest.raises(BadInputError, match="isn’t on the list"):
                act(site, "ben", night, stray)
    voting.put_back(site, "ben", night, 10**17)


def test_a_vote_that_lands_while_the_host_closes_is_counted(site, night, monkeypatch):
    film = listed(site, night)[3]
    meanwhile(monkeypatch, lambda: voting.vote(site, "ben", night, film.id))
    voting.close(site, "ann", night)
    assert result(site, night) == Result(film, 1, was_tied=False)


def test_a_vote_that_the_close_overtakes_is_refused(site, night, monkeypatch):
    film = listed(site, night)[3]
    meanwhile(monkeypatch, lambda: voting.close(site, "ann", night))
    with pytest.raises(BadInputError, match="The vote has closed"):
        voting.vote(site, "ben", night, film.id)
    assert voters(site, night) == []


def test_two_people_can_veto_a_film_at_once(site, night, monkeypatch):
    film = listed(site, night)[0]
    meanwhile(monkeypatch, lambda: voting.veto(site, "cy", night, film.id))
    voting.veto(site, "ben", night, film.id)
    assert programme(site, "ann", night).vetoed == [film]


@pytest.mark.parametrize("change", ["rated", "hated by a newcomer", "no ratings", "new data"])
def test_a_film_with_a_vote_stays_on_the_list(site, night, tmp_path, change):
    film = listed(site, night)[0]
    voting.vote(site, "cy", night, film.id)
    if change == "rated":
        entries.mark(site, "ann", film.id, Kind.SEEN)
    elif change == "hated by a newcomer":
        rate(site, "di", SECOND_CAMP)
        membership.join(site, "di", night, "Di")
    elif change == "no ratings":
        entries.remove(site, "ann", film_id(site, 1))
    else:
        lose_film(site, film, tmp_path / "fewer")
    assert listed(site, night)[-1].id == film.id
    voting.vote(site, "ben", night, film.id)
    voting.close(site, "ann", night)
    assert (result(site, night).film.id, result(site, night).vote_count) == (film.id, 2)


@pytest.mark.parametrize("rule", ["steering", "age", "veto"])
def test_a_film_that_is_ruled_out_goes_and_comes_back_with_its_votes(site, night, rule):
    film = listed(site, night)[0]
    voting.vote(site, "ben", night, film.id)
    if rule == "steering":
        membership.steer(site, "ann", night, Steering(year_from=film.year + 1))
    elif rule == "age":
        age_limits.save(site, "cy", 8)
    else:
        voting.veto(site, "ben", night, film.id)
    assert film not in listed(site, night)
    assert voters(site, night) == []
    assert programme(site, "ben", night).lost_vote

    membership.steer(site, "ann", night, Steering())
    voting.put_back(site, "ann", night, film.id)
    membership.leave(site, "cy", night)
    assert programme(site, "ben", night).tally == {film.id: 1}


def test_a_winner_is_not_shown_while_someone_is_too_young_for_it(site, night):
    film = listed(site, night)[0]
    voting.close(site, "ann", night)
    age_limits.save(site, "cy", 8)
    assert result(site, night, "cy").film is None
    membership.leave(site, "cy", night)
    assert result(site, night).film == film


def test_not_tonight_holds_for_that_night_alone(site, night):
    other = membership.start(site, "ann", "Ann")
    films, answers = listed(site, night), entries.answers(site, "ann")
    for_ann = picks(site, answers)
    voting.veto(site, "ann", night, films[0].id)
    assert len(set(listed(site, night)) - {films[0]}) == 5
    assert listed(site, other) == films
    assert entries.answers(site, "ann") == answers
    assert picks(site, entries.answers(site, "ann")) == for_ann

    voting.veto(site, "ann", other, films[0].id)
    voting.put_back(site, "ann", other, films[0].id)
    assert programme(site, "ben", night).vetoed == [films[0]]


def test_each_person_has_a_limited_number_of_vetoes(site, night, monkeypatch):
    monkeypatch.setattr(voting, "MOST_VETOES", 1)
    voting.veto(site, "ben", night, listed(site, night)[0].id)
    with pytest.raises(BadInputError, match="Put one back"):
        voting.veto(site, "ben", night, listed(site, night)[0].id)
    voting.veto(site, "cy", night, listed(site, night)[0].id)


def test_whoever_goes_takes_their_vote_and_vetoes_along(site, night):
    films = listed(site, night)
    voting.vote(site, "ben", night, films[1].id)
    voting.veto(site, "cy", night, films[0].id)
    membership.remove(site, "ann", night, programme(site, "ann", night).people[1].seat_id)
    membership.leave(site, "cy", night)
    membership.join(site, "ben", night, "Ben")
    assert (voters(site, night), listed(site, night)) == ([], films)


def test_a_guest_who_signs_in_keeps_their_vote_but_nobody_gets_two(site, night):
    film = listed(site, night)[0]
    rate(site, "member", ALSO_FIRST_CAMP)
    for guest in ("ben", "cy"):
        voting.vote(site, guest, night, film.id)
        with site.database.writing() as connection:
            merging.merge(connection, guest, "member")
        assert programme(site, "member", night).tally == {film.id: 1}
        assert voters(site, night) == ["Ben"]


def test_the_version_moves_with_each_step_of_the_vote(site, night):
    first, second, *_ = listed(site, night)
    seen = [version(site, "cy", night)]
    for step in (
        lambda: voting.vote(site, "ben", night, first.id),
        lambda: voting.vote(site, "ben", night, second.id),
        lambda: voting.veto(site, "ben", night, first.id),
        lambda: voting.close(site, "ann", night),
    ):
        step()
        seen.append(version(site, "cy", night))
    assert len(set(seen)) == len(seen)
    assert programme(site, "cy", night).version == seen[-1]
