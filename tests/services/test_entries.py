import pytest
from sqlalchemy import text

from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.services.ratings import entries


def stars_of(site, visitor):
    return {film: entry.stars for film, entry in entries.answers(site, visitor).items()}


def row_count(site, table):
    with site.database.reading() as connection:
        return connection.scalar(text(f"SELECT count(*) FROM {table}"))


def test_a_guest_is_created_at_their_first_entry(camps_site):
    assert entries.answers(camps_site, "ada") == {}
    assert row_count(camps_site, "visitors") == 0
    entries.rate(camps_site, "ada", 1, 4.5)
    assert row_count(camps_site, "visitors") == 1


def test_undo_brings_back_what_was_there_before(camps_site):
    first = entries.rate(camps_site, "ada", 1, 2)
    second = entries.rate(camps_site, "ada", 1, 5)
    entries.undo(camps_site, "ada", second)
    assert stars_of(camps_site, "ada") == {1: 2}
    entries.undo(camps_site, "ada", first)
    assert stars_of(camps_site, "ada") == {}


def test_changing_ones_mind_all_day_takes_no_more_room(camps_site):
    for stars in (1, 2, 3, 4, 5) * 5:
        entries.rate(camps_site, "ada", 1, stars)
    assert stars_of(camps_site, "ada") == {1: 5}
    assert row_count(camps_site, "entries") == 11


def test_the_last_click_counts_though_the_clock_was_put_back(camps_site):
    entries.rate(camps_site, "ada", 1, 2)
    with camps_site.database.writing() as connection:
        connection.exec_driver_sql("UPDATE entries SET given_at = '2099-01-01 00:00:00.000000'")
    entries.rate(camps_site, "ada", 1, 5)
    assert stars_of(camps_site, "ada") == {1: 5}


def test_a_stale_button_cannot_bury_a_rating(camps_site):
    entries.rate(camps_site, "ada", 1, 4)
    with pytest.raises(BadInputError, match="already"):
        entries.mark(camps_site, "ada", 1, Kind.UNSEEN)
    assert stars_of(camps_site, "ada") == {1: 4}


@pytest.mark.parametrize("kind", [Kind.DISMISSED, Kind.WATCHLIST])
def test_not_having_seen_a_film_replaces_no_other_answer(camps_site, kind):
    entries.mark(camps_site, "ada", 1, kind)
    entries.mark(camps_site, "ada", 1, Kind.UNSEEN)
    assert entries.answers(camps_site, "ada")[1].kind is kind


def test_nobody_reaches_another_visitors_entries(camps_site):
    entry_id = entries.rate(camps_site, "ada", 1, 4)
    entries.rate(camps_site, "bo", 2, 3)
    with pytest.raises(NotFoundError):
        entries.undo(camps_site, "bo", entry_id)
    entries.remove(camps_site, "bo", 1)
    entries.start_over(camps_site, "bo")
    assert (stars_of(camps_site, "ada"), stars_of(camps_site, "bo")) == ({1: 4}, {})


@pytest.mark.parametrize("stars", [0, 5.5, 3.3, -1, float("nan"), float("inf")])
def test_only_half_stars_are_taken(camps_site, stars):
    with pytest.raises(BadInputError, match="steps of a half"):
        entries.rate(camps_site, "ada", 1, stars)


@pytest.mark.parametrize("film_id", [0, 999, 10**30])
def test_an_unknown_film_is_not_found(camps_site, film_id):
    with pytest.raises(NotFoundError, match=str(film_id)):
        entries.rate(camps_site, "ada", film_id, 4)
