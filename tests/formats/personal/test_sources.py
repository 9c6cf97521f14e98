import json
from datetime import UTC, date, datetime
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from ratefive.domain.entries import Kind
from ratefive.domain.personal import MOST_BYTES, AmbiguousFileError, PersonalRow
from ratefive.formats.personal.own_export import write_export
from tests.support.reading import asked, read, said, zipped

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
    with pytest.raises(AmbiguousFileError, match="has no ratings") as doubt:
        read(text, "ratings.csv")
    for kind in doubt.value.question.choices:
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


def films_of(file):
    return [(row.title, row.stars or row.kind, row.tmdb_id) for row in file.rows if row.is_film]


def test_simkl_s_planned_films_go_on_the_watchlist():
    file = read(
        "SIMKL_ID,Title,Type,Year,Watchlist,LastEpWatched,WatchedDate,Rating,Memo,TVDB,TMDB,IMDB\n"
        "1,Pier,movie,1999,completed,,01-31-2022 21:00:00,4,,,11,tt0000011\n"
        "2,Orbit,movie,2017,plantowatch,,,,,,12,tt0000012\n"
        "3,Saga,tv show,2010,watching,s1e4,,,,77,11,tt0000013\n"
        "4,Spirit,anime,2003,completed,,,,,78,14,tt0000014\n"
    )
    assert films_of(file) == [("Pier", 2, 11), ("Orbit", "watchlist", 12), ("Spirit", "seen", None)]


def test_yamtrack_s_ids_are_tmdb_s_only_for_its_films():
    file = read(
        "media_id,source,media_type,title,image,season_number,episode_number,score,status,notes,"
        "start_date,end_date,progress\n"
        "11,tmdb,movie,Pier,,,,4.0,Completed,,,2024-01-31,1\n"
        "12,tmdb,movie,Orbit,,,,,Planning,,,,0\n"
        "13,manual,movie,Moons,,,,,Completed,,,,1\n"
        "11,tmdb,tv,Saga,,,,,Paused,,,,3\n"
        + "".join(f"5,mal,{kind},Tide,,,,9,Completed,,,,1\n" for kind in ("manga", "anime", "book"))
    )
    assert films_of(file) == [("Pier", 2, 11), ("Orbit", "watchlist", 12), ("Moons", "seen", None)]


def test_tmdb_s_ratings_are_out_of_ten_however_low():
    file = read(
        "TMDb ID,IMDb ID,Type,Name,Release Date,Season Number,Episode Number,Rating,Your Rating,"
        "Date Rated\n11,tt0000011,movie,Pier,1999-05-01T00:00:00Z,,,6.1,3.0,2023-02-03T08:00:00Z\n"
        "11,tt0000012,tv,Saga,2010-05-01T00:00:00Z,,,8.0,5.0,2023-02-03T08:00:00Z\n"
    )
    assert (films_of(file), file.rows[0].year) == ([("Pier", 1.5, 11)], 1999)


def test_netflix_s_episodes_are_not_films():
    films = ["Pier", "Star Wars: Episode 1", "Orbit: Part 2", "Orbit: Chapter 3: The Return"]
    episodes = ["Saga: Season\xa02: Ebb", "Tide: Limited Series: Ebb", "Saga: Episode 4"]
    rows = "".join(f'"{title}",3/24/23\n' for title in films + episodes)
    file = read("Title,Date\n" + rows, "NetflixViewingHistory.csv")
    assert films_of(file) == [(title, "seen", None) for title in films]


def test_netflix_s_zip_is_read_for_one_profile_without_trailers_and_false_starts():
    files = {
        "CONTENT_INTERACTION/Ratings.csv": "Profile Name,Title Name,Rating Type,Star Value,"
        "Thumbs Value,Device Model,Event Utc Ts,Region View Date\n"
        "Ann,Pier,thumb,,3,TV,2022-03-04 19:00:00,\nAnn,Tide,thumb,,1,TV,2022-03-04 19:00:00,\n"
        "Ann,Elder,star,3,,TV,2015-03-04 19:00:00,\nBob,Moons,thumb,,2.0,TV,2022-03-04 19:00:00,\n",
        "CONTENT_INTERACTION/ViewingActivity.csv": "Profile Name,Start Time,Duration,Attributes,"
        "Title,Supplemental Video Type,Device Type,Bookmark,Latest Bookmark,Country\n"
        "Ann,2022-03-05 19:00:00,01:40:00,,Orbit,,TV,01:40:00,01:40:00,NZ\n"
        "Ann,2022-03-06 19:00:00,00:06:00,,Comet,TRAILER,TV,00:06:00,00:06:00,NZ\n"
        "Ann,2022-03-07 19:00:00,00:00:20,,Dawn,,TV,00:00:20,00:00:20,NZ\n",
        "ACCOUNT/AccountDetails.csv": "First Name,Last Name\nAnn,Lee\n",
    }
    assert list(asked(zipped(files)).choices) == ["ann", "bob", "all"]
    ann, bob = (films_of(read(zipped(files), person=name)) for name in ("ann", "bob"))
    assert [each[:2] for each in ann] == [
        ("Pier", 5),
        ("Tide", 1.5),
        ("Elder", 3),
        ("Orbit", "seen"),
    ]
    assert bob == [("Moons", 4, None)]


def test_icheckmovies_ticks_each_give_a_row():
    ticks = {"Pier": "yes,no,no,yes", "Orbit": "no,no,no,yes", "Moons": "no,no,no,no"}
    file = read(
        "rank,title,year,url,checkedcount,favouritecount,officialtoplistcount,usertoplistcount,"
        "akatitle,imdburl,checked,favorite,disliked,watchlist,owned\n"
        + "".join(
            f"{n},{title},2001,,70,5,3,40,,http://www.imdb.com/title/tt000001{n}/,{cells},no\n"
            for n, (title, cells) in enumerate(ticks.items())
        )
    )
    assert [(row.imdb_id, row.kind) for row in file.rows] == [
        ("tt0000010", "seen"),
        ("tt0000010", "watchlist"),
        ("tt0000011", "watchlist"),
    ]


def test_books_are_read_only_on_a_site_of_books_and_films_only_elsewhere():
    goodreads = (
        "Book Id,Title,Author,Author l-f,Additional Authors,ISBN,ISBN13,My Rating,Average Rating,"
        "Publisher,Binding,Number of Pages,Year Published,Original Publication Year,Date Read,"
        "Date Added,Bookshelves,Bookshelves with positions,Exclusive Shelf,My Review,Spoiler,"
        "Private Notes,Read Count,Owned Copies\n"
        "1,Pier,Ann Lee,,,,,2,3.9,,,200,2010,1999,2020/03/01,2020/01/01,,,read,,,,1,0\n"
        "2,Odes,Old Poet,,,,,0,4.1,,,90,2001,-300,,2020/01/01,,,to-read,,,,0,0\n"
    )
    books = read(goodreads, noun="book")
    assert films_of(books) == [("Pier", 2, None), ("Odes", "watchlist", None)]
    assert [row.year for row in books.rows] == [1999, None]
    assert films_of(read(goodreads)) == films_of(read("Book,Rating\nPier,4\n")) == []
    assert films_of(read(RATINGS + ",Pier,1999,,4\n", noun="book")) == []
    assert films_of(read("Title,Type,Rating\nPier,Book,4\n", noun="book")) == [("Pier", 4, None)]


def workbook(**sheets):
    book, saved = Workbook(write_only=True), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_a_workbook_is_read_like_a_table_and_asks_which_of_several_sheets():
    header = ["Title", "Year", "Rating", "Date"]
    rated = [["Mine"], [], header, [1917, 2019, 4.5, date(2024, 2, 1)], ["Me, Too", 2004, 3]]
    file = read(workbook(Films=rated), "mine.xlsx")
    assert said(file) == {"1917": 4.5, "Me, Too": 3}
    assert (file.rows[0].position, file.rows[0].date) == (4, datetime(2024, 2, 1, tzinfo=UTC))
    both = workbook(Films=rated, Watchlist=[["Pier, Again"], ["Orbit"]])
    assert list(asked(both).choices) == ["Films", "Watchlist"]
    assert said(read(both, sheet="Watchlist")) == {"Pier, Again": "watchlist", "Orbit": "watchlist"}


def test_our_own_export_may_be_larger_than_other_files_and_keeps_every_row():
    rows = [PersonalRow(1, "Pier", Kind.RATED, 4), PersonalRow(2, "Pier", Kind.RATED, 2)]
    assert read(write_export(rows) + b" " * MOST_BYTES).rows == rows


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
