import csv
from dataclasses import replace

import pytest

from ratefive.domain.entries import Kind
from ratefive.domain.imports import MATCHED
from ratefive.domain.profiles import Profile
from ratefive.services.datasets.loading import load
from ratefive.services.imports import importing, reviewing
from ratefive.services.imports.exporting import Form, everything, export
from ratefive.services.ratings import entries
from ratefive.services.ratings.profiles import stored
from ratefive.store import profiles
from tests.support.data_sets import film_id, quietly, write_data_set
from tests.support.personal_files import bring, imdb, letterboxd, load_with, said

ME = "me"


@pytest.fixture
def site(camps_site):
    """Where one visitor has said one of each thing that can be said."""
    entries.rate(camps_site, ME, film_id(camps_site, 1), 0.5)
    for number, kind in enumerate((Kind.WATCHLIST, Kind.DISMISSED, Kind.UNSEEN), start=2):
        entries.mark(camps_site, ME, film_id(camps_site, number), kind)
    bring(camps_site, ME, letterboxd(("2020-02-03", "Ember", 1985)), "watched.csv")
    rated = imdb(
        ("tt9000006", "Fjord", "Movie", 1986, 7),
        ("tt0000098", "Orbit", "Movie", 2017, 8),
        ("tt0000099", "Soap", "TV Series", 2001, 10),
    )
    bring(camps_site, ME, rated)
    entries.rate(camps_site, "someone else", film_id(camps_site, 9), 5)
    return camps_site


def test_another_site_reads_the_export_back_whole(site, empty_site, tmp_path):
    unrelated = [(90, "Elsewhere (1950)", "Drama")]  # so that film ids differ between the sites
    load(empty_site, write_data_set(tmp_path / "other", unrelated, [(1, 90, 3)]), quietly)
    load_with(empty_site, tmp_path / "same")
    file = export(site, ME, Form.EVERYTHING)
    bring(empty_site, "me again", file.data, file.name)

    def rows(at, visitor):
        return {replace(row, position=0) for row in everything(at, visitor)}

    assert len(rows(site, ME)) == 8
    assert rows(empty_site, "me again") == rows(site, ME)
    assert said(empty_site, "me again") == said(site, ME)


def test_a_wrong_film_does_not_come_back_on_another_site(camps_site):
    table = letterboxd(("", "Amber", 1981, 4))
    (row,) = reviewing.page(camps_site, bring(camps_site, ME, table), MATCHED, 1).rows
    reviewing.settle(camps_site, ME, row.id, None)
    file = export(camps_site, ME, Form.EVERYTHING)
    bring(camps_site, "me again", file.data, file.name)
    bring(camps_site, "me again", table)
    assert said(camps_site, "me again") == {}
    assert [row.stars for row in everything(camps_site, "me again")] == [4]


def test_a_profile_comes_with_the_export_and_goes_with_its_import(site):
    with site.database.writing() as connection:
        profiles.put(connection, ME, Profile(30, "female"))
    file = export(site, ME, Form.EVERYTHING)
    record = bring(site, "me again", file.data, file.name)
    assert stored(site, "me again") == Profile(30, "female")
    importing.undo(site, "me again", record.id)
    assert stored(site, "me again") == Profile()


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (Form.LETTERBOXD, {"Amber": "0.5", "Ember": "", "Fjord": "3.5", "Orbit": "4.0"}),
        (Form.LETTERBOXD_WATCHLIST, {"Birch": ""}),
    ],
)
def test_letterboxd_gets_the_films_matched_or_not(site, form, expected):
    rows = csv.DictReader(export(site, ME, form).data.decode().splitlines())
    assert {row["Title"]: row.get("Rating", "") for row in rows} == expected
