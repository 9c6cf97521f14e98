import pytest

from ratefive.domain.errors import BadInputError
from ratefive.formats.movielens import read_data_set
from ratefive.formats.records import ListedFilm, ListedPerson

DAT = {
    "movies.dat": "1::Café Nights (1994)::Drama\n2::Harbour: The Return (1995)::Children's|Comedy\n"
    '3::"Stage Night" Owls (1998)::Musical\n',
    "ratings.dat": "7::1::4.5::964982703\n7::3::2::964981247\n8::2::5::964981250\n",
    "users.dat": "7::F::25::17::02134\n",
    "tags.dat": '7::3::"live"::964982703\n8::3::note:: to self::964982703\n',
}
FLAGS = "0|0|0|0|1|0|0|0|1|0|0|0|0|0|0|0|0|0|0"
HUNDRED_K = {
    "u.item": f"2|Café, The (1994)|01-Jan-1995||http://example.org/|{FLAGS}\n",
    "u.data": "7\t2\t4\t881250949\n",
    "u.user": "7|24|F|technician|T8H1N\n",
}


def read(folder, files, encoding="latin-1"):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode(encoding))
    return read_data_set(folder)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig", "utf-16"])
def test_titles_stay_whole_however_the_files_were_saved(tmp_path, encoding, line_end):
    data = read(tmp_path, {n: text.replace("\n", line_end) for n, text in DAT.items()}, encoding)
    assert [(film.movielens_id, film.title, film.genres) for film in data.films] == [
        (1, "Café Nights", ("Drama",)),
        (2, "Harbour: The Return", ("Children", "Comedy")),
        (3, '"Stage Night" Owls', ("Musical",)),
    ]
    assert data.films[2].tags == (('"live"', 1), ("note:: to self", 1))
    assert (data.film_rows.tolist(), data.values.tolist()) == ([0, 2, 1], [4.5, 2, 5])
    assert data.rated_at[0] == 964982703


def test_100k_has_ids_of_its_own_and_genres_as_flags(tmp_path):
    data = read(tmp_path, HUNDRED_K)
    assert data.films == [ListedFilm("2", "The Café", 1994, ("Children", "Drama"))]
    assert (data.values.tolist(), data.scale) == ([4], (1, 5))


def test_both_releases_describe_people_in_the_same_words(tmp_path):
    assert read(tmp_path / "a", HUNDRED_K).people == [ListedPerson("7", 24, "female", "engineer")]
    assert read(tmp_path / "b", DAT).people == [
        ListedPerson("7", 25, "female", "engineer"),
        ListedPerson("8"),
    ]


def test_10m_goes_by_its_own_name_rather_than_its_folders(tmp_path):
    read(tmp_path / "ml-10M100K", DAT)
    assert read_data_set(tmp_path).name == "ml-10m"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (DAT | {"ratings.dat": DAT["ratings.dat"][:-4]}, "ratings.dat, line 3: .*cut off"),
        (DAT | {"ratings.dat": DAT["ratings.dat"][:-14]}, "ratings.dat, line 3: rating is missing"),
        (DAT | {"ratings.dat": "7::1::9::0\n"}, "ratings.dat, line 1: rating '9' is not between"),
        (DAT | {"ratings.dat": '7::1::4::0\n7::"1::4::0\n'}, "ratings.dat, line 2: a quotation"),
        (DAT | {"ratings.dat": ""}, "ratings.dat has no ratings"),
        (DAT | {"movies.dat": DAT["movies.dat"][:-20]}, "movies.dat, line 3: .*cut off"),
        (DAT | {"users.dat": "7::F::25::21::0\n"}, "users.dat, line 1: occupation '21'"),
        (HUNDRED_K | {"u.item": HUNDRED_K["u.item"][:-6]}, "u.item, line 1: .*cut off"),
        (HUNDRED_K | {"u.data": "7\t3\t4\t0\n"}, "u.data, line 1: movieId 3 is not in the list"),
        ({"u.data": HUNDRED_K["u.data"]}, "has no u.item"),
    ],
)
def test_a_bad_or_cut_off_file_is_refused_with_its_line(tmp_path, files, message):
    with pytest.raises(BadInputError, match=message):
        read(tmp_path, files)
