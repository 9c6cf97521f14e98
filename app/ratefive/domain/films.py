"""A film, as every layer of the application passes it around."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Literal, NamedTuple, Protocol, Self
from urllib.parse import quote

from ratefive.domain.title_keys import name_key

IdKind = Literal["imdb_id", "movielens_id", "tmdb_id"]
ID_KINDS: tuple[IdKind, ...] = ("imdb_id", "movielens_id", "tmdb_id")  # the most trusted first

POSTER_ORIGINS = ("https://upload.wikimedia.org", "https://thumb.wikimedia.org")
MOST_YEARS_APART = 1  # a festival and the cinemas often fall in different years
YEARS_OF_BEING_NEW = 2  # after its own year: about as long as a film takes to reach most homes


class Source(StrEnum):
    """Where facts come from. Where sources disagree, the earlier one is believed."""

    DATA_SET = "data set"
    TMDB = "tmdb"  # through Kaggle's files. It alone gives the plot, and the cast in billing order
    WIKIPEDIA = "wikipedia"
    LABELS = "labels"  # model-labelled. Wikidata has extended cuts, and every language spoken
    WIKIDATA = "wikidata"
    STARTER = "starter"
    LIBRARY = "library"  # the household's media server


class Credit(NamedTuple):
    """What must be said wherever a summary is shown."""

    text: str
    url: str | None = None
    licence: str | None = None
    licence_url: str | None = None


class OutsideId(NamedTuple):
    kind: IdKind | Literal["own_id"]  # an item's id in someone's own table
    value: str


class HasFilmIds(Protocol):
    @property
    def imdb_id(self) -> str | None: ...
    @property
    def tmdb_id(self) -> int | None: ...


class HasOutsideIds(HasFilmIds, Protocol):
    @property
    def movielens_id(self) -> int | None: ...


def imdb_id_of(number: int) -> str:
    return f"tt{number:07}"


def outside_ids(film: HasOutsideIds) -> list[OutsideId]:
    return [OutsideId(k, str(value)) for k in ID_KINDS if (value := getattr(film, k)) is not None]


def ids_conflict(one: HasFilmIds, other: HasFilmIds) -> bool:
    """Whether their ids show them to be two films. MovieLens lists some films twice."""
    if one.imdb_id and other.imdb_id:
        return one.imdb_id != other.imdb_id
    return bool(one.tmdb_id and other.tmdb_id and one.tmdb_id != other.tmdb_id)


@dataclass(frozen=True)
class Facts:
    """What one source says about a film, or what all say together. Empty means unknown."""

    summary: str | None = None
    runtime: int | None = None  # minutes
    directors: tuple[str, ...] = ()
    writers: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()  # named in English
    countries: tuple[str, ...] = ()
    studios: tuple[str, ...] = ()
    other_titles: tuple[str, ...] = ()
    oscars: int | None = None
    budget: int | None = None  # US dollars
    revenue: int | None = None  # US dollars
    keywords: tuple[str, ...] = ()
    wikidata_id: str | None = None  # "Q83495"
    article: str | None = None  # its title in the English Wikipedia
    poster: str | None = None  # an address at one of POSTER_ORIGINS
    language: str | None = None  # the main one
    leads: tuple[str, ...] = ()  # in billing order
    min_age: int | None = None  # the youngest that it suits
    series: str | None = None
    series_place: int | None = None
    premise: str | None = None  # model-labelled
    moods: Mapping[str, int] = field(default_factory=dict, hash=False)  # in degrees from 1 to 3
    motif: str | None = None  # for its cover
    seen: int | None = None  # by how many of today's viewers: a grade from 1 to 9
    regard: int | None = None  # how well they think of it: likewise
    fans_love: tuple[int, ...] = ()  # film ids

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        """JSON has lists where the fields are tuples."""
        tuples = {name: tuple(each) for name, each in values.items() if isinstance(each, list)}
        return cls(**{**values, **tuples})

    @property
    def strongest_moods(self) -> list[str]:
        """All of its moods, the strongest first."""
        return sorted(self.moods, key=lambda mood: -self.moods[mood])

    def known(self) -> dict[str, Any]:
        known = {name: value for name, value in vars(self).items() if value}
        return known if self.min_age is None else known | {"min_age": self.min_age}  # 0 is an age

    def updated(self, newer: "Facts") -> Self:
        """What `newer` doesn't know stays."""
        return replace(self, **newer.known())


@dataclass(frozen=True)
class Film:
    id: int
    title: str  # as people say it: "The Matrix"
    year: int | None
    genres: tuple[str, ...]
    other_titles: tuple[str, ...] = ()
    movielens_id: int | None = None
    imdb_id: str | None = None  # "tt0133093"
    tmdb_id: int | None = None
    facts: Facts = field(default_factory=Facts)
    summary_source: Source | None = None
    unrated: bool = False  # by the data set's people: visitors' ratings are private
    is_hidden: bool = False  # a private film in the records of someone who may no longer see it

    @property
    def is_new(self) -> bool:
        return self.unrated and (self.year or 0) >= datetime.now(UTC).year - YEARS_OF_BEING_NEW

    @property
    def summary_credit(self) -> Credit | None:
        if self.summary_source is Source.TMDB:
            page = f"movie/{self.tmdb_id}" if self.tmdb_id else ""
            return Credit("From TMDB", f"https://www.themoviedb.org/{page}")
        if self.summary_source is Source.WIKIPEDIA and self.facts.article:
            return Credit(
                "Shortened from Wikipedia",
                f"https://en.wikipedia.org/wiki/{quote(self.facts.article.replace(' ', '_'))}",
                "CC BY-SA 4.0",
                "https://creativecommons.org/licenses/by-sa/4.0/",
            )
        if self.summary_source is Source.LABELS:
            return Credit("Model-labelled description")
        if self.summary_source is Source.LIBRARY:
            return Credit("From your media server")
        return None

    def described_by(self, stated: Mapping[Source, Mapping[str, Any]]) -> Self:
        """With what each source knows, in the form of `Facts.known`."""
        said = [stated[source] for source in Source if source in stated]
        labelled = stated.get(Source.LABELS, {})
        merged = {name: value for each in reversed(said) for name, value in each.items()}
        if ages := [each["min_age"] for each in said if "min_age" in each]:
            merged["min_age"] = max(ages)
        if labelled:
            others = [each for each in reversed(said) if each is not labelled]
            rest = {name: value for each in others for name, value in each.items()}
            for name in ("countries", "keywords"):
                merged[name] = _joined(labelled.get(name, ()), rest.get(name, ()))
        if leads := merged.get("leads"):
            merged["cast"] = _joined(leads, merged.get("cast", ()))
        if len(said) > 1:
            merged |= _in_one_spelling(merged)
        if language := merged.get("language"):
            merged["languages"] = _joined([language], merged.get("languages", ()))
        source = next((each for each in Source if "summary" in stated.get(each, ())), None)
        if source is None and "premise" in merged:
            source, merged["summary"] = Source.LABELS, merged["premise"]
        titles = (title for each in said for title in each.get("other_titles", ()))
        facts = Facts.from_json(merged)
        return replace(self.also_called(titles), facts=facts, summary_source=source)

    def hidden(self) -> Self:
        """Only what names it."""
        named = replace(self, genres=(), other_titles=(), is_hidden=True)
        return replace(named, facts=Facts(), summary_source=None)

    def also_called(self, titles: Iterable[str]) -> Self:
        by_case = {title.casefold(): title for title in (*self.other_titles, *titles)}
        by_case.pop(self.title.casefold(), None)
        return replace(self, other_titles=tuple(by_case.values()))


def _in_one_spelling(facts: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """The credits. Sources differ, as on "Bong Joon Ho" and "Bong Joon-ho", and the first stays."""
    first: dict[str, str] = {}

    def spelt(name: str) -> str:
        return first.setdefault(name_key(name, keep_article=True), name)

    parts = ("directors", "leads", "writers", "cast")
    return {part: tuple(dict.fromkeys(map(spelt, facts.get(part, ())))) for part in parts}


def _joined(first: Iterable[str], second: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*first, *second)))
