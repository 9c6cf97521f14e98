import pytest

from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.domain.imports import Outcome
from ratefive.services.datasets import loading
from ratefive.services.imports import importing, reviewing
from ratefive.services.imports.rematching import match_again, wanted_films
from ratefive.services.ratings import entries
from tests.support.data_sets import film_id, quietly
from tests.support.personal_files import bring, imdb, letterboxd, load_with, said

ME = "me"
ORBIT = ("tt9000031", "Orbit", "Movie", 2017)


@pytest.fixture
def doubt(camps_site, tmp_path):
    """A row that could mean either of two films."""
    load_with(camps_site, tmp_path / "remakes", "Hamlet (1948)", "Hamlet (1996)")
    record = bring(camps_site, ME, letterboxd(("2020-01-01", "Hamlet", "", 4)))
    (row,) = reviewing.page(camps_site, record, [Outcome.DOUBTFUL], 1).rows
    return row


def test_a_later_import_remembers_a_choice_but_only_ones_own(camps_site, doubt):
    reviewing.settle(camps_site, ME, doubt.id, film_id(camps_site, 32))
    assert said(camps_site, ME) == {"Hamlet 1996": 4}
    later = letterboxd(("2024-01-01", "HAMLET", "", 2))
    bring(camps_site, ME, later)
    assert said(camps_site, ME) == {"Hamlet 1996": 2}
    assert bring(camps_site, "someone else", later).counts == {Outcome.DOUBTFUL: 1}


def test_a_choice_can_be_taken_back(camps_site, doubt):
    reviewing.settle(camps_site, ME, doubt.id, film_id(camps_site, 32))
    reviewing.reopen(camps_site, ME, doubt.id)
    reviewing.settle(camps_site, ME, doubt.id, film_id(camps_site, 31))
    assert said(camps_site, ME) == {"Hamlet 1948": 4}


def test_a_film_that_was_ruled_out_is_never_matched_later(camps_site, doubt, tmp_path):
    reviewing.settle(camps_site, ME, doubt.id, None)
    load_with(camps_site, tmp_path / "fewer", "Hamlet (1948)")
    assert said(camps_site, ME) == {}


def test_only_its_owner_settles_a_row_and_only_with_a_listed_film(camps_site, doubt):
    with pytest.raises(NotFoundError):
        reviewing.settle(camps_site, "someone else", doubt.id, film_id(camps_site, 31))
    with pytest.raises(BadInputError, match="catalogue"):
        reviewing.settle(camps_site, ME, doubt.id, 999)


def rows_of(site, record):
    return reviewing.page(site, reviewing.find(site, ME, record.id), list(Outcome), 1).rows


@pytest.mark.parametrize(
    "row",
    [
        ("tt9000001", "Amber", "Movie", 1981),
        ("tt0000050", "Amber", "Movie", 1981),
        ("tt0000050", "Comet", "Movie", 1990),
        ("tt0000050", "Comet", "Movie", 2030),
        ("tt0000050", "Soap", "TV Series", 1990),
    ],
    ids=["matched", "doubtful", "not found", "too new", "not a film"],
)
def test_any_row_can_be_linked_by_hand_and_put_back(camps_site, row):
    record = bring(camps_site, ME, imdb((*row, 8)))
    (before,), said_before = rows_of(camps_site, record), said(camps_site, ME)
    reviewing.settle(camps_site, ME, before.id, film_id(camps_site, 2))
    assert said(camps_site, ME) == {"Birch 1982": 4}
    reviewing.reopen(camps_site, ME, before.id)
    assert (rows_of(camps_site, record), said(camps_site, ME)) == ([before], said_before)


def test_a_near_row_never_takes_the_film_of_an_exact_one(camps_site, tmp_path):
    file = letterboxd(("2020-01-01", "Low Tide", 2017, 5), ("2021-01-01", "Low Tide", 2016, 1))
    record = bring(camps_site, ME, file)
    load_with(camps_site, tmp_path / "newer", "Low Tide (2017)")
    match_again(camps_site, quietly)
    assert said(camps_site, ME) == {"Low Tide 2017": 5}
    _, short = rows_of(camps_site, record)
    reviewing.settle(camps_site, ME, short.id, None)
    reviewing.reopen(camps_site, ME, short.id)
    assert rows_of(camps_site, record)[1] == short
    assert said(camps_site, ME) == {"Low Tide 2017": 5}


def test_everyones_rows_match_once_a_catalogue_has_the_film(camps_site, tmp_path):
    mine = bring(camps_site, ME, imdb((*ORBIT, 4)))
    later = bring(camps_site, ME, imdb((*ORBIT, 8)))
    bring(camps_site, "you", letterboxd(("", "Orbit", 2017)), "watchlist.csv")
    load_with(camps_site, tmp_path / "newer", "Orbit (2017)")
    assert said(camps_site, ME) == {"Orbit 2017": 4}
    assert said(camps_site, "you") == {"Orbit 2017": "watchlist"}
    assert match_again(camps_site, quietly) == 0
    importing.undo(camps_site, ME, later.id)
    assert said(camps_site, ME) == {"Orbit 2017": 2}
    importing.undo(camps_site, ME, mine.id)
    assert said(camps_site, ME) == {}


def test_a_late_match_leaves_a_newer_answer_alone(camps_site, tmp_path, monkeypatch):
    bring(camps_site, ME, imdb((*ORBIT, 10)))
    monkeypatch.setattr(loading, "match_again", lambda site, report: 0)
    load_with(camps_site, tmp_path / "newer", "Orbit (2017)")
    entries.rate(camps_site, ME, film_id(camps_site, 31), 1)
    assert match_again(camps_site, quietly) == 1
    assert said(camps_site, ME) == {"Orbit 2017": 1}


def test_wanted_films_come_once_the_most_wanted_first_and_without_series(camps_site):
    comet, series = ("tt0000050", "Comet", "Movie", 2018), ("tt0000051", "Soap", "TV Series", 2018)
    bring(camps_site, ME, imdb((*comet, 5), (*series, 5), (*ORBIT, 5)))
    bring(camps_site, ME, imdb((*comet, 6), ("tt9000001", "Amber", "Movie", 1981, 9)))
    bring(camps_site, "you", imdb((*ORBIT, 5), (*series, 5)))
    assert [(f.imdb_id, f.title, f.year, f.wanted_by) for f in wanted_films(camps_site)] == [
        ("tt9000031", "Orbit", 2017, 2),
        ("tt0000050", "Comet", 2018, 1),
    ]


def test_undo_keeps_a_rating_that_an_earlier_file_gives_too(camps_site, doubt):
    later = bring(camps_site, ME, letterboxd(("", "Hamlet", 1996, 4)))
    reviewing.settle(camps_site, ME, doubt.id, film_id(camps_site, 32))
    importing.undo(camps_site, ME, later.id)
    assert said(camps_site, ME) == {"Hamlet 1996": 4}


def test_taking_a_choice_back_keeps_a_rating_that_another_file_gives(camps_site, doubt):
    reviewing.settle(camps_site, ME, doubt.id, film_id(camps_site, 32))
    bring(camps_site, ME, letterboxd(("", "Hamlet", 1996, 4)))
    reviewing.reopen(camps_site, ME, doubt.id)
    assert said(camps_site, ME) == {"Hamlet 1996": 4}
