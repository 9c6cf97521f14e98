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
        (["4 1/2", "3 of 5", "4*", "***1/2"], [4.5, 3, 4, 3.5]),
        (["8/10", "7", "9", "3"], [4, 3.5, 4.5, 1.5]),
    ],
)
def test_the_scale_is_seen_from_the_ratings(cells, stars):
    assert stars_for(cells) == stars


@pytest.mark.parametrize(
    "header", ["Rating10", "My rating (1-10)", "Score out of 10", "Rating /10", "Out of 10", "/10"]
)
def test_the_header_can_name_the_scale(header):
    assert stars_for(["4", "5"], header) == [2, 2.5]


@pytest.mark.parametrize(
    ("cells", "hint", "stars"),
    [
        ([14, 18], {"scale": "20"}, [3.5, 4.5]),
        ([1, 1], {"scale": "1"}, [5, 5]),
        ([4, 3, 5, 2, 4, 45], {"scale": "5"}, [4, 3, 5, 2, 4]),
        ([4.5, 3.5, 45, 4], {"scale": "5"}, [4.5, 3.5, 4]),
        ([4.5, 35, 45, 4], {"scale": "5"}, [4.5, 4]),
        ([4, 7, 3], {"scale": "10"}, [2, 3.5, 1.5]),
        (["8/10", 4, "9/10", 3], {"scale": "10"}, [4, 2, 4.5, 1.5]),
        ([6, 6, 3], {"scale": "6"}, [5, 5, 2.5]),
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


@pytest.mark.parametrize(
    ("columns", "cells", "year"),
    [
        ("Yr", "2020", 2020),
        ("Came out", "2020", 2020),
        ("Date", "2020", 2020),
        ("When,Made", "2024,2020", 2020),
        ("Year watched", "2020", None),
        ("Year", "96", 1996),
        ("Year", "'05", 2005),
    ],
)
def test_a_year_of_release_is_known_by_its_name_or_its_values(columns, cells, year):
    (row,) = read(f"Title,{columns},Rating\n1917,{cells},4\n").rows
    assert (row.year, row.stars) == (year, 4)


@pytest.mark.parametrize(
    ("column", "done", "not_yet"),
    [
        ("Watched", "yes", "no"),
        ("Seen", "x", ""),
        ("Status", "Watched", ""),
        *(("Status", "Watched", each) for each in ("Planned", "Wishlist", "Queued", "Want")),
    ],
)
def test_a_film_that_is_still_to_be_watched_is_neither_seen_nor_rated_zero(column, done, not_yet):
    text = f"Title,{column},Rating\nPier,{done},\nOrbit,{not_yet},0\nMoons,{not_yet},\n"
    assert said(read(text)) == {"Pier": "seen", "Orbit": "watchlist", "Moons": "watchlist"}


@pytest.mark.parametrize(
    ("header", "cells", "stars"),
    [
        *((each, "4", 4) for each in ("Mark", "Note", "Rated", "Movie Rating")),
        ("Stars (out of 4)", "4", 5),
        ("Rated;Note;Stars;Score", "PG-13;Fine;Ann Lee;4", 4),
        ("Rank;Runtime;IMDb Rating;Rating", "1;95;8.3;4", 4),
    ],
)
def test_the_ratings_are_found_among_other_columns(header, cells, stars):
    assert stars_for([cells], header) == [stars]


@pytest.mark.parametrize(
    ("header", "cells", "offered"),
    [("Rating,Mine", "8.3,4", ["rating", "mine", "none"]), ("Mine", "4", ["mine", "none"])],
)
def test_another_column_of_numbers_is_offered(header, cells, offered):
    text = f"Title,Year,{header}\nPier,1999,{cells}\n"
    with pytest.raises(AmbiguousFileError) as asked:
        read(text, "watched.csv")
    assert list(asked.value.question.choices) == offered
    assert said(read(text, "watched.csv", column="MINE")) == {"Pier": 4}
    assert said(read(text, "watched.csv", column="none")) == {"Pier": "seen"}
    with pytest.raises(BadInputError, match="no column called Yours"):
        read(text, column="Yours")


def test_a_table_of_two_people_is_refused_by_its_column():
    text = "Name,Film,Rating\nAnn,Pier,4\n"
    assert said(read(text + "ann,Orbit,2\n")) == {"Pier": 4, "Orbit": 2}
    with pytest.raises(BadInputError, match=r"several people.*“Name”"):
        read(text + "Bob,Pier,2\n")


@pytest.mark.parametrize(
    "text",
    [
        "Movies,Rating\nSum (2009),4\n",
        "Movies\nTitle,Year,Rating\nSum,2009,4\n",
        "| Title | Year | Rating |\n|---|:-:|--:|\n| Sum | 2009 | 4 |\n",
    ],
)
def test_only_the_rows_of_films_are_read(text):
    file = read(text)
    assert (said(file), file.unreadable) == ({"Sum": 4}, [])


def test_rows_are_one_film_if_their_title_and_year_agree_and_no_id_differs():
    rows = "Pier,1999,tt0000001,2\nPier,1999,,4\nTwin,2000,tt0000002,1\nTwin,2000,tt0000003,3\n"
    file = read(f"Title,Year,IMDb id,Rating\n{rows}Twin,2000,,5\n")
    assert [(row.imdb_id, row.stars) for row in file.rows] == [
        ("tt0000001", 4),
        ("tt0000002", 1),
        ("tt0000003", 3),
        (None, 5),
    ]
