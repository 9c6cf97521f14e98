from datetime import UTC, datetime

import pytest

from ratefive.domain.connections import ServiceError
from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import PersonalRow
from ratefive.outside.letterboxd import checked_name, diary, read_feed
from ratefive.settings import Settings
from tests.support.letterboxd import Watch, feed
from tests.support.stand_ins import SIGN_IN_PAGE, Reply


def march(day, *time):
    return datetime(2024, 3, day, *time, tzinfo=UTC)


def read(*watches):
    return [(row.stars, row.date) for row in read_feed(feed("ann", watches))]


@pytest.mark.parametrize(
    "typed",
    [
        " Ann_B2 ",
        "@ann_b2",
        "letterboxd.com/ann_b2",
        "https://letterboxd.com/Ann_B2/",
        "http://www.letterboxd.com/ann_b2/films/diary/?page=2",
    ],
)
def test_a_name_may_be_typed_in_several_ways(typed):
    assert checked_name(typed) == "ann_b2"


@pytest.mark.parametrize(
    "typed",
    [
        *("", "@", "ann b", "../ann", "ann?x", "ann@example.org", "ånn", "a" * 33),
        *("https://boxd.it/2aB", "https://example.org/ann", "letterboxd.com/film/low-tide/"),
    ],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(BadInputError, match="Letterboxd username"):
        checked_name(typed)


def test_a_diary_has_films_but_no_lists_or_television(letterboxd):
    letterboxd.diaries["ann"] = [
        Watch(1, "Été & <After>", 2011, stars=4.5),
        Watch(2, stars=3, is_television=True),
        Watch(3, year=None, tmdb_id=None, day="2024-03-02"),
    ]
    assert diary(Settings(**letterboxd.settings), "Ann") == [
        PersonalRow(1, "Été & <After>", Kind.RATED, 4.5, 2011, tmdb_id=700_001, date=march(9)),
        PersonalRow(3, "Film 3", Kind.SEEN, date=march(2)),
    ]


def test_the_latest_rewatch_counts_even_if_it_was_logged_earlier():
    backdated = Watch(1, stars=2, day="2024-03-01")
    assert read(backdated, Watch(1, stars=4, day="2024-03-05")) == [(4, march(5))]


def test_of_two_entries_on_one_day_the_newer_counts():
    assert read(Watch(1, stars=5), Watch(1, stars=1)) == [(5, march(9))]


def test_an_unrated_rewatch_keeps_the_stars_and_their_date():
    assert read(Watch(1, is_rewatch=True), Watch(1, stars=3, day="2024-03-01")) == [(3, march(1))]


def test_two_films_of_one_title_and_year_stay_apart():
    assert len(read(Watch(1, "Tide"), Watch(2, "Tide"))) == 2


def test_a_review_without_a_day_is_dated_by_its_publishing():
    assert read(Watch(1, stars=3, day=None)) == [(3, march(10, 18, 30))]


def test_an_empty_diary_is_no_error():
    assert read() == []


def test_an_unknown_name_is_a_plain_error(letterboxd):
    with pytest.raises(ServiceError, match="no member called nobody"):
        diary(Settings(**letterboxd.settings), "nobody")


@pytest.mark.parametrize(
    "reply",
    [
        SIGN_IN_PAGE,
        Reply(200),
        Reply(200, b"<html><body/></html>"),
        Reply(200, feed("ann", [Watch(1)])[:-30]),
        Reply(200, feed("ann", [Watch(1, stars=7)])),
        Reply(200, b'<!DOCTYPE rss [<!ENTITY a "aaaa">]><rss><channel>&a;</channel></rss>'),
    ],
)
def test_what_is_no_feed_is_not_taken_for_an_empty_diary(letterboxd, reply):
    letterboxd.interfere = lambda request: reply
    with pytest.raises(ServiceError, match="other than a diary"):
        diary(Settings(**letterboxd.settings), "ann")


def test_a_real_feed_is_read_whole(test_data):
    data = (test_data / "exports" / "letterboxd-feed.xml").read_bytes()
    rows = read_feed(data)
    assert len(rows) == data.count(b"<item>") == 20
    assert all(row.stars and row.year and row.tmdb_id and row.date for row in rows)
    assert sum(row.stars for row in rows) == data.count("★".encode()) + data.count("½".encode()) / 2
