import csv
import io
import json
from contextlib import suppress
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from ratefive.domain.entries import HALF_STARS, Kind
from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import PersonalRow
from ratefive.formats.personal.own_export import write_export
from tests.support.reading import read, said, zipped

TITLES = st.text("abé'\",;|\\: 7", max_size=12).map(lambda text: " ".join(f"A{text}".split()))
STARS = st.sampled_from(HALF_STARS)
# Each source's header, and its row for a title, stars and a number.
LAYOUTS = {
    "Name,Letterboxd URI,Rating": lambda title, stars, n: [title, "", stars],
    "Const,Your Rating,Title": lambda title, stars, n: [f"tt{n:07}", int(stars * 2), title],
    "movie_id,imdb_id,rating,average_rating,title": lambda t, stars, n: [n, n, stars, 3, t],
    "Score,Film Name,IMDB ID": lambda title, stars, n: [int(stars * 2), title, f"tt{n:07}"],
    "Title,Rating out of 100": lambda title, stars, n: [title, int(stars * 20)],
}
SAMPLES = [
    b'Title,Year,Rating,Date\n"Pier, The",1999,4.5,1/31/2024\nOrbit,2017,7/10,2024-01-01\n',
    b'"const","You rated","Title"\n"tt0000011","7","The "Pier""\n',
    json.dumps([{"rating": 7, "movie": {"title": "Pier", "ids": {"tmdb": 1}}}]).encode(),
    write_export([PersonalRow(1, "Pier", Kind.RATED, 4)]),
    zipped({"ratings.csv": "Name,Letterboxd URI,Rating\nPier,,4\n"}),
]


@given(
    ratings=st.dictionaries(TITLES, STARS, min_size=1, max_size=6),
    header=st.sampled_from(list(LAYOUTS)),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    above=st.sampled_from(["", "My films\n\n"]),
    step=st.sampled_from([1, -1]),
)
def test_a_table_reads_the_same_however_it_is_saved(
    ratings, header, separator, encoding, quoting, above, step
):
    rows = [LAYOUTS[header](*each, n) for n, each in enumerate(ratings.items(), start=1)]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows(row[::step] for row in [header.split(","), *rows])
    file = read((above + text.getvalue()).encode(encoding))
    assert (said(file), file.unreadable) == (ratings, [])


@st.composite
def exported_rows(draw):
    rows = []
    for position, title in enumerate(draw(st.lists(TITLES, min_size=1, unique=True)), start=1):
        kind = draw(st.sampled_from(Kind))
        maybe = {
            "year": st.integers(1880, 2100),
            "other_title": st.just("Lunes"),
            "imdb_id": st.just(f"tt{position:07}"),
            "tmdb_id": st.just(position),
            "movielens_id": st.just(position),
            "date": st.datetimes(datetime(1990, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
            "is_film": st.just(False),
            "source": st.just("IMDb"),
        }
        stars = draw(STARS) if kind is Kind.RATED else None
        fields = draw(st.fixed_dictionaries({}, optional=maybe))
        rows.append(PersonalRow(position, title, kind, stars, **fields))
    return rows


@given(exported_rows())
def test_our_own_export_is_read_back_whole(rows):
    assert read(write_export(rows)).rows == rows


@given(st.sampled_from(SAMPLES), st.integers(0, 200), st.integers(0, 9), st.binary(max_size=9))
def test_a_damaged_file_gives_sound_rows_or_a_refusal(sample, start, length, noise):
    with suppress(BadInputError):
        file = read(sample[:start] + noise + sample[start + length :])
        assert file.rows or file.unreadable
        for row in file.rows:
            assert (row.stars in HALF_STARS) == (row.kind is Kind.RATED)
