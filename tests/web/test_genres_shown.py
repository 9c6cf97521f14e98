from tests.support.data_sets import load_and_train, two_camps, write_data_set
from tests.support.pages import words_of


def test_imax_is_not_shown_as_a_genre(client, camps_site, tmp_path):
    films = [(n, f"Screen{n}x (1999)", "Action|IMAX|War") for n in range(1, 21)]
    load_and_train(camps_site, write_data_set(tmp_path / "wide", films, two_camps()))
    for address in ("/picks", "/search?q=screen3x"):
        words = words_of(client.get(address))
        assert "Action, War" in words
        assert "IMAX" not in words
