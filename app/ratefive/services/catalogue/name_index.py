"""Every name of every film that we know, for finding the one that a row means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from rapidfuzz import fuzz, process

from ratefive.formats.titles import restore_article
from ratefive.services.catalogue.names import in_digits, name_key, words
from ratefive.store.film_names import NamedFilm

# Out of 100. The first allows one slip in a dozen letters; the second, one in seven, only
# makes suggestions.
LIKENESS_OF_A_SLIP = 92
LEAST_LIKENESS = 85
# A misspelt name is compared only with those that start or end as it does, in this many letters.
AFFIX = 4
# "The Empire Strikes Back" can stand for a longer title; "The Return" and "Part 2" can't.
LEAST_TELLING_WORDS = 3
MOST_SUBTITLES = 3

_BREAK = re.compile(r":\s|\s[-–—]\s|,? or,? (?=[A-Z(])| or:|\s\(")
_EMPTY_SUBTITLE = re.compile(r"(?:the )?(?:movie|film|motion picture)", re.IGNORECASE)
_TRAILING_ARTICLE = re.compile(r", (?:the|an?)$", re.IGNORECASE)
_NUMBER = re.compile(r"\d+|\bi\b")  # also the "I" of "Part I"


class Fit(IntEnum):
    """How well a name fits a film, best first."""

    TITLE = 0
    OTHER_TITLE = 1
    RESPELT = 2  # but for an article, or numbers in words
    SHORTENED = 3  # one of the two has a subtitle or a series' name too
    MISSPELT = 4
    RESEMBLING = 5


class NameIndex:
    def __init__(self, films: Iterable[NamedFilm]) -> None:
        self._by_name: defaultdict[str, list[tuple[NamedFilm, str]]] = defaultdict(list)
        self._by_part: defaultdict[str, list[NamedFilm]] = defaultdict(list)
        self._by_start: defaultdict[str, list[str]] = defaultdict(list)
        self._by_end: defaultdict[str, list[str]] = defaultdict(list)
        for film in films:
            for title in dict.fromkeys((film.title, *film.other_titles)):
                self._by_name[_loose_key(title)].append((film, title))
                for part in _parts(title):
                    self._by_part[_loose_key(part)].append(film)
        for key in self._by_name:
            self._by_start[key[:AFFIX]].append(key)
            self._by_end[key[-AFFIX:]].append(key)

    def named(self, title: str) -> Iterator[tuple[NamedFilm, Fit]]:
        """The films that go by this name."""
        title = restore_article(_TRAILING_ARTICLE.sub(lambda found: found[0].title(), title))
        key, exact_key = _loose_key(title), _exact_key(title)
        for film, name in self._by_name.get(key, ()):
            if _exact_key(name) != exact_key:
                yield film, Fit.RESPELT
            else:
                yield film, Fit.TITLE if name == film.title else Fit.OTHER_TITLE
        for film in self._by_part.get(key, ()):
            yield film, Fit.SHORTENED

    def resembling(self, title: str) -> Iterator[tuple[NamedFilm, Fit]]:
        """The films with a name that is nearly this one, or is a part of it."""
        key = _loose_key(title)
        for rivals in (self._by_start.get(key[:AFFIX], ()), self._by_end.get(key[-AFFIX:], ())):
            for near, likeness, _ in process.extract(
                key, rivals, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, limit=10
            ):
                for film, name in self._by_name[near]:
                    is_slip = likeness >= LIKENESS_OF_A_SLIP and _numbers(name) == _numbers(title)
                    yield film, Fit.MISSPELT if is_slip else Fit.RESEMBLING
        for part in _parts(title):
            fit = Fit.SHORTENED if _stands_for(part, title) else Fit.RESEMBLING
            for film, _name in self._by_name.get(_loose_key(part), ()):
                yield film, fit


def _loose_key(title: str) -> str:
    return "".join(in_digits(words(title))) or title.strip()


@lru_cache(maxsize=10_000)  # a common name is looked at again for each row that has it
def _exact_key(title: str) -> str:
    return name_key(title, keep_article=True)


def _parts(title: str) -> list[str]:
    """The title without its subtitles, and the last subtitle if it is telling."""
    breaks = list(islice(_BREAK.finditer(title), MOST_SUBTITLES))
    if not breaks:
        return []
    heads, last = [title[: each.start()] for each in breaks], title[breaks[-1].end() :]
    return [*heads, last] if len(last.split()) >= LEAST_TELLING_WORDS else heads


def _stands_for(part: str, title: str) -> bool:
    """A short name with a subtitle is often another film: "Inception: The Cobol Job"."""
    if _EMPTY_SUBTITLE.fullmatch(title.removeprefix(part).strip(": -")):
        return True
    return len(words(part)) >= LEAST_TELLING_WORDS and _numbers(part) == _numbers(title)


def _numbers(title: str) -> list[str]:
    """What tells the films of a series apart."""
    return _NUMBER.findall(" ".join(in_digits(words(title))))
