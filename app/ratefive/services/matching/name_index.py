"""Every name of every film that we know, for finding the one that a row means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from ratefive.domain.title_keys import respelt, words
from ratefive.formats.titles import restore_article
from ratefive.store.catalogue import NamedFilm

LEAST_SIMILARITY = 85  # out of 100, or a slip in seven letters; lower offers more strangers
SHORTEST_WITH_A_SLIP = 8  # letters. One letter turns a shorter name into another: "Brick", "Trick"
SHORTEST_WITH_TWO_SLIPS = 24
# "The Empire Strikes Back" can stand for a longer title; "The Return" and "Part 2" can't.
LEAST_TELLING_WORDS = 3
SHORTEST_CUE_WORD = 4
MOST_SUBTITLES = 3

_BREAK = re.compile(r":\s|\s[-–—]\s|,? or,? (?=[A-Z(])| or:|\s\(")
_EMPTY_SUBTITLE = re.compile(r"(?:the )?(?:movie|film|motion picture)", re.IGNORECASE)
_TRAILING_ARTICLE = re.compile(r", (?:the|an?)$", re.IGNORECASE)
# "Monty Python's" and "Lee Daniels'", but not "The Devil's" or "My Sister's".
_MAKER = re.compile(
    r"(?!(?:the|an?|my|your|this|mrs?)\b)(?:[\w.]+ ){0,2}\w+(?:['’]s|(?<=s)['’]) ", re.IGNORECASE
)
_SEQUEL_NUMBER = re.compile(r" (?:\d+|[IVX]+)(?=:)")
_PART_NUMBER = re.compile(r"\d+|\b\w\b")  # also the "I" of "Part I" and the "B" of "Side B"


class Fit(IntEnum):
    """How well a name fits a film, best first."""

    TITLE = 0
    OTHER_TITLE = 1
    RESPELT = 2  # but for an article, spaces, an abbreviation, or numbers in words
    SHORTENED = 3  # one of the two has a subtitle, a series' name or its maker's name too
    MISSPELT = 4
    RESEMBLING = 5  # worth offering, but never a match


class NameIndex:
    def __init__(self, films: Iterable[NamedFilm]) -> None:
        self._by_name: defaultdict[str, list[tuple[NamedFilm, str]]] = defaultdict(list)
        self._by_part: defaultdict[str, list[tuple[NamedFilm, Fit]]] = defaultdict(list)
        self._by_cue: defaultdict[tuple[int | None, str], list[NamedFilm]] = defaultdict(list)
        self._keys_by_year: defaultdict[int | None, list[str]] = defaultdict(list)
        for film in films:
            for title in dict.fromkeys((film.title, *film.other_titles)):
                loose = _loose_words(title)
                key = "".join(loose) or title.strip()
                self._by_name[key].append((film, title))
                self._keys_by_year[film.year].append(key)
                for part, fit in _short_names(title):
                    self._by_part[_loose_key(part)].append((film, fit))
                for cue in _cues(loose):
                    self._by_cue[film.year, cue].append(film)

    def named(self, title: str) -> Iterator[tuple[NamedFilm, Fit]]:
        """The films that go by this name."""
        title = restore_article(_TRAILING_ARTICLE.sub(lambda found: found[0].title(), title))
        key = _loose_key(title)
        for film, name in self._by_name.get(key, ()):
            if _exact_key(name) != _exact_key(title):
                # A number alone is not its word: "Nine" and "9" are two films of 2009.
                yield film, Fit.RESEMBLING if key.isdigit() else Fit.RESPELT
            elif name == film.title:
                yield film, Fit.TITLE
            else:
                yield film, Fit.RESEMBLING if _is_bare_subtitle(name, film) else Fit.OTHER_TITLE
        yield from self._by_part.get(key, ())

    def named_in(self, title: str) -> Iterator[tuple[NamedFilm, Fit]]:
        """The films that go by a part of this title."""
        for part in _parts(title):
            fit = Fit.SHORTENED if _stands_for(part, title) else Fit.RESEMBLING
            yield from ((film, fit) for film, _ in self._by_name.get(_loose_key(part), ()))
        if rest := _without_maker(title):
            fit = Fit.SHORTENED if len(title.split()) > 2 else Fit.RESEMBLING  # "Molly's Game"
            yield from ((film, fit) for film, _ in self._by_name.get(_loose_key(rest), ()))

    def resembling(self, title: str, year: int | None) -> Iterator[tuple[NamedFilm, Fit]]:
        """This year's films with a name like this one."""
        keys = self._keys_by_year.get(year, ())
        for key, _, _ in process.extract(
            _loose_key(title), keys, scorer=fuzz.ratio, score_cutoff=LEAST_SIMILARITY
        ):
            for film, name in self._by_name[key]:
                yield film, Fit.MISSPELT if _is_slip(title, name) else Fit.RESEMBLING
        for cue in _cues(_loose_words(title)):
            yield from ((film, Fit.RESEMBLING) for film in self._by_cue.get((year, cue), ()))


def _loose_words(title: str) -> list[str]:
    """Without "and", which is also written "+", or as a comma."""
    return [word for word in words(respelt(title)) if word != "and"]


def _loose_key(title: str) -> str:
    return "".join(_loose_words(title)) or title.strip()


@lru_cache(maxsize=10_000)  # a common name is looked at again for each row that has it
def _exact_key(title: str) -> str:
    """Spaces count: "Hit Man" is not "Hitman"."""
    return " ".join(words(title, keep_article=True)) or title.strip()


def _short_names(title: str) -> Iterator[tuple[str, Fit]]:
    """What people may call a film of this title."""
    yield from ((part, Fit.SHORTENED) for part in _parts(title))
    if rest := _without_maker(title):
        # One word is as often what a character owns: "Bridget Jones's Diary".
        yield rest, Fit.SHORTENED if " " in rest else Fit.RESEMBLING


def _parts(title: str) -> list[str]:
    """The title without its subtitles or its sequel's number, and a telling last subtitle."""
    breaks = list(islice(_BREAK.finditer(title), MOST_SUBTITLES))
    if not breaks:
        return []
    parts, last = [title[: each.start()] for each in breaks], title[breaks[-1].end() :]
    if len(last.split()) >= LEAST_TELLING_WORDS:
        parts.append(last)
    if len(breaks) > 1:  # without its middle, such as "Episode VII"
        parts.append(f"{parts[0]}: {last}")
    if (unnumbered := _SEQUEL_NUMBER.sub("", title)) != title:
        parts.append(unnumbered)
    return parts


def _without_maker(title: str) -> str | None:
    maker = _MAKER.match(title)
    return title[maker.end() :] if maker else None


def _cues(title_words: list[str]) -> Iterator[str]:
    """Shared by names with the same words in any order, or the same two long words first."""
    if len(title_words) > 1:
        yield " ".join(sorted(title_words))
        if min(map(len, title_words[:2])) >= SHORTEST_CUE_WORD:
            yield " ".join(title_words[:2])


def _is_bare_subtitle(name: str, film: NamedFilm) -> bool:
    """Like the "Innocence" of "Ghost in the Shell 2: Innocence", which names other films too."""
    return " " not in name and film.title.endswith(f": {name}")


def _stands_for(part: str, title: str) -> bool:
    """A short name with a subtitle is often another film: "Inception: The Cobol Job"."""
    if _EMPTY_SUBTITLE.fullmatch(title.removeprefix(part).strip(": -")):
        return True
    return len(words(part)) >= LEAST_TELLING_WORDS and _part_numbers(part) == _part_numbers(title)


def _is_slip(title: str, name: str) -> bool:
    """A letter is off, and it makes neither a plural nor another part of a series."""
    shorter, longer = sorted((_loose_key(title), _loose_key(name)), key=len)
    # The parts of a series differ in their last word, as "Him" and "Her" do.
    is_roomy = len(shorter) >= SHORTEST_WITH_TWO_SLIPS and words(title)[-1:] == words(name)[-1:]
    return (
        len(shorter) >= SHORTEST_WITH_A_SLIP
        and 0 < OSA.distance(shorter, longer) <= (2 if is_roomy else 1)
        and longer != f"{shorter}s"
        and _part_numbers(title) == _part_numbers(name)
    )


def _part_numbers(title: str) -> list[str]:
    """What tells the films of a series apart."""
    return _PART_NUMBER.findall(" ".join(each for each in _loose_words(title) if each != "a"))
