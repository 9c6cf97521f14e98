import csv
import io

from ratefive.domain.entries import Kind
from ratefive.domain.personal import PersonalRow
from ratefive.formats.personal.letterboxd_import import write_for_letterboxd, zip_parts
from tests.support.reading import read, said


def test_letterboxd_gets_watched_films_with_a_backslash_before_quotes():
    rows = [
        PersonalRow(1, 'The "Pier", Again', Kind.RATED, 4.5, 1999, imdb_id="tt0000011", tmdb_id=9),
        PersonalRow(2, "Orbit", Kind.SEEN),
        PersonalRow(3, "Wanted", Kind.WATCHLIST),
        PersonalRow(4, "Saga", Kind.RATED, 4, is_film=False),
    ]
    (part,) = write_for_letterboxd(rows)
    assert part.decode().splitlines() == [
        "imdbID,tmdbID,Title,Year,Rating",
        'tt0000011,9,"The \\"Pier\\", Again",1999,4.5',
        ',,"Orbit",,',
    ]
    assert said(read(part)) == {'The "Pier", Again': 4.5, "Orbit": "seen"}


def test_no_title_becomes_a_formula_in_a_spreadsheet():
    titles = ["=1+1", "@A1", 'a",=1+1', "a;-1", "a\n=1"]
    (part,) = write_for_letterboxd(PersonalRow(1, title, Kind.SEEN) for title in titles)
    for separator in ",;":
        rows = list(csv.reader(io.StringIO(part.decode()), delimiter=separator))
        assert len(rows) == 1 + len(titles)
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_a_long_list_is_split_at_letterboxd_s_limit():
    rows = [PersonalRow(n, f"{n} {'é' * 400}", Kind.RATED, 3) for n in range(1500)]
    parts = write_for_letterboxd(rows)
    assert [len(part) <= 1_000_000 for part in parts] == [True, True]
    assert [row.title for row in read(zip_parts(parts)).rows] == [row.title for row in rows]
