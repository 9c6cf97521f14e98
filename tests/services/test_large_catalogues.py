"""What keeps a large site quick gives the same answers, and keeps nobody waiting."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from ratefive.services.catalogue import films
from ratefive.services.catalogue.title_index import Vocabulary
from ratefive.services.datasets.loading import load
from ratefive.services.jobs.progress import time_left
from tests.support.data_sets import quietly, write_data_set
from tests.support.processes import wait_for

TEXTS = st.text("abcd1qé千", max_size=6)


@given(st.lists(TEXTS, max_size=30), TEXTS, st.integers(1, 2))
def test_ruling_texts_out_loses_none_that_is_near(texts, typed, most_typos):
    distances = enumerate(OSA.distance(typed, text) for text in texts)
    near = [(position, typos) for position, typos in distances if typos <= most_typos]
    assert sorted(Vocabulary(texts).near(typed, most_typos)) == near


def test_search_answers_from_the_last_catalogue_while_a_large_one_is_indexed(
    empty_site, tmp_path, monkeypatch
):
    def load_only(title):
        folder = write_data_set(tmp_path / title, [(1, f"{title} (1990)", "Drama")], [(1, 1, 4)])
        load(empty_site, folder, quietly)

    def found():
        return [film.title for film in films.search(empty_site, "1990").films]

    may_finish, index = threading.Event(), films.TitleIndex
    monkeypatch.setattr(films, "MOST_FILMS_WORTH_WAITING_FOR", 0)
    load_only("Amber")
    assert found() == ["Amber"]

    monkeypatch.setattr(films, "TitleIndex", lambda *given: may_finish.wait(30) and index(*given))
    load_only("Quarry")
    assert found() == found() == ["Amber"]
    may_finish.set()
    wait_for(lambda: found() == ["Quarry"], seconds=30)


@pytest.mark.parametrize(
    ("seconds", "share", "told"),
    [
        (2, 0.5, ""),
        (60, 0, ""),
        (60, 0.2, "about 4 minutes left"),
        (60, 0.5, "about a minute left"),
        (60, 0.9, "less than a minute left"),
    ],
)
def test_time_left_follows_the_pace_once_there_is_one(seconds, share, told):
    assert time_left(seconds, share) == told
