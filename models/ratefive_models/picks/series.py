"""Which films are parts of one series, as far as titles and people tell.

It misses parts whose titles open differently, such as Batman Begins and The Dark Knight.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ratefive_models.data import Description, Mask, Rows

# An earlier film with less than this share of a film's audience is a forgotten version, such as
# the animated Lord of the Rings, rather than a part that has to be seen first.
FIRST_PART_AUDIENCE = 0.25
# One word and two people in common can be chance, as with American Pie and American Beauty.
SHARED_PEOPLE = 3
# How many earlier namesakes a film is compared with. More finds little, at a quadratic cost.
COMPARED_FILMS = 30

_ARTICLE = re.compile(r"^(the|an?) ")
_PART = re.compile(
    r"(:| - | and the |,? (part|episode|chapter|vol\.?|volume) ).*"
    r"|(?<=[^\W\d]) ?([2-9]|(?<= )(i{2,3}|iv|vi{0,3}|ix))(?![\w']).*"
)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Series:
    labels: Rows  # (films,) equal for the parts of one series
    first_parts: Rows  # (films,) the film to see before this one, or else the film itself

    def too_early(self, watched: Rows) -> Mask:
        """The sequels whose first part is not among `watched`, shape (films,)."""
        known = np.zeros(len(self.labels), np.bool_)
        known[watched] = True
        sequels: Mask = self.first_parts != np.arange(len(known))
        return sequels & ~known[self.first_parts]


@dataclass(frozen=True)
class _Clues:
    title: str
    stem: str  # the title without its number or subtitle
    genres: frozenset[str]
    people: frozenset[str]


def find_series(films: Sequence[Description], audience: NDArray[np.int32]) -> Series:
    clues = [_clues(film) for film in films]
    by_age = sorted(range(len(films)), key=lambda row: (films[row].year or np.inf, row))
    links = np.array(list(_links(clues, by_age)), np.int32).reshape(-1, 2)
    graph = coo_array((np.ones(len(links)), (links[:, 0], links[:, 1])), shape=(len(films),) * 2)
    labels = connected_components(graph, directed=False)[1].astype(np.int32)

    first_parts = np.arange(len(films), dtype=np.int32)
    best_known: dict[int, list[int]] = defaultdict(list)  # each better known than all before it
    for row in by_age:
        parts = best_known[labels[row]]
        if not parts or audience[row] > audience[parts[-1]]:
            parts.append(row)
        first = next(
            part for part in parts if audience[part] >= FIRST_PART_AUDIENCE * audience[row]
        )
        if clues[first].title != clues[row].title:  # a remake stands by itself
            first_parts[row] = first
    return Series(labels, first_parts)


def _clues(film: Description) -> _Clues:
    title = _ARTICLE.sub("", unicodedata.normalize("NFKC", film.title).casefold())
    people = frozenset(film.directors + film.writers + film.cast)
    return _Clues(title, _PART.sub("", title), frozenset(film.genres), people)


def _links(clues: Sequence[_Clues], by_age: Sequence[int]) -> Iterator[tuple[int, int]]:
    namesakes: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row in by_age:
        film = clues[row]
        opening = "".join(_WORD.findall(film.stem)[:1]).removesuffix("s")
        for key in ("stem", film.stem), ("opening", opening):
            earlier = namesakes[key][-COMPARED_FILMS:]
            yield from ((row, other) for other in earlier if _continues(film, clues[other]))
            namesakes[key].append(row)


def _continues(film: _Clues, earlier: _Clues) -> bool:
    """Whether two films whose titles open with the same word belong together."""
    shared_people = len(film.people & earlier.people)
    if film.people and earlier.people:
        return shared_people >= (1 if film.stem.startswith(earlier.stem) else SHARED_PEOPLE)
    subtitled = film.stem == earlier.stem and film.title != film.stem
    return subtitled and bool(film.genres & earlier.genres or not earlier.genres)
