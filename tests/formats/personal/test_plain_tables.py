from datetime import UTC, datetime

import pytest

from ratefive.errors import BadInputError
from ratefive.personal import AmbiguousFileError
from tests.support.reading import read, said


def stars_for(cells, header="Rating", **hints):
    rows = "".join(f"Film {n};{cell}\n" for n, cell in enumerate(cells))
    return [row.stars for row in read(f"Title;{header}\n{rows}", **hints).rows]


@pytest.mark.parametrize(
    ("cells", "stars"),
    [
        (["4.5", "0,5", "3"], [4.5, 0.5, 3]),
        (["5", "1", "0", ""], [5, 1, 0.5, None]),
        (["9", "4", "7.4"], [4.5, 2, 3.5]),
        (["85", "10", "100"], [4.5, 0.5, 5]),
        (["4/10", "3 / 4", "80%", "2 out of 5"], [2, 4, 4, 2]),
        (["★★★½", "★★☆☆☆", "3½", "4 stars", "⭐⭐", "½"], [3.5, 2, 3.5, 4, 2, 0.5]),
    ],
)
def test_the_scale_is_seen_from_the_ratings(cells, stars):
    assert stars_for(cells) == stars


@pytest.mark.parametrize(
    "header", ["Rating10", "My rating (1-10)", "Score out of 10", "Rating /10"]
)
def test_the_header_can_name_the_scale(header):
    assert stars_for(["4", "5"], header) == [2, 2.5]


@pytest.mark.parametrize(
    ("cells", "hint", "stars"),
    [
        ([14, 18], {"scale": "20"}, [3.5, 4.5]),
        ([1, 1], {"scale": "1"}, [5, 5]),
        ([4, 3, 5, 2, 4, 45], {"scale": "5"}, [4, 3, 5, 2, 4]),
        ([4, 0, 0], {"zero": "unrated"}, [4, None, None]),
        ([4, 0, 0], {"zero": "lowest"}, [4, 0.5, 0.5]),
        (["3;4"], {"column": "score"}, [4]),
    ],
)
def test_a_real_doubt_is_asked_about(cells, hint, stars):
    header = "Rating;Score" if "column" in hint else "Rating"
    with pytest.raises(AmbiguousFileError) as asked:
        stars_for(cells, header)
    assert [asked.value.question.name] == list(hint)
    assert stars_for(cells, header, **hint) == stars


def test_the_person_s_own_rating_is_preferred_to_a_crowd_s():
    assert stars_for(["7.9;3"], "Rating;My rating") == [3]


def test_titles_may_hold_their_years_and_trailing_articles():
    rows = read('Film,Stars\n"Quiet Pier, The (1999)",4\nOrbit 2049,3\n').rows
    assert [(row.title, row.year) for row in rows] == [
        ("The Quiet Pier", 1999),
        ("Orbit 2049", None),
    ]


@pytest.mark.parametrize(
    ("column", "cell"),
    [("imdbID", "11"), ("id", "tt0000011"), ("URL", "imdb.com/title/tt0000011/")],
)
def test_an_id_is_enough(column, cell):
    assert said(read(f"{column},rating\n{cell},4\n")) == {"tt0000011": 4}


def test_movielens_s_layout_is_read_for_one_person_only():
    text = "userId,movieId,rating,timestamp\n1,7,4.0,86400000\n"
    assert read(text).rows[0].movielens_id == 7
    with pytest.raises(BadInputError, match="several people"):
        read(text + "2,7,3.0,0\n")


def test_a_movie_id_beside_a_title_is_not_taken_for_movielens_s():
    assert read("movie_id,title,rating\n1,Pier,4\n").rows[0].movielens_id is None


def test_a_film_marked_as_not_watched_is_not_seen():
    text = "Title,Watched,Rating\nPier,yes,4\nOrbit,No,\nMoons,yes,\n"
    assert said(read(text)) == {"Pier": 4, "Orbit": "watchlist", "Moons": "seen"}


@pytest.mark.parametrize(
    "date",
    ["2024-01-31", "31/01/2024", "1/31/24", "31.01.2024", "2024/01/31", "31 Jan 2024", "45322"],
)
def test_dates_are_read_however_they_are_spelt(date):
    (row,) = read(f"Title,Rating,Date\nPier,4,{date}\n").rows
    assert row.date == datetime(2024, 1, 31, tzinfo=UTC)


def test_the_order_of_day_and_month_is_asked_only_when_it_decides_something():
    once = "Title,Rating,Date\nPier,4,01/02/2024\n"
    twice = once + "Pier,2,02/01/2024\n"
    assert read(once).rows[0].date is None
    with pytest.raises(AmbiguousFileError, match="01/02/2024"):
        read(twice)
    assert said(read(twice, dates="day-first")) == {"Pier": 4}
    assert said(read(twice, dates="month-first")) == {"Pier": 2}
    assert said(read(twice + "Orbit,3,01/13/2024\n"))["Pier"] == 2


def test_broken_rows_are_listed_and_the_rest_are_read():
    file = read('Title,Rating\n"Open,4\nPier,good\nMe, Too,3\n,2\n"Orbit",4\nTotal,13\n```\n')
    assert said(file) == {"Orbit": 4}
    causes = {2: "quotation mark", 3: "'good'", 4: "more cells", 5: "neither", 7: "sums up"}
    assert [row.position for row in file.unreadable] == list(causes)
    assert all(causes[row.position] in row.reason for row in file.unreadable)
