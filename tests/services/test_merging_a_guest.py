from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from ratefive.domain.entries import Kind
from ratefive.services.accounts import accounts
from ratefive.services.imports import importing
from ratefive.services.nights import membership
from ratefive.services.ratings import entries
from ratefive.store import nights, tables
from ratefive.store.merging import owner_columns
from tests.support.accounts import PASSWORD
from tests.support.data_sets import film_id
from tests.support.personal_files import bring, letterboxd

GUEST = "a guest’s key"


@pytest.fixture
def ann(camps_site, quick_hashes):
    token = accounts.sign_up(camps_site, "Ann as a guest", "Ann", PASSWORD, "here")
    return accounts.member_in_session(camps_site, token)


def merge(site):
    accounts.sign_in(site, "Ann", PASSWORD, "here", GUEST)
    assert accounts.stored_id(site, GUEST) is None


def say(site, visitor, answer, film=1):
    if isinstance(answer, Kind):
        return entries.mark(site, visitor, film_id(site, film), answer)
    return entries.rate(site, visitor, film_id(site, film), answer)


def said(site, visitor):
    return [entry.stars or entry.kind for entry in entries.answers(site, visitor).values()]


def rows(site, *columns):
    with site.database.reading() as connection:
        return [tuple(row) for row in connection.execute(select(*columns))]


def insert(site, table, **values):
    with site.database.writing() as connection:
        return connection.execute(table.insert().values(values)).inserted_primary_key[0]


def test_every_table_that_belongs_to_a_visitor_is_merged_and_has_been_thought_about():
    """A new one is moved as it is, and the member's row wins a clash. If that suits, list it."""
    assert {str(owner) for owner in owner_columns()} == {
        "api_tokens.member_id",
        "connections.member_id",
        "entries.visitor_id",
        "feeds.visitor_id",
        "imports.visitor_id",
        "members.visitor_id",
        "nights.host_id",
        "profiles.visitor_id",
        "proxy_names.member_id",
        "seats.visitor_id",
        "sessions.member_id",
        "shown_picks.visitor_id",
        "viewings.visitor_id",
        "weekly_fives.visitor_id",
    }
    assert {key.ondelete for owner in owner_columns() for key in owner.foreign_keys} == {"CASCADE"}


@pytest.mark.parametrize(
    ("older", "newer", "winner"),
    [
        (2, 5, 5),
        (Kind.WATCHLIST, 3, 3),
        (Kind.WATCHLIST, Kind.DISMISSED, Kind.DISMISSED),
        (Kind.WATCHLIST, Kind.UNSEEN, Kind.WATCHLIST),
        (4, Kind.UNSEEN, 4),
        (4, Kind.WATCHLIST, 4),
    ],
)
def test_the_newer_answer_wins_unless_it_says_less(camps_site, ann, older, newer, winner):
    for film, (first, second) in enumerate([(ann.key, GUEST), (GUEST, ann.key)], start=1):
        say(camps_site, first, older, film)
        say(camps_site, second, newer, film)
    say(camps_site, "a bystander", 1)
    merge(camps_site)
    assert said(camps_site, ann.key) == [winner, winner]
    assert said(camps_site, "a bystander") == [1]


def test_an_old_rating_that_was_stored_late_does_not_win(camps_site, ann):
    say(camps_site, ann.key, 5)
    late = say(camps_site, GUEST, 1)
    with camps_site.database.writing() as connection:
        entry = tables.entries.update().filter_by(id=late)
        connection.execute(entry.values(given_at=datetime(2011, 1, 1, tzinfo=UTC)))
    merge(camps_site)
    assert said(camps_site, ann.key) == [5]


def test_an_import_comes_along_with_its_unmatched_rows_and_can_still_be_undone(camps_site, ann):
    table = b"title,imdb_id,rating\n,tt9000001,4.5\nNot Out Yet,tt8000000,3.5\n"
    imported = importing.import_file(camps_site, GUEST, table, "mine.csv", {}).record
    say(camps_site, ann.key, Kind.WATCHLIST)
    merge(camps_site)
    assert said(camps_site, ann.key) == [4.5]
    assert importing.history(camps_site, ann.key) == [imported]
    assert ("Not Out Yet",) in rows(camps_site, tables.imported_rows.c.title)
    importing.undo(camps_site, ann.key, imported.id)
    assert said(camps_site, ann.key) == [Kind.WATCHLIST]


@pytest.mark.parametrize("members", [None, 5])
def test_what_a_guest_removed_takes_nothing_of_the_members_along(camps_site, ann, members):
    table = letterboxd(("", "Amber", 1981, 3.5))
    say(camps_site, ann.key, members) if members else bring(camps_site, ann.key, table)
    say(camps_site, GUEST, 2)
    entries.remove(camps_site, GUEST, film_id(camps_site, 1))
    bring(camps_site, GUEST, table)
    merge(camps_site)
    assert said(camps_site, ann.key) == [members or 3.5]


def test_what_a_member_removed_does_not_return_with_a_guests_copy_of_the_file(camps_site, ann):
    table = letterboxd(("", "Amber", 1981, 3.5))
    bring(camps_site, ann.key, table)
    entries.remove(camps_site, ann.key, film_id(camps_site, 1))
    bring(camps_site, GUEST, table)
    merge(camps_site)
    assert said(camps_site, ann.key) == []


def test_nights_are_kept_with_one_seat_each(camps_site, ann):
    hosted = membership.start(camps_site, GUEST, "Phone")
    membership.join(camps_site, ann.key, hosted, "Laptop")
    joined = membership.start(camps_site, "Bob’s key", "Bob")
    membership.join(camps_site, GUEST, joined, "Phone")
    merge(camps_site)
    with camps_site.database.reading() as connection:
        hosted, joined = nights.find(connection, hosted), nights.find(connection, joined)
    assert [(seat.visitor, seat.is_host) for seat in hosted.seats] == [(ann.key, True)]
    assert [seat.visitor for seat in joined.seats] == ["Bob’s key", ann.key]


@pytest.mark.parametrize("has_one", [True, False])
def test_a_guests_private_address_never_serves_the_member(camps_site, ann, has_one):
    say(camps_site, GUEST, 3)
    guest_id = accounts.stored_id(camps_site, GUEST)
    insert(camps_site, tables.feeds, visitor_id=guest_id, token="guest’s")
    if has_one:
        insert(camps_site, tables.feeds, visitor_id=ann.id, token="member’s")
    merge(camps_site)
    assert rows(camps_site, tables.feeds.c.token) == [("member’s",)] * has_one


@pytest.mark.parametrize(("date", "winner"), [("", 5), ("2020-01-01", 5), ("2199-01-01", 5)])
def test_imported_stars_without_a_later_date_leave_those_given_here(camps_site, ann, date, winner):
    for film, (rater, importer) in enumerate([(ann.key, GUEST), (GUEST, ann.key)], start=1):
        say(camps_site, rater, 5, film)
        table = f"imdb_id,Rating (1-5),date\ntt900000{film},1,{date}\n".encode()
        importing.import_file(camps_site, importer, table, "mine.csv", {})
    merge(camps_site)
    assert said(camps_site, ann.key) == [winner, winner]
