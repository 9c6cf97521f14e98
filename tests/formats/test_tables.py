import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratefive.domain.errors import BadInputError
from ratefive.formats.cells import parse_number, parse_whole_number
from ratefive.formats.tables import read_rows

CLEAN = "title,rating\nCafé Nights,3.5\nOrbit 2049,4\n"


def read(data: bytes) -> list[tuple[str, float]]:
    rows = read_rows(data, "mine.csv", ("title", "rating"))
    return [(row.text("title"), row.required("rating", parse_number)) for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("Nights", "Nights\0"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n , \n"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        'My "best films, by title\n\n' + CLEAN,
        CLEAN.replace("title,rating", '" Title ", "RATING"'),
        CLEAN.replace("Orbit", "title,rating\nOrbit"),
        'rating,note,title\n"3,5","two\nlines",Café Nights\n4,,Orbit 2049\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    assert read(text.encode(encoding)) == [("Café Nights", 3.5), ("Orbit 2049", 4)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_in_a_short_file_survives(encoding):
    titles = [f"Caf{letter} X" for letter in bytes(range(0xA1, 0x100)).decode("cp1252") + "’–…œ"]
    assert [read(f"title,rating\n{t},1".encode(encoding))[0][0] for t in titles] == titles


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no header line with the columns title,rating"),
        (b"name,stars\nA,1\n", "no header line with the columns title,rating"),
        (b"PK\x03\x04abc", "not a text table"),
        (b"\x81\xff\x8d", "not a text table"),
        (b"title,rating,Rating\nA,1,2\n", "line 1: two columns are called rating"),
        (b"title,rating\nA,3,5\n", "line 2: there are more cells"),
        (b"title,rating\nA\n", "line 2: rating is missing"),
        (b"title,rating\nA,nan\n", "line 2: rating 'nan' is not a number"),
        (b'title,rating\nA,1\n"B,2\nC,3\n', "line 3: a quotation mark is not closed"),
        (b'Mine\ntitle,rating\n"A\nB",1\n\nC,good\n', "line 6: rating 'good' is not a number"),
    ],
)
def test_a_bad_table_is_refused_with_its_line_and_cause(data, message):
    with pytest.raises(BadInputError, match=f"^mine.csv.*{message}"):
        read(data)


@pytest.mark.parametrize("text", ["1234", "001234", "1234.0", "1234,00", "1,234", "1 234"])
def test_whole_numbers_are_read_in_any_spelling(text):
    assert parse_whole_number(text) == 1234


@pytest.mark.parametrize("text", ["1.5", "-1", "1.000", "1.234", "1.2E+09", "²", "9" * 16])
def test_a_doubtful_whole_number_is_not_guessed(text):
    with pytest.raises(ValueError, match=r"not a whole number|decimals or thousands"):
        parse_whole_number(text)


characters = st.characters(codec="utf-8", exclude_characters="\0")


@settings(derandomize=True, deadline=None)
@given(
    rows=st.lists(
        st.tuples(st.text(characters).map(str.strip), st.integers(1, 10).map(lambda n: n / 2))
    ),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_comes_back_as_it_was_written(rows, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("title", "rating"), *rows])
    assert read(text.getvalue().encode(encoding)) == rows


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([b"", b"title,rating\n", b"\xff\xfe", b"\xef\xbb\xbf"]), st.binary())
def test_any_bytes_are_read_or_refused_but_never_crash(start, rest):
    with suppress(BadInputError):
        assert all(isinstance(rating, float) for _, rating in read(start + rest))
