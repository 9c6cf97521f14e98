from datetime import UTC, datetime

import pytest

from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import AmbiguousFileError
from tests.support.reading import asked, read, said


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
    with pytest.raises(AmbiguousFileError) as doubt:
        stars_for(cells, header)
    assert [doubt.value.question.name] == list(hint)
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
    assert said(read(text + "2,7,3.0,0\n", person="2")) == {"id 7": 3}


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
    with pytest.raises(AmbiguousFileError) as doubt:
        read(text, "watched.csv")
    assert list(doubt.value.question.choices) == offered
    assert said(read(text, "watched.csv", column="MINE")) == {"Pier": 4}
    assert said(read(text, "watched.csv", column="none")) == {"Pier": "seen"}
    with pytest.raises(BadInputError, match="no column called Yours"):
        read(text, column="Yours")


def test_a_table_of_two_people_asks_whose_rows_to_read():
    text = "Name,Film,Rating\nAnn,Pier,4\nann,Orbit,2\n"
    assert said(read(text)) == {"Pier": 4, "Orbit": 2}
    text += "Bob,Moons,2\n"
    assert list(asked(text).choices) == ["ann", "bob", "all"]
    assert said(read(text, person="Bob")) == {"Moons": 2}
    assert len(read(text, person="all").rows) == 3
    with pytest.raises(BadInputError, match="no titles for Cy"):
        read(text, person="Cy")
    with pytest.raises(BadInputError, match=r"many people.*“Name”"):
        read(text + "".join(f"Member {n},Pier,3\n" for n in range(60)))


@pytest.mark.parametrize("column", ["Status", "Seen"])
@pytest.mark.parametrize("word", ["Haven't seen", "On hold", "✗", "FALSCH", "Not going to watch"])
def test_a_status_that_we_don_t_know_is_asked_about(column, word):
    text = f"Title,{column},Rating\nPier,Watched,\nOrbit,{word},\nMoons,Dropped,2\n"
    question = asked(text)
    assert word in question.text
    for choice, orbit in (("seen", "seen"), ("watchlist", "watchlist"), ("skip", None)):
        rows = said(read(text, **{question.name: choice}))
        assert (rows["Pier"], rows.get("Orbit"), rows["Moons"]) == ("seen", orbit, 2)


def test_a_column_of_free_words_takes_only_a_few_questions():
    text = "Title,Status\n" + "".join(f"Film {n},shelf {n}\n" for n in range(50))
    hints = {}
    while "status" not in hints:
        hints[asked(text, **hints).name] = "watchlist"
    assert len(hints) == 9
    assert set(said(read(text, **hints)).values()) == {"watchlist"}


def test_the_column_of_titles_is_asked_for_if_its_name_is_unknown():
    text = "Best of all\nWhat I saw;Votes;User rating\nPier (1999);(1 200);9\nOrbit;(30);7\n"
    assert asked(text).choices["whatisaw"] == "The column “What I saw”"
    assert said(read(text, titles="whatisaw")) == {"Pier": 4.5, "Orbit": 3.5}
    assert said(read(text, titles="What I saw")) == {"Pier": 4.5, "Orbit": 3.5}


@pytest.mark.parametrize("above", ["", "\N{BYTE ORDER MARK}", "Title\n", "My list\n\nFilms\n"])
def test_a_list_has_one_title_a_line_commas_and_all(above):
    lines = 'Me, Too (2004)\n"Pier, Again (1984)"\n\n- Orbit, the Last Word\n2. Moons (1999)\n'
    file = read(above + lines, "watched.txt")
    assert [(row.title, row.year, row.kind) for row in file.rows] == [
        ("Me, Too", 2004, "seen"),
        ("Pier, Again", 1984, "seen"),
        ("Orbit, the Last Word", None, "seen"),
        ("Moons", 1999, "seen"),
    ]


@pytest.mark.parametrize("header", ["", "Title,,\n"])
def test_a_list_may_be_saved_with_empty_columns_beside_it(header):
    file = read(header + '"Me, Too",,\nOrbit,,\n', "watched.csv")
    assert said(file) == {"Me, Too": "seen", "Orbit": "seen"}


def test_a_list_that_looks_like_a_table_can_be_called_a_list():
    text = "Pier;Again\nOrbit;Return\n"
    assert "lines" in asked(text).choices
    assert list(said(read(text, "seen.txt", titles="lines"))) == text.split()


def test_a_short_row_is_reported_unless_its_year_shows_that_only_the_end_is_missing():
    file = read("Seen on;Title;Year;Score\n2020-01-01,Pier;1999;4\n;Orbit;2017\n;Moons;2001;3\n")
    assert said(file) == {"Orbit": "seen", "Moons": 3}
    assert [(row.position, "fewer cells" in row.reason) for row in file.unreadable] == [(2, True)]


def test_a_film_keeps_one_row_for_each_kind_and_a_rating_makes_seen_needless():
    rows = "Pier,Watched,\nPier,Planned,\nOrbit,Watched,\nOrbit,,4\nMoons,Want to see again,3\n"
    assert [(row.title, row.kind) for row in read("Title,Status,Rating\n" + rows).rows] == [
        ("Pier", "seen"),
        ("Pier", "watchlist"),
        ("Orbit", "rated"),
        ("Moons", "rated"),
        ("Moons", "watchlist"),
    ]


def test_a_date_in_the_future_does_not_decide_between_two_ratings():
    assert said(read("Title,Rating,Date\nPier,4,2020-01-01\nPier,1,2999-01-01\n")) == {"Pier": 4}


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
