"""What search knows of films beyond their titles. It is all arrays, which workers share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ratefive_models.content.search_words import plain_words, terms
from ratefive_models.data import Description, Floats, Mask, Rows, telling

LONGEST_KEY = 32  # bytes. Every key takes this much room, and a longer one is cut
# BM25's k1 and b: how soon a repeated term stops counting, and how much a long text is discounted.
SATURATION, LENGTH_DISCOUNT = 0.6, 0.3
# How much of a film is someone's, by their largest part in it.
DIRECTING_OR_LEAD, WRITING, OTHER_PART = 1.0, 0.5, 0.25


@dataclass(frozen=True)
class Postings:
    """An inverted index: for each key, the rows that have it, and with what weight."""

    keys: NDArray[np.bytes_]  # (keys,) ascending
    weights: csr_array[np.float32]  # (keys, rows)
    only: Mask | None = None  # (rows,) the only rows to find

    @classmethod
    def of(cls, by_row: Iterable[Mapping[str, float]]) -> Self:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        numbered: list[int] = []
        weights: list[float] = []
        starts = [0]
        for own in by_row:
            numbered.extend(map(numbers.__getitem__, own))
            weights.extend(own.values())
            starts.append(len(weights))
        encoded = np.array([key.encode() for key in numbers], f"S{LONGEST_KEY}")
        keys, places = np.unique(encoded, return_inverse=True)
        columns = places.astype(np.int32)[numbered]
        parts = np.array(weights, np.float32), columns, np.array(starts, np.int32)
        matrix: csr_array = csr_array(parts, shape=(len(starts) - 1, len(keys)))
        return cls(keys, matrix.T.tocsr())

    def having(self, key: str) -> tuple[Rows, Floats]:
        return self._between(key, key)

    def starting_with(self, start: str) -> tuple[Rows, Floats]:
        """A row may come twice."""
        return self._between(start, start + "\U0010ffff")

    def keys_starting_with(self, start: str) -> list[str]:
        keys = self.keys[self._places(start, start + "\U0010ffff")]
        return [key.decode(errors="ignore") for key in keys.tolist()]

    def at(self, place: int) -> tuple[Rows, Floats]:
        return self._entries(slice(place, place + 1))

    def _between(self, first: str, last: str) -> tuple[Rows, Floats]:
        return self._entries(self._places(first, last))

    def _places(self, first: str, last: str) -> slice:
        low, high = np.array([first.encode(), last.encode()], self.keys.dtype)
        return slice(self.keys.searchsorted(low), self.keys.searchsorted(high, "right"))

    def _entries(self, places: slice) -> tuple[Rows, Floats]:
        own = slice(self.weights.indptr[places.start], self.weights.indptr[places.stop])
        rows, weights = self.weights.indices[own], self.weights.data[own]
        if self.only is None:
            return rows, weights
        return rows[self.only[rows]], weights[self.only[rows]]


@dataclass(frozen=True)
class SearchIndex:
    plots: Postings  # each term's films, with BM25's weight up to 1
    credits: Postings  # each person's films, with the size of their part
    names: Postings  # each name's people, as places in `credits`, with their fame
    fame: Floats  # (films,) the log of each film's renown, from 0 for the best known down

    @classmethod
    def of(cls, films: Sequence[Description], renown: Floats) -> Self:
        key_of = cache(person_key)
        credited = Postings.of(
            {key_of(name): part for name, part in _parts(film)} for film in films
        )
        fames: Floats = credited.weights @ renown
        people = zip(credited.keys_starting_with(""), map(float, fames), strict=True)
        return cls(
            plots=_weighted_by_bm25(Postings.of(map(_term_counts, films))),
            credits=credited,
            names=Postings.of(dict.fromkeys(_short_names(key), fame) for key, fame in people),
            fame=np.log(renown / renown.max()),
        )

    def among(self, films: Mask) -> Self:
        """Finds neither the other films, nor the people whom only they name."""
        people: Mask = self.credits.weights @ films.astype(np.float32) > 0
        plots, credited = replace(self.plots, only=films), replace(self.credits, only=films)
        return type(self)(plots, credited, replace(self.names, only=people), self.fame)


def person_key(name: str) -> str:
    return " ".join(plain_words(name))


def _short_names(key: str) -> list[str]:
    """What is typed for someone, without spaces: "anadelrio", "delrio" and "rio"."""
    words = key.split()
    without_middle = ["".join((words[0], words[-1]))] if len(words) > 2 else []
    return ["".join(words[place:]) for place in range(len(words))] + without_middle


def _parts(film: Description) -> list[tuple[str, float]]:
    """The largest parts come last."""
    return [
        *((name, OTHER_PART) for name in film.cast),
        *((name, WRITING) for name in film.writers),
        *((name, DIRECTING_OR_LEAD) for name in (*film.leads, *film.directors)),
    ]


def _term_counts(film: Description) -> Counter[str]:
    labels = (*telling(film.genres), *film.languages, *film.countries[:1], *film.moods)
    return Counter(terms(" ".join((film.title, film.summary, *set(film.tags), *labels))))


def _weighted_by_bm25(counted: Postings) -> Postings:
    weights = counted.weights.copy()
    lengths: Floats = weights.sum(axis=0)[weights.indices]
    discount = 1 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * lengths * len(lengths) / (lengths.sum() or 1)
    weights.data /= weights.data + SATURATION * discount
    return replace(counted, weights=weights)
