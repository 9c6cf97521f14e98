import pytest

from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.domain.imports import Outcome
from ratefive.services.imports import exporting, importing
from ratefive.services.ratings import entries
from ratefive.services.recommending.picks import picks
from ratefive.store import imports
from tests.support.data_sets import film_id
from tests.support.personal_files import bring, imdb, letterboxd, said

ME = "me"
OLD, NEW = "2020-01-01", "2024-01-01"


def amber(date, *stars):
    return letterboxd((date, "Amber", 1981, *stars))


def test_every_row_is_accounted_for(camps_site):
    file = imdb(
        ("tt9000001", "Amber", "Movie", 1981, 9),
        ("tt0000099", "Birch", "TV Episode", 1982, 10),
        ("tt0000098", "Orbit 2049", "Movie", 2017, 7),
        ("tt0000097", "Paper Moons", "Movie", 1990, 7),
        ("tt9000003", "Cedar", "Movie", 1983, "superb"),
    )
    record = bring(camps_site, ME, file)
    assert said(camps_site, ME) == {"Amber 1981": 4.5}
    outcomes = (Outcome.ADDED, Outcome.NOT_A_FILM, Outcome.TOO_NEW, Outcome.NOT_IN_CATALOGUE)
    assert record.counts == dict.fromkeys(outcomes, 1)
    assert [row.title for row in record.unreadable] == ["Cedar"]


def test_importing_twice_changes_nothing(camps_site):
    bring(camps_site, ME, amber("", 5))
    first = bring(camps_site, ME, amber("", 3))
    before = entries.answers(camps_site, ME)
    again = importing.import_file(camps_site, ME, amber("", 3) + b"\r\n", "copy.csv", {})
    assert (again.is_repeat, again.record.id) == (True, first.id)
    assert entries.answers(camps_site, ME) == before
    assert len(importing.history(camps_site, ME)) == 2


@pytest.mark.parametrize(
    ("first", "second", "stars"),
    [(OLD, NEW, 5), (OLD, OLD, 5), (OLD, "", 5), ("", OLD, 5), ("", "", 5), (NEW, OLD, 3)],
)
def test_a_second_file_updates_stars_unless_it_is_plainly_older(camps_site, first, second, stars):
    bring(camps_site, ME, amber(first, 3))
    bring(camps_site, ME, amber(second, 5))
    assert said(camps_site, ME) == {"Amber 1981": stars}


@pytest.mark.parametrize("date", [OLD, ""])
def test_an_older_export_leaves_a_rating_that_was_given_here(camps_site, date):
    entries.rate(camps_site, ME, film_id(camps_site, 1), 2)
    assert bring(camps_site, ME, amber(date, 5)).counts == {Outcome.OVERRULED: 1}
    assert said(camps_site, ME) == {"Amber 1981": 2}


def test_a_newer_export_updates_a_rating_that_was_given_here(camps_site):
    entries.rate(camps_site, ME, film_id(camps_site, 1), 2)
    yesterday_here = "UPDATE entries SET given_at = '2022-01-01 00:00:00.000000'"
    with camps_site.database.writing() as connection:
        connection.exec_driver_sql(yesterday_here)
    assert bring(camps_site, ME, amber(NEW, 5)).counts == {Outcome.UPDATED: 1}
    assert said(camps_site, ME) == {"Amber 1981": 5}


def test_a_watched_film_is_never_picked_and_never_replaces_a_rating(camps_site):
    bring(camps_site, ME, amber(OLD, 5))
    best = picks(camps_site, entries.answers(camps_site, ME))[0].film
    watched = letterboxd((NEW, "Amber", 1981), (NEW, best.title, best.year))
    bring(camps_site, ME, watched, "watched.csv")
    assert said(camps_site, ME)["Amber 1981"] == 5
    assert best not in [
        pick.film for pick in picks(camps_site, entries.answers(camps_site, ME), 30)
    ]


def test_undo_brings_back_what_was_there_with_its_unmatched_rows(camps_site):
    entries.mark(camps_site, ME, film_id(camps_site, 2), Kind.WATCHLIST)
    bring(camps_site, ME, letterboxd((OLD, "Amber", 1981, 3), (OLD, "Orbit", 2017, 1)))
    before = exporting.everything(camps_site, ME)
    films = (("Amber", 1981), ("Birch", 1982), ("Orbit", 2017), ("Comet", 2018))
    second = bring(camps_site, ME, letterboxd(*((NEW, *film, 5) for film in films)))
    assert [row.stars for row in exporting.everything(camps_site, ME)] == [5] * 4
    importing.undo(camps_site, ME, second.id)
    assert exporting.everything(camps_site, ME) == before


def test_undo_leaves_what_was_said_later_here_or_in_another_file(camps_site):
    films = (("Amber", 1981), ("Birch", 1982), ("Cedar", 1983))
    first = bring(camps_site, ME, letterboxd(*((OLD, *film, 3) for film in films)))
    bring(camps_site, ME, amber(OLD, 3))
    entries.rate(camps_site, ME, film_id(camps_site, 2), 1)
    importing.undo(camps_site, ME, first.id)
    assert said(camps_site, ME) == {"Amber 1981": 3, "Birch 1982": 1}


def test_an_import_that_fails_partway_stores_nothing(camps_site, monkeypatch):
    def full_disk(*_):
        raise OSError("disk full")

    monkeypatch.setattr(imports, "give_entries", full_disk)
    with pytest.raises(OSError, match="disk full"):
        bring(camps_site, ME, amber(OLD, 3))
    assert importing.history(camps_site, ME) == []


@pytest.mark.parametrize("limit", ["MOST_ROWS_KEPT", "MOST_IMPORTS"])
def test_what_one_person_can_store_is_bounded(camps_site, monkeypatch, limit):
    monkeypatch.setattr(importing, limit, 1)
    first = bring(camps_site, ME, amber(OLD, 3))
    with pytest.raises(BadInputError, match="Undo an old import"):
        bring(camps_site, ME, amber(NEW, 4))
    bring(camps_site, "someone else", amber(NEW, 4))
    importing.undo(camps_site, ME, first.id)
    assert bring(camps_site, ME, amber(NEW, 4)).counts == {Outcome.ADDED: 1}


def test_starting_over_erases_imports_too(camps_site):
    record = bring(camps_site, ME, letterboxd((OLD, "Amber", 1981, 3), (OLD, "Orbit", 2017, 1)))
    entries.start_over(camps_site, ME)
    assert exporting.everything(camps_site, ME) == []
    with pytest.raises(NotFoundError):
        importing.undo(camps_site, ME, record.id)


def test_stars_can_go_back_to_what_an_earlier_file_said(camps_site):
    for stars in (2, 4, 2):
        bring(camps_site, ME, amber("", stars))
    assert said(camps_site, ME) == {"Amber 1981": 2}


@pytest.mark.parametrize(
    ("date", "stars", "expected"),
    [(OLD, 3, None), ("", 3, None), (NEW, 5, 5), ("2199-01-01", 3, None)],
)
def test_a_removed_rating_comes_back_only_if_it_is_given_anew(camps_site, date, stars, expected):
    bring(camps_site, ME, amber(OLD, 3))
    bring(camps_site, "someone else", amber(OLD, 3))
    entries.remove(camps_site, ME, film_id(camps_site, 1))
    bring(camps_site, ME, letterboxd((date, "Amber", 1981, stars), (NEW, "Birch", 1982, 4)))
    assert said(camps_site, ME).get("Amber 1981") == expected
    assert importing.history(camps_site, "someone else")[0].counts == {Outcome.ADDED: 1}


def test_stars_clicked_over_the_same_imported_stars_are_the_visitors_own(camps_site):
    record = bring(camps_site, ME, amber(OLD, 4))
    entries.undo(camps_site, ME, entries.rate(camps_site, ME, film_id(camps_site, 1), 4))
    assert said(camps_site, ME) == {"Amber 1981": 4}
    entries.rate(camps_site, ME, film_id(camps_site, 1), 4)
    importing.undo(camps_site, ME, record.id)
    assert said(camps_site, ME) == {"Amber 1981": 4}


def test_a_removal_outlasts_the_import_that_it_was_of(camps_site):
    first = bring(camps_site, ME, amber(OLD, 4))
    entries.remove(camps_site, ME, film_id(camps_site, 1))
    bring(camps_site, ME, amber(NEW, 4))
    importing.undo(camps_site, ME, first.id)
    assert said(camps_site, ME) == {}


@pytest.mark.parametrize(
    ("watched", "listed", "is_wanted"), [(OLD, NEW, True), (NEW, OLD, False), ("", NEW, False)]
)
def test_a_film_listed_after_it_was_watched_is_to_be_seen_again(
    camps_site, watched, listed, is_wanted
):
    bring(camps_site, ME, amber(watched), "watched.csv")
    bring(camps_site, ME, amber(listed), "watchlist.csv")
    (answer,) = entries.answers(camps_site, ME).values()
    assert (answer.kind, answer.says(Kind.WATCHLIST)) == (Kind.SEEN, is_wanted)


def test_a_first_file_fits_however_long_it_is(camps_site, monkeypatch):
    monkeypatch.setattr(importing, "MOST_ROWS_KEPT", 1)
    bring(camps_site, ME, letterboxd((OLD, "Amber", 1981, 3), (OLD, "Birch", 1982, 4)))
    assert len(said(camps_site, ME)) == 2


def test_a_watched_film_leaves_the_watchlist_though_the_catalogue_lacks_it(camps_site):
    bring(camps_site, ME, b"Title,Year,IMDb id\nOrbit,2017,tt0000098\n", "watchlist.csv")
    bring(camps_site, ME, letterboxd((NEW, "Orbit", 2017, 4)))
    (row,) = exporting.everything(camps_site, ME)
    assert (row.imdb_id, row.stars) == ("tt0000098", 4)
