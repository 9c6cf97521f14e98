"""The films that a title from a file may name, and how well it fits each."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from ratefive.domain import title_keys
from ratefive.domain.title_keys import LEAST_TELLING_WORDS, name_key, respelt, words
from ratefive.formats.titles import restore_article
from ratefive.services.catalogue.title_index import TitleIndex
from ratefive.store.catalogue import NamedFilm

LEAST_SIMILARITY = 85  # out of 100, or a typo in seven letters; lower offers more wrong films
SHORTEST_WITH_A_TYPO = 8  # letters. One letter turns a shorter name into another: "Brick", "Trick"
SHORTEST_WITH_TWO_TYPOS = 24
SHORTEST_LONG_WORD = 4

_EMPTY_SUBTITLE = re.compile(r"(?:the )?(?:movie|film|motion picture)", re.IGNORECASE)
_TRAILING_ARTICLE = re.compile(r", (?:the|an?)$", re.IGNORECASE)
_PART_NUMBER = re.compile(r"\d+|\b\w\b")  # also the "I" of "Part I" and the "B" of "Side B"


class Fit(IntEnum):
    """How well a name fits a film, best first."""

    TITLE = 0
    OTHER_TITLE = 1
    RESPELT = 2  # but for an article, spaces, an abbreviation, or numbers in words
    SHORTENED = 3  # one of the two has a subtitle, a series' name or its maker's name too
    MISSPELT = 4
    RESEMBLING = 5  # worth offering, but never a match


def named(index: TitleIndex, title: str) -> Iterator[tuple[NamedFilm, Fit]]:
    """The films that go by this name."""
    title = restore_article(_TRAILING_ARTICLE.sub(lambda found: found[0].title(), title))
    key = _loose_key(title)
    for film, name in index.with_key(key):
        if _exact_key(name) != _exact_key(title):
            # A number alone is not its word: "Nine" and "9" are two films of 2009.
            yield film, Fit.RESEMBLING if key.isdigit() else Fit.RESPELT
        elif name == film.title:
            yield film, Fit.TITLE
        else:
            yield film, Fit.RESEMBLING if _is_bare_subtitle(name, film) else Fit.OTHER_TITLE
    for row, is_sure in index.by_short_name.get(key, ()):
        yield index.names[row][0], Fit.SHORTENED if is_sure else Fit.RESEMBLING


def named_in(index: TitleIndex, title: str) -> Iterator[tuple[NamedFilm, Fit]]:
    """The films that go by a part of this title."""
    for part in title_keys.title_parts(title):
        fit = Fit.SHORTENED if _stands_for(part, title) else Fit.RESEMBLING
        yield from ((film, fit) for film, _ in index.with_key(_loose_key(part)))
    if rest := title_keys.without_maker(title):
        fit = Fit.SHORTENED if len(title.split()) > 2 else Fit.RESEMBLING  # "Molly's Game"
        yield from ((film, fit) for film, _ in index.with_key(_loose_key(rest)))


def resembling(index: TitleIndex, title: str, year: int | None) -> Iterator[tuple[NamedFilm, Fit]]:
    """This year's films with a name like this one."""
    keys = index.keys_by_year.get(year, ())
    for key, _, _ in process.extract(
        _loose_key(title), keys, scorer=fuzz.ratio, score_cutoff=LEAST_SIMILARITY
    ):
        for film, name in index.with_key(key):
            yield film, Fit.MISSPELT if _is_typo(title, name) else Fit.RESEMBLING
    if len(own := words(respelt(title))) > 1:
        rows = min((index.rows_with(index.words.equal_to(word)) for word in own[:2]), key=len)
        for film, name in (index.names[row] for row in rows[index.years[rows] == (year or 0)]):
            if _share_words(own, words(respelt(name))):
                yield film, Fit.RESEMBLING


def _loose_key(title: str) -> str:
    return name_key(respelt(title))


@lru_cache(maxsize=10_000)  # a common name is looked at again for each row that has it
def _exact_key(title: str) -> str:
    """Spaces count: "Hit Man" is not "Hitman"."""
    return " ".join(words(title, keep_article=True)) or title.strip()


def _share_words(one: list[str], other: list[str]) -> bool:
    """The same words in any order, or the same two long words first."""
    starts_alike = one[:2] == other[:2] and min(map(len, one[:2])) >= SHORTEST_LONG_WORD
    return starts_alike or sorted(one) == sorted(other)


def _is_bare_subtitle(name: str, film: NamedFilm) -> bool:
    """Like the "Innocence" of "Ghost in the Shell 2: Innocence", which names other films too."""
    return " " not in name and film.title.endswith(f": {name}")


def _stands_for(part: str, title: str) -> bool:
    """A short name with a subtitle is often another film: "Inception: The Cobol Job"."""
    if _EMPTY_SUBTITLE.fullmatch(title.removeprefix(part).strip(": -")):
        return True
    return len(words(part)) >= LEAST_TELLING_WORDS and _part_numbers(part) == _part_numbers(title)


def _is_typo(title: str, name: str) -> bool:
    """A letter is off, and it makes neither a plural nor another part of a series."""
    shorter, longer = sorted((_loose_key(title), _loose_key(name)), key=len)
    # The parts of a series differ in their last word, as "Him" and "Her" do.
    allows_two = len(shorter) >= SHORTEST_WITH_TWO_TYPOS and words(title)[-1:] == words(name)[-1:]
    return (
        len(shorter) >= SHORTEST_WITH_A_TYPO
        and 0 < OSA.distance(shorter, longer) <= (2 if allows_two else 1)
        and longer != f"{shorter}s"
        and _part_numbers(title) == _part_numbers(name)
    )


def _part_numbers(title: str) -> list[str]:
    """What tells the films of a series apart."""
    return _PART_NUMBER.findall(" ".join(each for each in words(respelt(title)) if each != "a"))
