"""Every name of every film, indexed for search and for matching rows of files to films."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ratefive.domain.title_keys import name_key, short_names, spellings, words
from ratefive.store.catalogue import NamedFilm


class Vocabulary:
    """Sorted texts, looked up exactly, by their start, or despite typos."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._by_length = np.argsort([len(text) for text in texts])
        self._lengths = sorted(map(len, texts))
        self._letters = np.fromiter(map(_letter_bits, texts), np.uint64)[self._by_length]
        # Each key that someone types asks again about the words before it.
        self.near = lru_cache(maxsize=2_000)(self._near)

    def equal_to(self, text: str) -> slice:
        return slice(bisect_left(self.texts, text), bisect_right(self.texts, text))

    def starting_with(self, text: str) -> slice:
        return slice(bisect_left(self.texts, text), bisect_left(self.texts, text + "\U0010ffff"))

    def _near(self, text: str, most_typos: int) -> list[tuple[int, int]]:
        """Positions among the texts, each with its number of typos.

        A typo changes the length by one at most, and the set of letters by two at most. That rules
        out nearly all texts, far more quickly than comparing each.
        """
        shortest, longest = len(text) - most_typos, len(text) + most_typos
        own = slice(bisect_left(self._lengths, shortest), bisect_right(self._lengths, longest))
        differing = np.bitwise_count(self._letters[own] ^ np.uint64(_letter_bits(text)))
        positions = self._by_length[own][differing <= 2 * most_typos].tolist()
        possible = [self.texts[each] for each in positions]
        found = process.extract(
            text, possible, scorer=OSA.distance, score_cutoff=most_typos, limit=None
        )
        return [(positions[place], int(typos)) for _, typos, place in found]


class TitleIndex:
    """One row for each spelling of each of a film's titles, in the order of their keys."""

    def __init__(self, films: Collection[NamedFilm], renown: Mapping[int, float]) -> None:
        names = sorted(
            (name_key(spelling), film.id, spelling, title, film)
            for film in films
            for title in {film.title, *film.other_titles}
            for spelling in spellings(title)
        )
        self.keys = Vocabulary([key for key, *_ in names])
        self.names = [(film, title) for *_, title, film in names]
        self.film_ids = np.array([film.id for *_, film in names], np.int32)
        self.years = np.array([film.year or 0 for *_, film in names], np.int32)
        self.is_other = np.array([spelling != film.title for _, _, spelling, _, film in names])
        # Films that only an earlier data set listed: a file may name them, but search skips them.
        self.unlisted_rows = np.flatnonzero([film.id not in renown for *_, film in names])
        # From 0 to 1, by the logarithm of the film's renown.
        popularity = np.log1p([renown.get(film.id, 0) for *_, film in names])
        self.popularity = popularity / popularity.max(initial=1)
        self.word_counts = np.ones(len(names), np.float32)
        # Rows, each with whether the short name surely stands for that title.
        self.by_short_name: dict[str, list[tuple[int, bool]]] = {}
        self.keys_by_year = _keys_by_year(self.keys.texts, self.names, frozenset())
        self._hidden: frozenset[int] = frozenset()

        by_word: defaultdict[str, list[int]] = defaultdict(list)
        for row, (_, _, spelling, _, _) in enumerate(names):
            for short, is_sure in short_names(spelling):
                self.by_short_name.setdefault(name_key(short), []).append((row, is_sure))
            own_words = set(words(spelling, keep_article=True))
            self.word_counts[row] = max(len(own_words - {"the"}), 1)
            for word in own_words:
                by_word[word].append(row)
        self.words = Vocabulary(sorted(by_word))
        rows_by_word = [by_word[word] for word in self.words.texts]
        self._word_starts = np.cumsum([0, *map(len, rows_by_word)])
        self._word_rows = np.fromiter(chain.from_iterable(rows_by_word), np.intp)

    def without(self, hidden: frozenset[int]) -> Self:
        """An index that never finds these films. It shares this one's rows, so it is quick."""
        index, is_shown = copy(self), ~np.isin(self.film_ids, list(hidden))
        index._hidden = hidden
        index.unlisted_rows = np.union1d(self.unlisted_rows, np.flatnonzero(~is_shown))
        index.popularity = np.where(is_shown, self.popularity, -1)
        index.keys_by_year = _keys_by_year(self.keys.texts, self.names, hidden)
        index.by_short_name = {
            name: [each for each in rows if is_shown[each[0]]]
            for name, rows in self.by_short_name.items()
        }
        kept = is_shown[self._word_rows]
        index._word_starts = np.concatenate(([0], np.cumsum(kept)))[self._word_starts]
        index._word_rows = self._word_rows[kept]
        return index

    def with_key(self, key: str) -> list[tuple[NamedFilm, str]]:
        named = self.names[self.keys.equal_to(key)]
        return [each for each in named if each[0].id not in self._hidden]

    def rows_with(self, some_words: slice) -> NDArray[np.intp]:
        """The rows that have any of these words of `self.words`. A row may come twice."""
        starts = self._word_starts
        return self._word_rows[starts[some_words.start] : starts[some_words.stop]]


def _keys_by_year(
    keys: Sequence[str], names: Sequence[tuple[NamedFilm, str]], hidden: frozenset[int]
) -> dict[int | None, list[str]]:
    by_year: dict[int | None, list[str]] = {}
    for key, (film, _) in zip(keys, names, strict=True):
        if film.id not in hidden:
            by_year.setdefault(film.year, []).append(key)
    return by_year


def _letter_bits(text: str) -> int:
    """Letters that share a bit only let more texts through to be compared."""
    return sum({1 << ord(letter) % 64 for letter in text})
