from datetime import UTC, datetime

import pytest

from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError
from ratefive.domain.imports import MATCHED
from ratefive.services.accounts import accounts, passwords, proxy_members
from ratefive.services.connections import library, linked_imports, status
from ratefive.services.imports import exporting, importing, reviewing
from ratefive.services.ratings import entries
from ratefive.store import connections, members
from tests.support import personal_files
from tests.support import plex as plex_module
from tests.support.accounts import PASSWORD
from tests.support.data_sets import film_id
from tests.support.letterboxd import Watch
from tests.support.linked import (
    allow_letterboxd,
    backdate,
    link_account,
    link_diary,
    link_server,
    sync,
    unlink,
)
from tests.support.personal_files import bring, said
from tests.support.stand_ins import Movie, Reply

AMBER, BIRCH, CEDAR = "Amber 1981", "Birch 1982", "Cedar 1983"
MAY, JUNE, JULY = (datetime(2024, month, 1, tzinfo=UTC) for month in (5, 6, 7))


def linked(site, server, **marks):
    """Ann, on a server with three of the camps' films, after her first sync."""
    server.films += [Movie(1), Movie(2), Movie(3)]
    ann = server.add_user("ann", **marks)
    ann.link = link_server(site, server, ann)
    sync(site)
    return ann


def rows(site):
    """Of Ann's latest import."""
    return reviewing.page(site, importing.history(site, "ann")[0], MATCHED, 1).rows


def test_watched_is_seen_and_only_an_unwatched_favourite_is_a_wish(site, jellyfin):
    ann = linked(site, jellyfin, watched={1, 2}, favourites={2, 3}, stars={1: 5})
    assert said(site, "ann") == {AMBER: "seen", BIRCH: "seen", CEDAR: "watchlist"}
    assert sorted(library.favourites(library.as_seen_by(site, "ann"))) == [
        film_id(site, 2),
        film_id(site, 3),
    ]
    assert status.of(site, ann.link).counts == status.Counts(films=3, seen=2, watchlist=1)


def test_a_film_keeps_one_row_through_every_change(site, plex):
    ann = linked(site, plex, watched={1})
    (first,) = rows(site)
    for stars, expected in (({1: 4}, 4), ({1: 2.5}, 2.5), ({}, "seen")):
        ann.stars = stars
        sync(site)
        assert said(site, "ann") == {AMBER: expected}
        assert [row.id for row in rows(site)] == [first.id]
    assert len(importing.history(site, "ann")) == 1


def test_the_later_stars_count_wherever_they_were_given(site, plex, monkeypatch):
    ann = linked(site, plex, stars={1: 2})
    backdate(site, entries.rate(site, "ann", film_id(site, 1), 5), JUNE)
    ann.watched[1] = JULY  # a rewatch doesn't renew the old stars
    sync(site)
    assert said(site, "ann") == {AMBER: 5}

    for rated_at, stars, expected in ((MAY, 3, 5), (JULY, 4, 4)):
        monkeypatch.setattr(plex_module, "RATED_AT", rated_at)
        ann.stars[1] = stars
        sync(site)
        assert said(site, "ann") == {AMBER: expected}

    entries.rate(site, "ann", film_id(site, 1), 1)
    sync(site)
    assert said(site, "ann") == {AMBER: 1}


def test_stars_that_change_count_even_if_the_servers_clock_is_ahead(site, plex, monkeypatch):
    monkeypatch.setattr(plex_module, "RATED_AT", datetime(2999, 1, 1, tzinfo=UTC))
    ann = linked(site, plex, stars={1: 2})
    entries.rate(site, "ann", film_id(site, 1), 5)
    ann.stars[1] = 3
    sync(site)
    assert said(site, "ann") == {AMBER: 3}
    entries.rate(site, "ann", film_id(site, 1), 1)
    sync(site)
    assert said(site, "ann") == {AMBER: 1}


def test_what_was_removed_here_comes_back_only_with_a_rewatch_or_new_stars(site, plex):
    ann = linked(site, plex, watched={1}, stars={2: 4})
    for number in (1, 2):
        backdate(site, entries.remove(site, "ann", film_id(site, number)).id, JUNE)
    ann.watched[1] = MAY
    sync(site)
    assert said(site, "ann") == {}

    ann.watched[1], ann.stars[2] = JULY, 3
    sync(site)
    assert said(site, "ann") == {AMBER: "seen", BIRCH: 3}


def test_a_wish_to_see_a_film_again_holds_until_that_film_is_watched(site, jellyfin):
    ann = linked(site, jellyfin, watched={1})
    entries.mark(site, "ann", amber := film_id(site, 1), Kind.WATCHLIST)
    ann.watched[2] = MAY
    sync(site)
    assert entries.answers(site, "ann")[amber].says(Kind.WATCHLIST)

    ann.watched[1] = JULY
    sync(site)
    assert not entries.answers(site, "ann")[amber].says(Kind.WATCHLIST)


def test_unmarking_takes_back_only_what_the_server_gave(site, jellyfin):
    ann = linked(site, jellyfin, watched={1, 2, 3}, favourites={3})
    entries.rate(site, "ann", film_id(site, 2), 4)
    ann.watched.clear()
    sync(site)
    assert said(site, "ann") == {BIRCH: 4, CEDAR: "watchlist"}


def test_a_server_that_has_lost_its_history_takes_none_of_ours(site, jellyfin, monkeypatch):
    monkeypatch.setattr(linked_imports, "MOST_UNMARKED", 1)
    ann = linked(site, jellyfin, watched={1, 2})
    ann.watched = {3: None}
    sync(site)
    assert said(site, "ann") == dict.fromkeys([AMBER, BIRCH, CEDAR], "seen")
    assert status.of(site, ann.link).sentence.startswith("2 films have lost their marks")


@pytest.mark.parametrize(
    ("marked", "lost", "left"), [(30, 30, 30), (7, 4, 7), (8, 4, 4), (3, 3, 0)]
)
def test_marks_stay_if_more_than_a_few_go_and_they_are_most(site, plex, marked, lost, left):
    plex.films += map(Movie, range(4, 31))
    ann = linked(site, plex, stars=dict.fromkeys(range(1, marked + 1), 4))
    ann.stars = dict.fromkeys(range(lost + 1, marked + 1), 4)
    sync(site)
    assert len(said(site, "ann")) == left


@pytest.mark.parametrize("other_copies", [[], [Movie(1)]])
def test_stars_follow_an_item_that_the_server_now_takes_for_another_film(site, plex, other_copies):
    plex.films += [Movie(101, imdb_id="tt9000001"), *other_copies]
    link_server(site, plex, plex.add_user("ann", stars={101: 5}))
    sync(site)
    assert said(site, "ann") == {AMBER: 5}
    plex.films[0] = Movie(101, imdb_id="tt9000002")
    sync(site)
    assert said(site, "ann") == {BIRCH: 5}


def test_a_film_that_is_deleted_or_added_anew_stays_seen(site, media_server):
    linked(site, media_server, watched={1, 2})
    media_server.films[:] = [Movie(102, imdb_id="tt9000002", tmdb_id=700_002)]
    for _ in range(2):
        sync(site)
        assert said(site, "ann") == {AMBER: "seen", BIRCH: "seen"}
    assert library.view(library.as_seen_by(site, "ann")).library == {film_id(site, 2)}


def test_copies_of_a_film_give_one_row_with_the_most_that_any_says(site, plex):
    plex.films += [Movie(101, "Amber", 1981, imdb_id=None, tmdb_id=700_001)]
    linked(site, plex, watched={1}, stars={101: 4.5})
    assert [row.said.stars for row in rows(site)] == [4.5]


def test_an_answer_that_breaks_off_changes_nothing(site, jellyfin):
    ann = linked(site, jellyfin, watched={1, 3})
    jellyfin.page_cap, ann.watched = 1, {}
    jellyfin.interfere = lambda request: request.query.get("startIndex") == "2" and Reply(500)
    sync(site)
    assert said(site, "ann") == {AMBER: "seen", CEDAR: "seen"}
    assert len(library.view(library.as_seen_by(site, "ann")).library) == 3
    assert status.of(site, ann.link).state == "failed"


def test_an_account_that_is_shown_nothing_keeps_its_history_but_not_the_library(site, jellyfin):
    ann = linked(site, jellyfin, watched={1})
    ann.sees = set()
    sync(site)
    assert said(site, "ann") == {AMBER: "seen"}
    assert library.view(library.as_seen_by(site, "ann")).library == set()
    assert "no films" in status.of(site, ann.link).sentence


def test_a_members_word_on_which_film_a_row_means_holds(site, plex):
    ann = linked(site, plex, watched={1, 2})
    first, second = rows(site)
    reviewing.settle(site, "ann", first.id, film_id(site, 3))
    reviewing.settle(site, "ann", second.id, None)
    ann.stars = {1: 4, 2: 4}
    sync(site)
    assert said(site, "ann") == {CEDAR: 4}


@pytest.mark.parametrize(("with_entries", "left"), [(True, {}), (False, {AMBER: "seen"})])
def test_unlinking_takes_the_library_and_the_entries_if_asked(site, jellyfin, with_entries, left):
    ann = linked(site, jellyfin, watched={1})
    entries.rate(site, "ann", film_id(site, 2), 4)
    unlink(site, ann.link, with_entries=with_entries)
    assert said(site, "ann") == left | {BIRCH: 4}
    assert not library.has_library(library.as_seen_by(site, "ann"))

    link_server(site, jellyfin, ann)
    sync(site)
    assert [each.count(*MATCHED) for each in importing.history(site, "ann")] == [1]


def test_unlinking_removes_the_entries_of_an_earlier_link_before_any_sync(site, plex):
    ann = linked(site, plex, stars={1: 5})
    unlink(site, ann.link, with_entries=False)
    unlink(site, link_server(site, plex, ann), with_entries=True)
    assert said(site, "ann") == {}


@pytest.mark.parametrize("is_approved", [True, False])
def test_joined_members_keep_a_working_link_that_takes_all_its_entries(
    site, plex, quick_hashes, is_approved
):
    with site.database.writing() as connection:
        accounts.enrol(connection, "ann", "ann", passwords.hashed(PASSWORD))
        key = members.named(connection, "ann").key
        connections.put_server(connection, plex.server)
        connections.add_link(connection, key, plex.service)
    plex.films += [Movie(1)]
    user = plex.add_user("ann", stars={1: 5})
    proxy_members.enter(site, "a.smith", "smith")
    for name in ["smith", "ann"] if is_approved else ["smith"]:
        link_account(site, name, plex.service, plex.account_of(user))
    sync(site)
    proxy_members.join(site, "a.smith", "ann", PASSWORD, "a client")
    with site.database.reading() as connection:
        (link,) = connections.all_links(connection)
    assert (link.visitor, link.account.name, said(site, key)) == (key, "ann", {AMBER: 5})
    unlink(site, link.id, with_entries=True)
    assert said(site, key) == {}


def test_another_account_leaves_the_first_ones_entries_alone(site, jellyfin):
    linked(site, jellyfin, watched={1})
    link_server(site, jellyfin, jellyfin.add_user("ann", watched={2}))
    sync(site)
    assert said(site, "ann") == {AMBER: "seen", BIRCH: "seen"}
    assert [each.is_linked for each in importing.history(site, "ann")] == [True, False]


def test_its_import_can_be_undone_only_after_unlinking(site, jellyfin):
    ann = linked(site, jellyfin, watched={1})
    (record,) = importing.history(site, "ann")
    with pytest.raises(BadInputError, match="Unlink"):
        importing.undo(site, "ann", record.id)
    unlink(site, ann.link, with_entries=False)
    importing.undo(site, "ann", record.id)
    assert said(site, "ann") == {}


def test_rows_past_a_members_limit_are_refused_plainly(site, jellyfin, monkeypatch):
    monkeypatch.setattr(importing, "MOST_ROWS_KEPT", 2)
    ann = linked(site, jellyfin, watched={1})
    ann.watched |= {2: None, 3: None}
    sync(site)
    assert said(site, "ann") == {AMBER: "seen"}
    assert "make room" in status.of(site, ann.link).sentence


def test_an_export_has_the_entries_and_no_token(site, plex):
    linked(site, plex, watched={1}, stars={2: 4})
    data = exporting.export(site, "ann", exporting.Form.EVERYTHING).data
    assert plex.tokens
    assert not any(token.encode() in data for token in plex.tokens)
    bring(site, "bob", data, "export.json")
    assert said(site, "bob") == {AMBER: "seen", BIRCH: 4}


def test_a_diary_only_grows_and_follows_edits(site, letterboxd):
    link_diary(site, "ann")
    for diary in (
        [Watch(1, stars=4), Watch(2, stars=3), Watch(3)],
        [Watch(1, day="2024-06-01", is_rewatch=True), Watch(2, stars=3.5)],
        [],
    ):
        letterboxd.diaries["ann"] = diary
        sync(site)
    assert said(site, "ann") == {AMBER: 4, BIRCH: 3.5, CEDAR: "seen"}
    assert len(rows(site)) == 3


@pytest.mark.parametrize("export_first", [True, False])
def test_a_diary_entry_neither_doubles_nor_overrules_an_export(site, letterboxd, export_first):
    link_diary(site, "ann")
    letterboxd.diaries["ann"] = [
        Watch(2, "Birch", 1982, stars=5, day="2024-06-01"),
        Watch(1, "Amber", 1981, stars=4, day="2024-03-09"),
    ]
    if not export_first:
        sync(site)
    rated = ("2024-03-09", "Amber", 1981, 2), ("2024-03-09", "Birch", 1982, 2)
    bring(site, "ann", personal_files.letterboxd(*rated))
    sync(site)
    assert said(site, "ann") == {AMBER: 2, BIRCH: 5}


def test_letterboxd_is_asked_only_while_the_admin_allows_it(site, letterboxd):
    link_diary(site, "ann")
    allow_letterboxd(site, False)
    sync(site)
    assert letterboxd.requests == []
