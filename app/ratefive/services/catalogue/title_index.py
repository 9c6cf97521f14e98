"""Finds titles from what someone types: part of a name, with slips, perhaps with a year."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ratefive.domain.title_keys import name_key, respelt, words
from ratefive.services.catalogue.spellings import Spellings
from ratefive.store.catalogue import NamedFilm

Scores = NDArray[np.float32]

# What each way of matching is worth. Fame can reorder matches of one kind, but can't lift a
# partial match above a whole title.
WHOLE_TITLE = 1.15
MAIN_TITLE = 1.09  # all that stands before a colon
WHOLE_TITLE_WITH_SLIPS = 0.95
START_OF_TITLE = 0.8
ALL_WORDS = 0.7
SHARE_OF_TITLE = 0.1
ONLY_THE_YEAR = 0.6
FAME = 0.2
OTHER_TITLE_PENALTY = 0.04
RESPELT_PENALTY = 0.1
RIGHT_YEAR = 0.3
NEXT_YEAR = 0.15

UNFINISHED_WORD = 0.9
MISSPELT_WORD = 0.8
WITHOUT_THE_NUMBER = 0.6  # a number is no slip: the first part is not the sequel that was asked for
LEAST_SHARE_OF_WORDS = 0.68  # lower forgives more, and finds more that nobody meant
MOST_WORDS = 12  # enough to tell any title; bounds the work

_YEAR = r"[(\[]?((?:18|19|20)\d\d)[)\]]?"
_TITLE_AND_YEAR = re.compile(rf"(?:(.*)[\s,(]|){_YEAR}", re.DOTALL)
_NUMBER = re.compile(r"\d+")
_SUBTITLE = re.compile(r":| - ")


class TitleIndex:
    def __init__(self, films: Sequence[NamedFilm], audiences: Mapping[int, int]) -> None:
        # One row a name, sorted by key, so that the names with a given start lie together.
        names = sorted(
            (name_key(title), row, title)
            for row, film in enumerate(films)
            for title in {film.title, respelt(film.title), *film.other_titles}
        )
        self._keys = [key for key, _, _ in names]
        rows = np.array([row for _, row, _ in names], np.int32)
        self._film_ids = np.array([film.id for film in films], np.int32)[rows]
        self._years = np.array([film.year or 0 for film in films], np.int32)[rows]
        fame = np.log1p([audiences.get(film.id, 0) for film in films])
        is_other = np.array([title != films[row].title for _, row, title in names])
        self._standing = FAME * (fame / fame.max(initial=1))[rows] - OTHER_TITLE_PENALTY * is_other

        self._by_main_title: defaultdict[str, list[int]] = defaultdict(list)
        by_word: defaultdict[str, list[int]] = defaultdict(list)
        self._word_counts = np.ones(len(names), np.float32)
        for position, (_, _, title) in enumerate(names):
            if len(parts := _SUBTITLE.split(title, maxsplit=1)) > 1:
                self._by_main_title[name_key(parts[0])].append(position)
            own_words = set(words(title, keep_article=True))
            self._word_counts[position] = max(len(own_words - {"the"}), 1)
            for word in own_words:
                by_word[word].append(position)
        self._words = sorted(by_word)
        self._word_starts = np.cumsum([0, *(len(by_word[word]) for word in self._words)])
        self._names_by_word = np.fromiter(
            chain.from_iterable(by_word[word] for word in self._words), np.int32
        )
        self._key_spellings, self._word_spellings = Spellings(self._keys), Spellings(self._words)

    def find(self, text: str, count: int) -> tuple[list[int], bool]:
        """Film ids, best first, and whether the best is a close match."""
        scores = self._match(text)
        close = bool(scores.max(initial=0) >= ALL_WORDS * MISSPELT_WORD)
        # The number may be part of the title ("Orbit 2049") or its year: try it both ways.
        if dated := _TITLE_AND_YEAR.fullmatch(text):
            title, year = dated[1] or "", int(dated[2])
            apart = np.abs(self._years - year)
            if title.strip():
                by_title = self._match(title)
                bonus = RIGHT_YEAR * (apart == 0) + NEXT_YEAR * (apart == 1)
                by_year = np.where(by_title > 0, by_title + bonus - RIGHT_YEAR / 2, 0)
            else:
                by_year = ONLY_THE_YEAR * (apart == 0)
            close = close or bool(by_year[apart <= 1].any())
            scores = np.maximum(scores, by_year)
        matches = np.flatnonzero(scores)
        best = matches[np.argsort(-(scores + self._standing)[matches], kind="stable")]
        return list(dict.fromkeys(self._film_ids[best].tolist()))[:count], close

    def _match(self, text: str) -> Scores:
        scores = self._match_as_written(text)
        if (shorter := respelt(text)) != text:
            scores = np.maximum(scores, self._match_as_written(shorter) - RESPELT_PENALTY)
        return scores

    def _match_as_written(self, text: str) -> Scores:
        typed = [word for word in words(text) if sorted(word) != sorted("the")] or words(text)
        scores = self._match_words(typed[:MOST_WORDS])
        key = name_key(text)
        for position, slips in _near(key, self._keys, self._key_spellings):
            if _NUMBER.findall(key) == _NUMBER.findall(self._keys[position]):
                worth = WHOLE_TITLE_WITH_SLIPS * (1 - slips / len(key) / 2)
                scores[position] = max(scores[position], worth)
        starting = _starting_with(key, self._keys)
        scores[starting] = np.maximum(scores[starting] + SHARE_OF_TITLE / 2, START_OF_TITLE)
        whole = slice(starting.start, bisect_left(self._keys, key + "\0"))
        # A main title rivals a whole one only if it is better known: else it is just a sequel.
        to_beat = self._standing[whole].max(initial=-1)
        rivals = [
            each for each in self._by_main_title.get(key, []) if self._standing[each] > to_beat
        ]
        scores[rivals] = MAIN_TITLE
        scores[whole] = WHOLE_TITLE
        return scores

    def _match_words(self, typed: list[str]) -> Scores:
        letters_found = np.zeros(len(self._keys), np.float32)
        words_found = np.zeros_like(letters_found)
        lacks_number = np.zeros(len(self._keys), np.bool_)
        for place, word in enumerate(typed, start=1):
            worth = np.zeros_like(letters_found)
            if place == len(typed):
                worth[self._names_with(_starting_with(word, self._words))] = UNFINISHED_WORD
            for position, slips in _near(word, self._words, self._word_spellings):
                names = self._names_with(slice(position, position + 1))
                worth[names] = np.maximum(worth[names], MISSPELT_WORD if slips else 1)
            letters_found += worth * len(word)
            words_found += worth
            if word.isdigit():
                lacks_number |= worth == 0
        share = letters_found / max(sum(map(len, typed)), 1)
        scores = ALL_WORDS * share + SHARE_OF_TITLE * np.minimum(words_found / self._word_counts, 1)
        scores[lacks_number] *= WITHOUT_THE_NUMBER
        return np.where(share >= LEAST_SHARE_OF_WORDS, scores, 0).astype(np.float32)

    def _names_with(self, positions: slice) -> NDArray[np.int32]:
        starts = self._word_starts
        return self._names_by_word[starts[positions.start] : starts[positions.stop]]


def _starting_with(start: str, ordered: list[str]) -> slice:
    return slice(bisect_left(ordered, start), bisect_left(ordered, start + "\U0010ffff"))


def _near(typed: str, ordered: list[str], spellings: Spellings) -> list[tuple[int, int]]:
    """Positions of the texts that may have been meant, with the number of slips."""
    allowed = 0 if len(typed) < 5 or typed.isdigit() else 1 if len(typed) < 10 else 2
    if not allowed:
        position = bisect_left(ordered, typed)
        return [(position, 0)] if ordered[position : position + 1] == [typed] else []
    return spellings.near(typed, allowed)
