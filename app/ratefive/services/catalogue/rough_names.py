"""Finds a film whose title or year was mended between releases, when no id can vouch for it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz, process

from ratefive.films import Film
from ratefive.services.catalogue.names import name_key, with_digits, words

MOST_YEARS_OF_DRIFT = 2
LEAST_LIKENESS = 92  # a slip of one letter in twelve; lower starts to join other films
LEAST_WORDS_IN_AN_ENDING = 2  # "Close Shave" names a film; "Shave" doesn't

_SEQUEL_NUMBER = re.compile(r" (?:\d+|[IVX]+)(?=:)")


class RoughNames:
    def __init__(self, films: Iterable[Film]) -> None:
        self._whole: defaultdict[int, defaultdict[str, set[int]]] = defaultdict(
            lambda: defaultdict(set)
        )
        self._shortened: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
        for film in films:
            for title in (film.title, *film.other_titles) if film.year else ():
                self._whole[film.year or 0][_key(title)].add(film.id)
                for key in _shortened_keys(title):
                    self._shortened[film.year or 0, key].add(film.id)

    def like(self, title: str, year: int) -> set[int]:
        """Films with this name within a few years, or with nearly this name in this very year."""
        key = _key(title)
        years = range(year - MOST_YEARS_OF_DRIFT, year + MOST_YEARS_OF_DRIFT + 1)
        found = {film_id for near in years for film_id in self._whole[near].get(key, ())}
        if named := self._whole[year]:
            found.update(self._shortened.get((year, key), ()))
            for other in (*_shortened_keys(title), *_misspellings(key, list(named))):
                found.update(named.get(other, ()))
        return found


def _key(title: str) -> str:
    return name_key(with_digits(title))


def _shortened_keys(title: str) -> Iterator[str]:
    """Without its subtitle, its sequel's number, or its opening words ("Wallace & Gromit:")."""
    yield _key(title.partition(":")[0])
    yield _key(_SEQUEL_NUMBER.sub("", title))
    parts = words(with_digits(title))
    for start in range(1, len(parts) - LEAST_WORDS_IN_AN_ENDING + 1):
        yield "".join(parts[start:])


def _misspellings(key: str, keys: list[str]) -> list[str]:
    alike = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS)
    return [other for other, _, _ in alike if re.findall(r"\d+", other) == re.findall(r"\d+", key)]
