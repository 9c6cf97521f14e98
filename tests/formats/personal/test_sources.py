import json
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest

from ratefive.personal import AmbiguousFileError
from tests.support.reading import read, said, zipped

LISTED = "Date,Name,Year,Letterboxd URI\n"
RATINGS = "Date,Name,Year,Letterboxd URI,Rating\n"
DIARY = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"
LIST = (
    "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n2024-01-01,Best,,,\n\n"
    "Position,Name,Year,URL,Description\n1,Listed,2001,,\n"
)


def test_letterboxd_keeps_half_stars_blank_years_and_unrated_films():
    file = read(RATINGS + ",Paper Moons,,,0.5\n,Orbit 2049,2017,,\n,Pier,1999,,4.5\n,Nil,1999,,0\n")
    assert said(file) == {"Paper Moons": 0.5, "Orbit 2049": "seen", "Pier": 4.5, "Nil": "seen"}
    assert [row.year for row in file.rows] == [None, 2017, 1999, 1999]


@pytest.mark.parametrize(
    ("name", "kind"), [("watched.csv", "seen"), ("Watchlist (1).csv", "watchlist")]
)
def test_the_name_tells_watched_films_from_the_watchlist(name, kind):
    assert said(read(LISTED + "2024-01-01,Listed,2001,\n", name)) == {"Listed": kind}


@pytest.mark.parametrize("text", [LISTED + "2024-01-01,Listed,2001,\n", LIST, "Title\nListed\n"])
def test_a_file_without_ratings_says_so_and_asks_what_it_is(text):
    with pytest.raises(AmbiguousFileError, match="has no ratings") as asked:
        read(text, "ratings.csv")
    for kind in asked.value.question.choices:
        assert said(read(text, "ratings.csv", kind=kind)) == {"Listed": kind}


def test_the_latest_watched_date_wins_whenever_it_was_logged():
    rows = "2020-01-01,Pier,1999,,5,,,2019-12-31\n2024-01-01,Pier,1999,,2,,,2010-01-01\n"
    (row,) = read(DIARY + rows + "2024-02-02,Pier,1999,,,Yes,,2024-02-02\n").rows
    assert (row.stars, row.date) == (5, datetime(2019, 12, 31, tzinfo=UTC))


@pytest.mark.parametrize("folder", ["", "letterboxd-someone/"])
def test_of_a_whole_letterboxd_export_only_the_tables_at_its_root_count(folder):
    reviews = DIARY.replace("Tags", "Review,Tags")
    comments = "Date,Content,Comment\n2023-02-01,https://boxd.it/c1,Quite so\n"
    liked = "Date,Content\n2023-03-01,https://boxd.it/r1\n"
    files = {
        "profile.csv": "Date Joined,Username,Given Name,Family Name,Email Address,Location,"
        "Website,Bio,Pronoun,Favorite Films\n2019-05-05,ann,Ann,,,,,,She / her,\n",
        "ratings.csv": RATINGS + "2020-01-01,Pier,1999,,4\n",
        "diary.csv": DIARY + "2024-01-01,Pier,1999,,2,,,2024-01-01\n",
        "reviews.csv": reviews + '2024-01-01,Pier,1999,,2,,"Slow,\nthen fast",,2024-01-01\n',
        "watched.csv": LISTED + ",Pier,1999,\n,Orbit,2017,\n",
        "watchlist.csv": LISTED + ",Moons,2001,\n",
        "comments.csv": comments,
        "likes/films.csv": LISTED + ",Liked,2002,\n",
        "likes/lists.csv": liked,
        "likes/reviews.csv": liked,
        "lists/watched.csv": LIST,
        "deleted/lists/ratings.csv": LIST,
    }
    for left_over in ("deleted", "orphaned"):
        files[f"{left_over}/diary.csv"] = DIARY + ",Gone,1999,,1,,,\n"
        files[f"{left_over}/reviews.csv"] = reviews + ",Gone,1999,,1,,Dull,,\n"
        files[f"{left_over}/comments.csv"] = comments
    file = read(zipped({folder + name: text for name, text in files.items()}), "export.zip")
    assert (file.source, file.unreadable) == ("Letterboxd", [])
    assert said(file) == {"Pier": 4, "Orbit": "seen", "Moons": "watchlist"}


def test_a_real_letterboxd_export_is_read_as_its_four_tables_alone(test_data):
    whole = test_data / "exports" / "letterboxd-whole.zip"
    with ZipFile(whole) as archive:
        names = ("watchlist.csv", "ratings.csv", "diary.csv", "watched.csv")
        alone = zipped({name: archive.read(name) for name in names})
    assert read(whole.read_bytes(), whole.name) == read(alone, "four.zip")


@pytest.mark.parametrize(("column", "cell"), [("", ""), ("Original Title,", "Lunes,")])
def test_imdb_columns_are_found_by_name_and_a_short_row_keeps_its_id(column, cell):
    file = read(
        f"Const,Your Rating,Title,{column}Title Type,Year\n"
        f"tt0000011,8,Paper Moons,{cell}movie,2001\ntt0000012,6\n"
        f"tt0000013,9,Orbit 2049,{cell}Movie,2017\n"
    )
    assert said(file) == {"Paper Moons": 4, "tt0000012": 3, "Orbit 2049": 4.5}
    assert file.rows[0].other_title == (cell.strip(",") or None)


def test_imdb_s_oldest_layout_has_bare_inner_quotes():
    (row,) = read(
        '"position","const","created","Title","Title type","You rated","Year"\n'
        '"1","tt0000011","Sun Aug 26 15:14:50 2012","The "Pier", Again","Feature Film","7","1999"\n'
    ).rows
    assert (row.title, row.stars) == ('The "Pier", Again', 3.5)
    assert row.date == datetime(2012, 8, 26, 15, 14, 50, tzinfo=UTC)


def test_an_imdb_watchlist_may_hold_ratings():
    text = "Position,Const,Created,Title,Your Rating\n1,tt0000011,,Pier,\n2,tt0000012,,Orbit,3\n"
    assert said(read(text)) == {"Pier": "watchlist", "Orbit": 1.5}


def test_imdb_s_types_are_known_in_other_languages():
    films = ["movie", "TV Movie", "Short", "Video", "Película", "Spielfilm", "Documentary", ""]
    others = ["TV Episode", "tvMiniSeries", "Serie TV", "Épisode TV", "Video Game", "Videospiel"]
    rows = "".join(f"tt{n},5,{kind}\n" for n, kind in enumerate(films + others, start=1))
    file = read("Const,Your Rating,Title Type\n" + rows)
    assert [row.is_film for row in file.rows] == [True] * len(films) + [False] * len(others)


def test_movielens_org_s_wish_list_is_a_watchlist():
    (row,) = read(
        "movie_id,imdb_id,tmdb_id,average_rating,title\n7,0000011,9,3.2,Pier (1999)\n"
    ).rows
    assert (row.title, row.year, row.kind) == ("Pier", 1999, "watchlist")
    assert (row.movielens_id, row.imdb_id, row.tmdb_id) == (7, "tt0000011", 9)


@pytest.mark.parametrize("best", [10, 100])
def test_criticker_is_out_of_ten_or_a_hundred_and_zero_is_a_score(best):
    file = read(
        f"Score, Film Name, URL, IMDB ID\n{best},Me &amp; You,/film/a/,tt1\n0,Orbit,/tv/b/,tt2\n"
    )
    assert said(file) == {"Me & You": 5, "Orbit": 0.5}
    assert [row.is_film for row in file.rows] == [True, False]


def test_a_trakt_zip_is_read_with_its_numbered_parts():
    def entry(title, subject="movie", **fields):
        return {subject: {"title": title, "ids": {"tmdb": len(title), "imdb": None}}, **fields}

    files = {
        "me/ratings-movies-1.json": [entry("Pier", rating=7)],
        "me/ratings-movies-2.json": [],
        "me/watched-history.json": [entry(t, watched_at="2024-01-01") for t in ("Pier", "Orbit")],
        "me/lists-watchlist.json": [entry("Paper Moons"), entry("Saga", "show")],
        "me/collection-movies.json": [entry("Owned")],
    }
    file = read(zipped({name: json.dumps(each) for name, each in files.items()}), "trakt.zip")
    assert said(file) == {
        "Pier": 3.5,
        "Orbit": "seen",
        "Paper Moons": "watchlist",
        "Saga": "watchlist",
    }
    assert (file.rows[-1].is_film, file.rows[-1].tmdb_id) == (False, None)


@pytest.mark.parametrize(
    ("name", "source", "count", "first"),
    [
        ("criticker.csv", "Criticker", 160, 4),
        ("imdb-2016.csv", "IMDb", 160, 3.5),
        ("imdb-2018-cp1252.csv", "IMDb", 160, 4),
        ("imdb-2024-italian.csv", "IMDb", 160, 3.5),
        ("imdb-watchlist.csv", "IMDb", 160, "watchlist"),
        ("letterboxd/diary.csv", "Letterboxd", 160, 1.5),
        ("letterboxd/ratings.csv", "Letterboxd", 160, 2.5),
        ("letterboxd/watched.csv", "Letterboxd", 160, "seen"),
        ("letterboxd/watchlist.csv", "Letterboxd", 160, "watchlist"),
        ("letterboxd-diary-semicolons.csv", "Letterboxd", 158, "seen"),  # two were watched twice
        ("letterboxd-resaved.csv", "Letterboxd", 160, 2),
        ("movielens-ratings.csv", "MovieLens", 73, 4),
        ("trakt-ratings-movies.json", "Trakt", 120, 4),
    ],
)
def test_real_exports_are_read_whole(test_data, name, source, count, first):
    path = test_data / "exports" / name
    file = read(path.read_bytes(), path.name)
    assert (file.source, len(file.rows), file.unreadable) == (source, count, [])
    assert (file.rows[0].stars or file.rows[0].kind) == first
    assert all(row.date for row in file.rows) == (source != "MovieLens")
    assert not any("\N{REPLACEMENT CHARACTER}" in row.title for row in file.rows)
