from contextlib import suppress
from itertools import count
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratefive.domain.connections import ServiceError
from ratefive.outside import listings


def page(ids, total):
    return listings.Page([SimpleNamespace(item_id=each) for each in ids], total)


def read(*listed):
    return [film.item_id for film in listings.every_film("Attic", listed)]


@given(st.lists(st.sets(st.integers(0, 9), max_size=2), min_size=1), st.integers(2, 4))
def test_a_film_that_was_there_throughout_is_never_missed(absences, size):
    """The library is different at each page, and comes to rest."""
    libraries = [[each for each in range(10) if each not in absent] for absent in absences]
    in_turn = iter(libraries)

    def listing(start):
        library = next(in_turn, libraries[-1])
        return page(library[start : start + size], len(library))

    with suppress(ServiceError):
        ids = read(listing)
        assert set(ids) >= set(range(10)).difference(*absences)
        assert len(ids) == len(set(ids))


@pytest.mark.parametrize(
    "listing",
    [
        pytest.param(lambda start: page("abc", 9), id="ignores the start"),
        pytest.param(lambda start: page("abcabc"[start : start + 3], 6), id="repeats"),
        pytest.param(lambda start: page("abc"[start:], 9), id="ends early"),
        pytest.param(lambda start: page("", 9), id="gives nothing"),
    ],
)
def test_a_faulty_listing_is_an_error(listing):
    with pytest.raises(ServiceError, match="changed or broke off"):
        read(listing)


def test_the_limit_on_films_is_for_all_libraries_together(monkeypatch):
    monkeypatch.setattr(listings, "MOST_FILMS", 3)
    with pytest.raises(ServiceError, match="too many films"):
        read(lambda start: page("ab", 2), lambda start: page("cd", 2))


def test_a_listing_may_not_take_for_ever(monkeypatch):
    monkeypatch.setattr(listings, "time", SimpleNamespace(monotonic=count(step=60).__next__))
    with pytest.raises(ServiceError, match="over 30 minutes"):
        read(lambda start: page([start, start + 1], 1000))
