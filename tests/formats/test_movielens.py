import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratefive.domain.errors import BadInputError
from ratefive.formats import ratings_table
from ratefive.formats.movielens import read_data_set
from ratefive.formats.records import ListedFilm

HEADER = "userId,movieId,rating,timestamp\n"
RATINGS = HEADER + "9,1,4.5,964982703\n9,20,3.0,964981247\n2,20,0.5,1260759144\n"
EXPECTED = [("9", "1", 4.5, 964982703), ("9", "20", 3.0, 964981247), ("2", "20", 0.5, 1260759144)]
FILES = {
    "ratings.csv": RATINGS,
    "movies.csv": 'movieId,title,genres\n1,"Quiet Pier, The (Jetée, La) (1999)",Children\'s|War\n'
    "20,Orbit 2049,(no genres listed)\n",
    "links.csv": "movieId,imdbId,tmdbId\n1,114709,862\n20,10872600,\n77,1,1\n",
    "tags.csv": "userId,movieId,tag,timestamp\n2,1,boats,1\n2,1,Sea,1\n9,1,sea,1\n9,1,SEA,1\n",
}


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    """Make even these small files cross from one chunk to the next."""
    monkeypatch.setattr(ratings_table, "_CHUNK_ROWS", 2)


def write_release(folder: Path, encoding="utf-8", **changes: str | None) -> Path:
    folder.mkdir(exist_ok=True)
    for name, text in (FILES | {f"{name}.csv": text for name, text in changes.items()}).items():
        if text is not None:
            (folder / name).write_bytes(text.encode(encoding))
    return folder


def write_zip(path: Path, prefix: str) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in FILES.items():
            archive.writestr(f"{prefix}{name}", text)
            archive.writestr(f"__MACOSX/{name}", "litter")
    return path


def ratings_in(path: Path) -> list[tuple[str, str, float, int]]:
    data = read_data_set(path)
    people = [data.people[row].source_id for row in data.person_rows]
    films = [data.films[row].source_id for row in data.film_rows]
    return list(zip(people, films, data.values.tolist(), data.rated_at.tolist(), strict=True))


def test_films_come_with_their_links_and_how_many_people_gave_each_tag(tmp_path):
    pier, orbit = read_data_set(write_release(tmp_path)).films
    assert pier == ListedFilm(
        source_id="1",
        title="The Quiet Pier",
        year=1999,
        genres=("Children", "War"),
        other_titles=("La Jetée",),
        movielens_id=1,
        imdb_id="tt0114709",
        tmdb_id=862,
        tags=(("sea", 2), ("boats", 1)),
    )
    assert orbit == ListedFilm("20", "Orbit 2049", None, (), movielens_id=20, imdb_id="tt10872600")


@pytest.mark.parametrize(("prefix", "name"), [("", "mine"), ("ml-32m/", "ml-32m")])
def test_a_release_reads_the_same_zipped_or_unpacked(tmp_path, prefix, name):
    archive = write_zip(tmp_path / "mine.zip", prefix)
    shutil.unpack_archive(archive, tmp_path / "mine")
    for path in (archive, tmp_path / "mine"):
        assert ratings_in(path) == EXPECTED
        assert read_data_set(path).name == name


def test_links_tags_and_timestamps_are_optional(tmp_path):
    write_release(tmp_path, links=None, tags=None, ratings="userId,movieId,rating\n1,20,4")
    assert ratings_in(tmp_path) == [("1", "20", 4.0, 0)]


@pytest.mark.parametrize(("rating", "scale"), [("4", (1, 5)), ("4.5", (0.5, 5))])
def test_the_scale_follows_from_the_ratings(tmp_path, rating, scale):
    write_release(tmp_path, ratings=f"{HEADER}1,1,{rating},0\n")
    assert read_data_set(tmp_path).scale == scale


def test_progress_rises_to_one(tmp_path):
    shares = []
    read_data_set(write_release(tmp_path), shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        RATINGS.rstrip(),
        RATINGS.replace("\n", "\r\n"),
        RATINGS.replace("\n", "\r"),
        RATINGS.replace("\n", "\n\n,,,\n"),
        RATINGS.replace("\n", ",\n"),
        RATINGS.replace(",", " , "),
        RATINGS.replace(",", "\t"),
        RATINGS.replace("\n9,", "\n009.0,"),
        RATINGS.replace("\n2,", f"\n{HEADER}2,"),
        "sep=;\n" + RATINGS.replace(",", ";").replace(".", ","),
        "Café ratings\n\n" + RATINGS.upper(),
        '"Our ratings\n' + RATINGS,
    ],
)
def test_ratings_read_the_same_however_they_were_saved(tmp_path, text, encoding):
    assert ratings_in(write_release(tmp_path, encoding, ratings=text)) == EXPECTED


@pytest.mark.parametrize("good_rows", [0, 1, 2])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,1,8,0", "rating '8' is not between 0.5 and 5"),
        ("1,1,good,0", "rating 'good' is not a number"),
        ("1,1,True,0", "rating 'True' is not a number"),
        ("1,1,,0", "rating is missing"),
        ("1,1", "rating is missing"),
        ("1.5,1,4,0", "userId '1.5' is not a whole number"),
        ("1,999,4,0", "movieId 999 is not in the list of films"),
        ("1,1,4,964982703000", "timestamp '964982703000' is too large"),
        ("1,1,3,5,964982703", "there are more cells"),
        ("1,1,3,5,1,1,1", "there are more cells"),
    ],
)
def test_a_bad_rating_names_its_line_and_cause(tmp_path, good_rows, row, cause):
    write_release(tmp_path, ratings="Title\n" + HEADER + "1,1,4,0\n" * good_rows + f"{row}\n")
    with pytest.raises(BadInputError, match=f"^ratings.csv, line {good_rows + 3}: {cause}"):
        read_data_set(tmp_path)


@pytest.mark.parametrize("lost", range(2, 20))
def test_a_file_that_is_cut_off_inside_a_line_is_refused(tmp_path, lost):
    with pytest.raises(BadInputError, match=r"ratings\.csv, line 4: .*(cut off|not between)"):
        read_data_set(write_release(tmp_path, ratings=RATINGS[:-lost]))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ratings": None}, "has no ratings.csv"),
        ({"movies": None}, "has no movies.csv"),
        ({"ratings": HEADER}, "ratings.csv has a header but no ratings"),
        ({"ratings": ""}, "ratings.csv has no header line"),
        ({"movies": "movieId,title\n"}, "line 2: movieId 1 is not in the list of films"),
        ({"movies": "movieId,title\n1,A\n1,B\n"}, "movies.csv, line 3: movieId 1 is already"),
        ({"movies": "movieId,title,genres\n1,Pier, The,War\n"}, "line 2: there are more cells"),
        ({"links": "movieId,imdbId\n1,abc\n"}, "links.csv, line 2: imdbId 'abc'"),
    ],
)
def test_a_bad_release_is_refused_with_the_cause(tmp_path, changes, message):
    with pytest.raises(BadInputError, match=message):
        read_data_set(write_release(tmp_path, **changes))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-100], "damaged or cut off"),
        (lambda data: data[:60] + b"xxxx" + data[64:], "damaged or cut off"),
        (lambda data: b"<html>Not found</html>", "not a zip file"),
    ],
)
def test_a_bad_download_is_refused(tmp_path, spoil, message):
    archive = write_zip(tmp_path / "mine.zip", "")
    archive.write_bytes(spoil(archive.read_bytes()))
    with pytest.raises(BadInputError, match=f"mine.zip is {message}"):
        read_data_set(archive)


def test_a_path_that_does_not_exist_is_refused(tmp_path):
    with pytest.raises(BadInputError, match=r"gone\.zip can't be read: No such file"):
        read_data_set(tmp_path / "gone.zip")


def test_a_folder_of_several_releases_is_not_guessed_at(tmp_path):
    write_release(tmp_path / "old")
    write_release(tmp_path / "new")
    with pytest.raises(BadInputError, match=r"more than one data set \(new, old\)"):
        read_data_set(tmp_path)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    rows=st.lists(
        st.tuples(
            st.integers(0, 10**14).map(str),
            st.sampled_from(["1", "20"]),
            st.integers(1, 10).map(lambda halves: halves / 2),
            st.integers(0, 2**32),
        ),
        min_size=1,
    ),
    point=st.sampled_from(".,"),
)
def test_any_ratings_come_back_exactly_and_in_order(rows, point):
    lines = "".join(";".join(map(str, row)).replace(".", point) + "\n" for row in rows)
    with tempfile.TemporaryDirectory() as folder:
        release = write_release(Path(folder), ratings=HEADER.replace(",", ";") + lines)
        assert ratings_in(release) == rows
