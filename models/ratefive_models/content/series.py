"""Which films are parts of one series, and in what order, as far as anyone tells.

A labelled film names its series. For the others it is guessed from titles and people, which misses
the order of parts whose titles open differently.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ratefive_models.data import Description, Mask, Rows

# An earlier film with less than this share of a film's audience is a forgotten version, such as
# the animated Lord of the Rings, rather than a part that has to be seen first.
FIRST_PART_AUDIENCE = 0.25
# Two people in common can be chance, even with a word, as with American Pie and American Beauty.
SHARED_PEOPLE = 3
# Further apart, it takes the same title to link two films: shared names are then old footage.
LONGEST_GAP = 25
# How many earlier namesakes a film is compared with. More finds little, at a quadratic cost.
COMPARED_FILMS = 30
# A named series with more parts, such as James Bond, can be seen in any order. In a shorter one, a
# part waits only for earlier parts that as many people have seen.
LONGEST_STORY = 12

_ARTICLE = re.compile(r"^(the|an?) ")
_PART = re.compile(
    r"(:| - | and the |,? (part|episode|chapter|vol\.?|volume) ).*"
    r"|(?<=[^\W\d]) ?([2-9]|(?<= )(i{2,3}|iv|vi{0,3}|ix))(?![\w']).*"
)
_NUMBER = re.compile(r"\b([2-9]|i{2,3}|iv|vi{0,3}|ix|two|three)\b")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Series:
    labels: Rows  # (films,) equal for the parts of one series
    first_parts: Rows  # (films,) the film that surely comes first, or else the film itself
    previous_parts: Rows  # (films,) the film that seems to come just before, or else itself

    def too_early(self, watched: Rows, rows: Rows) -> Mask:
        """Which of `rows` are sequels whose first part is not among `watched`."""
        return _waiting(self.first_parts, watched, rows)

    def out_of_turn(self, watched: Rows, rows: Rows) -> Mask:
        """Which of `rows` have a previous part that is not among `watched`."""
        return _waiting(self.previous_parts, watched, rows)

    def shared_with(self, watched: Rows, rows: Rows) -> Mask:
        """Which of `rows` are of the same series as one of `watched`."""
        return _marked(self.labels[watched], len(self.labels))[self.labels[rows]]

    def come_before(self, watched: Rows, rows: Rows) -> Mask:
        """Which of `rows` are the first or the previous part of one of `watched`."""
        earlier = np.concatenate((self.first_parts[watched], self.previous_parts[watched]))
        return _marked(earlier, len(self.labels))[rows]


def _waiting(earlier_parts: Rows, watched: Rows, rows: Rows) -> Mask:
    earlier = earlier_parts[rows]
    waiting: Mask = (earlier != rows) & ~_marked(watched, len(earlier_parts))[earlier]
    return waiting


def _marked(places: Rows, size: int) -> Mask:
    marks = np.zeros(size, np.bool_)
    marks[places] = True
    return marks


class _Link(IntEnum):
    NONE = 0
    REMAKE = 1
    LIKELY_SEQUEL = 2
    SURE_SEQUEL = 3


@dataclass(frozen=True)
class _Clues:
    stem: str  # the title without its number or subtitle
    rest: str
    year: int
    genres: frozenset[str]
    people: frozenset[str]
    # Those who act in what they write, such as Monty Python, work together on unrelated films.
    troupe: frozenset[str]


def find_series(films: Sequence[Description], audience: NDArray[np.int32]) -> Series:
    clues = [_clues(film) for film in films]
    by_age = sorted(range(len(films)), key=lambda row: (films[row].year or np.inf, row))
    first_parts, previous_parts = np.tile(np.arange(len(films), dtype=np.int32), (2, 1))
    pairs = []
    for row, links in _links(clues, by_age, [bool(film.moods or film.series) for film in films]):
        pairs += [(row, other) for other in links]
        enough = FIRST_PART_AUDIENCE * audience[row]
        known = [(link, other) for other, link in links.items() if audience[other] >= enough]
        # The surest link, and of those the latest.
        link, previous = max(reversed(known), key=lambda own: own[0], default=(_Link.NONE, row))
        if link >= _Link.LIKELY_SEQUEL and _Link.REMAKE not in links.values():
            previous_parts[row] = previous
            if link is _Link.SURE_SEQUEL:
                first = first_parts[previous]
                first_parts[row] = first if audience[first] >= enough else previous
    for parts in _named_series(films, by_age):
        pairs += [(row, parts[0]) for row in parts]
        for place, row in enumerate(parts if len(parts) <= LONGEST_STORY else ()):
            seen = films[row].seen or 0
            earlier_parts = [other for other in parts[:place] if (films[other].seen or 0) >= seen]
            if earlier_parts:
                first_parts[row], previous_parts[row] = earlier_parts[0], earlier_parts[-1]
    later, earlier = np.array(pairs, np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(pairs)), (later, earlier)), shape=(len(films),) * 2)
    labels = connected_components(graph, directed=False)[1].astype(np.int32)
    return Series(labels, first_parts, previous_parts)


def _named_series(films: Sequence[Description], by_age: Sequence[int]) -> Iterator[list[int]]:
    """The parts of each, in order."""
    named = defaultdict(list)
    for row in by_age:
        if films[row].series:
            named[films[row].series].append(row)
    for parts in named.values():
        has_places = all(films[row].series_place for row in parts)
        yield sorted(parts, key=lambda row: films[row].series_place or 0) if has_places else parts


def _clues(film: Description) -> _Clues:
    title = _ARTICLE.sub("", unicodedata.normalize("NFKC", film.title).casefold())
    stem = _PART.sub("", title)
    return _Clues(
        stem,
        title.removeprefix(stem),
        film.year or 0,
        frozenset(film.genres),
        people=frozenset(film.directors + film.writers + film.cast),
        troupe=frozenset(film.writers).intersection(film.cast),
    )


def _links(
    clues: Sequence[_Clues], by_age: Sequence[int], is_labelled: Sequence[bool]
) -> Iterator[tuple[int, dict[int, _Link]]]:
    """Each film without labels, oldest first, with its links to earlier ones, oldest first."""
    namesakes: dict[tuple[str, str], list[int]] = defaultdict(list)  # their places by age
    for place, row in enumerate(by_age):
        film = clues[row]
        opening = "".join(_WORD.findall(film.stem)[:1]).removesuffix("s")
        lists = namesakes["stem", film.stem], namesakes["opening", opening]
        if not is_labelled[row]:
            places = sorted({other for own in lists for other in own[-COMPARED_FILMS:]})
            links = {by_age[other]: _link(film, clues[by_age[other]]) for other in places}
            yield row, {other: link for other, link in links.items() if link}
        for own in lists:
            own.append(place)


def _link(film: _Clues, earlier: _Clues) -> _Link:
    """What a film is to an earlier one whose title opens with the same word."""
    shared = film.people & earlier.people
    if film.stem == earlier.stem:
        return _link_by_title(film, earlier, len(shared))
    if not shared or film.year - earlier.year > LONGEST_GAP:
        return _Link.NONE
    extends_title = film.stem.startswith(earlier.stem)
    hired = len(shared - film.troupe) if len(film.troupe) < SHARED_PEOPLE else 0
    if film.stem == f"{earlier.stem}s" or hired + extends_title > SHARED_PEOPLE:
        return _Link.SURE_SEQUEL
    return _Link.LIKELY_SEQUEL if len(shared) + extends_title >= SHARED_PEOPLE else _Link.NONE


def _link_by_title(film: _Clues, earlier: _Clues, shared_people: int) -> _Link:
    """For titles that differ at most in a number or subtitle."""
    people_known = bool(film.people and earlier.people)
    like_genres = bool(film.genres & earlier.genres or not earlier.genres)
    if not (shared_people if people_known else film.rest and like_genres):
        return _Link.NONE
    if not film.rest:
        return _Link.REMAKE
    sure = earlier.rest or _NUMBER.search(film.rest) or shared_people > 1
    return _Link.SURE_SEQUEL if sure else _Link.LIKELY_SEQUEL
