"""The controls with which a person narrows or tilts their picks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

import numpy as np

from ratefive.domain.entries import Answer, Answers, Kind
from ratefive.domain.errors import BadInputError
from ratefive.services.site import Site
from ratefive.services.training.model import Model
from ratefive.services.training.snapshots import model_in_service
from ratefive_models.content.facets import Labels
from ratefive_models.data import Mask

YEARS = range(3000)
RUNTIMES = range(1, 10_000)
MOST_PASSED_OVER = 400  # their ids must fit in an address
FEWEST_FILMS_IN_A_MENU = 5  # keeps a language with a film or two out of the way
MOST_NAMES_IN_AN_ERROR = 25  # all of MovieLens's genres, and the commonest languages


class Filter(StrEnum):
    GENRES = "genres"
    WITHOUT_GENRES = "without_genres"
    YEARS = "years"
    RUNTIME = "runtime"
    LANGUAGE = "language"
    WATCHLIST = "watchlist"
    PASSED_OVER = "passed_over"


@dataclass(frozen=True)
class Steering:
    genres: tuple[str, ...] = ()  # any of these
    without_genres: tuple[str, ...] = ()
    year_from: int | None = None
    year_to: int | None = None
    max_runtime: int | None = None  # minutes
    language: str | None = None
    gems: float = 0.0  # from -1 for crowd-pleasers to 1 for hidden gems
    from_watchlist: bool = False
    passed_over: tuple[int, ...] = ()  # ids of the films shown before "five more"

    def __post_init__(self) -> None:
        if any(year is not None and year not in YEARS for year in (self.year_from, self.year_to)):
            raise BadInputError(f"A year must be from {YEARS[0]} to {YEARS[-1]}.")
        if self.year_to is not None and (self.year_from or 0) > self.year_to:
            raise BadInputError("The first year comes after the last; swap them.")
        if self.max_runtime is not None and self.max_runtime not in RUNTIMES:
            raise BadInputError(f"The runtime must be from 1 to {RUNTIMES[-1]} minutes.")
        if not -1 <= self.gems <= 1:
            raise BadInputError("The dial (gems) runs from -1 to 1.")
        if len(self.passed_over) > MOST_PASSED_OVER:
            raise BadInputError(f"At most {MOST_PASSED_OVER} films can be passed over.")

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        """JSON has lists where the fields are tuples."""
        tuples = {name: tuple(each) for name, each in given.items() if isinstance(each, list)}
        return cls(**{**given, **tuples})


UNSTEERED = Steering()


@dataclass(frozen=True)
class Choices:
    """What the menus offer. A filter that the data can't feed has none."""

    genres: list[str]
    languages: list[str]  # the commonest first
    years: tuple[int, int] | None
    has_runtimes: bool


@dataclass(frozen=True)
class Gaps:
    unknown: dict[Filter, int]  # films that might fit, but for which this fact is unknown
    last_year: int | None  # the catalogue's, if the years asked for begin there or later
    not_listed: int  # films on the watchlist that picks don't cover

    def __bool__(self) -> bool:
        return bool(self.unknown or self.last_year or self.not_listed)


def choices(site: Site) -> Choices:
    facets = model_in_service(site).facets
    spoken = facets.languages.counts()
    years = facets.years[~np.isnan(facets.years)]
    return Choices(
        genres=list(facets.genres.names),
        languages=sorted(
            (name for name, count in spoken.items() if count >= FEWEST_FILMS_IN_A_MENU),
            key=lambda name: -spoken[name],
        ),
        years=(int(years.min()), int(years.max())) if len(years) else None,
        has_runtimes=not np.isnan(facets.runtimes).all(),
    )


def allowed_films(model: Model, answers: Answers, steering: Steering) -> Mask:
    return _all_of(model.listed, _filters(model, answers, steering).values())


def open_to_picks(answers: Answers, steering: Steering) -> Answers:
    """A film that was put on the watchlist to see again can be tonight's film."""
    if not steering.from_watchlist:
        return answers
    wanted = Answer(Kind.WATCHLIST)
    return {film: wanted if own.says(Kind.WATCHLIST) else own for film, own in answers.items()}


def gaps_in_catalogue(site: Site, answers: Answers, steering: Steering) -> Gaps:
    """The causes of a short list that lie with the catalogue rather than with the visitor."""
    model = model_in_service(site)
    facets, filters = model.facets, _filters(model, answers, steering)
    new = model.listed & ~model.done_with(open_to_picks(answers, steering))
    unknown = {
        Filter.YEARS: np.isnan(facets.years),
        Filter.RUNTIME: np.isnan(facets.runtimes),
        Filter.LANGUAGE: ~facets.languages.any_of(set(facets.languages.names)),
    }
    # With the benefit of every doubt, so a film that lacks two of the facts is counted too.
    may_fit = _all_of(new, (own | unknown.get(name, False) for name, own in filters.items()))
    counts = {name: int((may_fit & unknown[name]).sum()) for name in unknown if name in filters}
    last_year = int(facets.years[model.listed & ~unknown[Filter.YEARS]].max(initial=0))
    watchlist = [film for film, own in answers.items() if own.says(Kind.WATCHLIST)]
    return Gaps(
        {name: count for name, count in counts.items() if count},
        last_year if 0 < last_year <= (steering.year_from or 0) else None,
        len(watchlist) - int(model.listed[model.known_rows(watchlist)].sum())
        if steering.from_watchlist
        else 0,
    )


def held_back_by(site: Site, answers: Answers, steering: Steering) -> dict[Filter, int]:
    """Why few films are left: each filter in use, with how many more there would be without it.

    Empty when no filter is in use, and the person has simply seen or dismissed the rest.
    """
    model = model_in_service(site)
    filters = _filters(model, answers, steering)
    new = model.listed & ~model.done_with(open_to_picks(answers, steering))
    gains = {
        name: int(_all_of(new & ~own, (m for n, m in filters.items() if n != name)).sum())
        for name, own in filters.items()
    }
    return dict(sorted(gains.items(), key=lambda gain: -gain[1]))


def _filters(model: Model, answers: Answers, steering: Steering) -> dict[Filter, Mask]:
    facets, passing = model.facets, {}
    if steering.genres:
        passing[Filter.GENRES] = _labelled(facets.genres, steering.genres, "genre")
    if steering.without_genres:
        passing[Filter.WITHOUT_GENRES] = ~_labelled(facets.genres, steering.without_genres, "genre")
    if (steering.year_from, steering.year_to) != (None, None):
        last = YEARS[-1] if steering.year_to is None else steering.year_to
        passing[Filter.YEARS] = (facets.years >= (steering.year_from or 0)) & (facets.years <= last)
    if steering.max_runtime:
        passing[Filter.RUNTIME] = facets.runtimes <= steering.max_runtime
    if steering.language:
        passing[Filter.LANGUAGE] = _labelled(facets.languages, [steering.language], "language")
    if steering.from_watchlist:
        passing[Filter.WATCHLIST] = model.among(
            film for film, own in answers.items() if own.says(Kind.WATCHLIST)
        )
    if steering.passed_over:
        passing[Filter.PASSED_OVER] = ~model.among(steering.passed_over)
    return passing


def _labelled(labels: Labels, wanted: Iterable[str], what: str) -> Mask:
    known = {name.casefold(): name for name in labels.names}
    if unknown := [name for name in wanted if name.casefold() not in known]:
        counts = labels.counts()
        commonest = sorted(counts, key=lambda name: -counts[name])[:MOST_NAMES_IN_AN_ERROR]
        advice = f" Try one of: {', '.join(sorted(commonest))}." if commonest else ""
        raise BadInputError(f"The catalogue has no {what} called {unknown[0][:40]!r}.{advice}")
    return labels.any_of({known[name.casefold()] for name in wanted})


def _all_of(start: Mask, masks: Iterable[Mask]) -> Mask:
    passing: Mask = np.logical_and.reduce([start, *masks])
    return passing
