import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratefive.domain.errors import BadInputError
from ratefive.formats.pairs import Pair, read_pairs, write_predictions


def test_ids_get_the_data_sets_spelling_and_rows_keep_their_order():
    data = b"Movie ID;user_id;rating\n7.0;007;4\n1,234;ann;\n7;7;\n"
    assert read_pairs(data) == [Pair("7", "7"), Pair("ann", "1234"), Pair("7", "7")]


def test_a_row_without_a_film_names_its_line():
    with pytest.raises(BadInputError, match=r"pairs\.csv, line 3: movieId is missing"):
        read_pairs(b"userId,movieId\n1,2\n3,\n", "pairs.csv")


def test_a_file_without_a_header_is_told_which_to_add():
    with pytest.raises(BadInputError, match="columns userId,movieId"):
        read_pairs(b"1,2\n3,4\n")


def test_predictions_are_a_table_in_which_text_stays_text():
    pairs = [Pair("1", "2"), Pair("=1+1", "a,b")]
    assert write_predictions(pairs, [3.5, 4.123456]).splitlines() == [
        "userId,movieId,rating",
        "1,2,3.5000",
        '\'=1+1,"a,b",4.1235',
    ]


ids = st.integers(0, 10**15 - 1).map(str)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.builds(Pair, ids, ids)))
def test_written_pairs_read_back(pairs):
    assert read_pairs(write_predictions(pairs, [3.0] * len(pairs)).encode()) == pairs
