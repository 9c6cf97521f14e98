"""The controls with which a person narrows or tilts their picks.

A field of `Steering` is a field of the API, of the picks page's address and of a movie night.
A new filter needs that field, and its mask in `_filters_by_facts`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial, reduce
from typing import Annotated, Any, Self

import numpy as np
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    WrapValidator,
    model_validator,
)

from ratefive.domain.entries import Answer, Answers, Kind
from ratefive.domain.errors import BadInputError
from ratefive.services.connections import library
from ratefive.services.site import Site
from ratefive.services.training.model import Model
from ratefive.services.training.snapshots import model_in_service
from ratefive_models.content.facets import Facets, Labels
from ratefive_models.content.moods import Moods
from ratefive_models.data import Mask, telling
from ratefive_models.ranking.steering import Tilt

LAST_YEAR = 2999
OLDEST_AGE = 120
MOST_PASSED_OVER = 400  # their ids must fit in an address
FEWEST_FILMS_IN_A_MENU = 5  # keeps a language with a film or two out of the way
MOST_NAMES_IN_AN_ERROR = 25  # all of MovieLens's genres, and the commonest languages


class Filter(StrEnum):
    GENRES = "genres"
    WITHOUT_GENRES = "without_genres"
    MOODS = "moods"
    WITHOUT_MOODS = "without_moods"
    AGE = "age"
    YEARS = "years"
    RUNTIME = "runtime"
    LANGUAGE = "language"
    LIBRARY = "library"
    WATCHLIST = "watchlist"
    PASSED_OVER = "passed_over"


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("true and false are not numbers")
    return value


NotBoolean = BeforeValidator(_not_boolean)


def _must_be(what: str, rule: str) -> WrapValidator:
    """Refuses a wrong value in words that suit a page as well as the API."""

    def check(value: Any, validate: Callable[[Any], Any], field: ValidationInfo) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise BadInputError(f"The {what} must be {rule} ({field.field_name}).") from None

    return WrapValidator(check)


Id = Annotated[int, Field(ge=0, le=2**53), NotBoolean]
Names = Annotated[list[str], Field(max_length=100), _must_be("names", "a list of at most 100")]
Year = Annotated[int, Field(ge=0, le=LAST_YEAR), NotBoolean]
YEAR_RULE = f"a whole number from 0 to {LAST_YEAR}"
Minutes = Annotated[int, Field(ge=1, le=9999), NotBoolean]
Age = Annotated[int, Field(ge=0, le=OLDEST_AGE), NotBoolean]
AGE_RULE = f"a whole number from 0 to {OLDEST_AGE}"
InLibrary = Annotated[bool | None, _must_be("library switch", "true or false, or 1 or 0")]
Dial = Annotated[float, Field(ge=-1, le=1), _must_be("dial", "a number from -1 to 1"), NotBoolean]


class GroupSteering(BaseModel):
    """A film passes a filter only if it is known to."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    genres: Names = Field(default=[], description="Any of these.")
    without_genres: Names = Field(default=[], description="None of these.")
    moods: Names = Field(default=[], description="All of these, clearly.")
    without_moods: Names = Field(default=[], description="Not even a touch of these.")
    suits_age: Annotated[Age | None, _must_be("age", AGE_RULE)] = Field(
        default=None, description="Only films known to suit someone of this age."
    )
    year_from: Annotated[Year | None, _must_be("first year", YEAR_RULE)] = None
    year_to: Annotated[Year | None, _must_be("last year", YEAR_RULE)] = None
    max_runtime: Annotated[
        Minutes | None, _must_be("longest runtime", "from 1 to 9999 minutes")
    ] = Field(default=None, description="In minutes.")
    language: str | None = Field(default=None, description="Its name in English.")
    in_library: InLibrary = Field(
        default=None, description="True for only the films in your library, false for the rest."
    )
    gems: Dial = Field(default=0, description="From crowd-pleasers to hidden gems.")
    new_to_me: Annotated[bool, _must_be("switch for new films", "true or false, or 1 or 0")] = (
        Field(default=True, description="False leaves in films that were probably seen already.")
    )

    @model_validator(mode="after")
    def years_are_in_order(self) -> Self:
        if self.year_to is not None and (self.year_from or 0) > self.year_to:
            raise BadInputError("The first year comes after the last; swap them.")
        return self


class Steering(GroupSteering):
    """With the controls that only one person can use."""

    from_watchlist: Annotated[bool, _must_be("watchlist switch", "true or false, or 1 or 0")] = (
        Field(default=False, description="Pick only from the watchlist.")
    )
    passed_over: Annotated[
        list[Id],
        Field(max_length=MOST_PASSED_OVER, fail_fast=True),
        _must_be("films passed over", f"a list of at most {MOST_PASSED_OVER} ids"),
    ] = Field(default=[], description="For five more: the ids of earlier picks.")

    def changed(self, **values: Any) -> Self:
        return self.model_copy(update=values)


UNSTEERED = Steering()


@dataclass(frozen=True)
class Choices:
    """What the menus offer. A filter that the data can't feed has none."""

    genres: tuple[str, ...]
    moods: tuple[str, ...]
    languages: tuple[str, ...]  # the commonest first
    years: tuple[int, int] | None
    has_runtimes: bool
    has_ages: bool
    has_library: bool


@dataclass(frozen=True)
class Gaps:
    unknown: dict[Filter, int]  # films that might fit, but for which this fact is unknown
    last_year: int | None  # the catalogue's, if the years asked for begin there or later
    not_listed: int  # films on the watchlist that picks don't cover

    def __bool__(self) -> bool:
        return bool(self.unknown or self.last_year or self.not_listed)


def choices(site: Site) -> Choices:
    facets, view = model_in_service(site).facets, library.view(site)
    build = partial(_choices, facets, has_library=view.library is not None)
    return view.memo.derived_from("choices", facets, build)


def _choices(facets: Facets, *, has_library: bool) -> Choices:
    spoken = facets.languages.counts()
    common = (name for name, count in spoken.items() if count >= FEWEST_FILMS_IN_A_MENU)
    years = facets.years[~np.isnan(facets.years)]
    return Choices(
        genres=telling(facets.genres.names),
        moods=tuple(name for name, count in facets.moods.counts().items() if count),
        languages=tuple(sorted(common, key=lambda name: -spoken[name])),
        years=(int(years.min()), int(years.max())) if len(years) else None,
        has_runtimes=not np.isnan(facets.runtimes).all(),
        has_ages=not np.isnan(facets.min_ages).all(),
        has_library=has_library,
    )


def allowed_films(model: Model, answers: Answers, steering: Steering) -> Mask:
    return _all_of(model.listed, _filters(model, answers, steering).values())


def without_unknown_names(facets: Facets, steering: Steering) -> Steering:
    """For stored steering: a genre may have gone with a data set, or with someone's library."""

    def known(labels: Labels | Moods, names: Iterable[str]) -> list[str]:
        having = {name.casefold() for name in labels.names}
        return [name for name in names if name.casefold() in having]

    return steering.changed(
        genres=known(facets.genres, steering.genres),
        without_genres=known(facets.genres, steering.without_genres),
        moods=known(facets.moods, steering.moods),
        without_moods=known(facets.moods, steering.without_moods),
        language=steering.language if known(facets.languages, [steering.language or ""]) else None,
    )


def wanted_moods(model: Model, steering: Steering) -> set[str]:
    return as_named(model.facets.moods, steering.moods, "mood")


def tilt(model: Model, steering: Steering) -> Tilt:
    return Tilt(steering.gems, steering.new_to_me, wanted_moods(model, steering))


def open_to_picks(answers: Answers, steering: Steering) -> Answers:
    """A film that was put on the watchlist to see again can be tonight's film."""
    if not steering.from_watchlist:
        return answers
    return {**answers, **dict.fromkeys(watchlist(answers), Answer(Kind.WATCHLIST))}


def watchlist(answers: Answers) -> list[int]:
    kind = Kind.WATCHLIST
    return [film for film, own in answers.items() if own.kind is kind or kind in own.also]


def gaps_in_catalogue(site: Site, answers: Answers, steering: Steering) -> Gaps:
    """The causes of a short list that lie with the catalogue rather than with the visitor."""
    model = model_in_service(site)
    facets, filters = model.facets, _filters(model, answers, steering)
    new = model.listed & ~model.done_with(open_to_picks(answers, steering))
    unknown = {
        Filter.MOODS: (moodless := ~facets.moods.known()),
        Filter.WITHOUT_MOODS: moodless,
        Filter.AGE: np.isnan(facets.min_ages),
        Filter.YEARS: np.isnan(facets.years),
        Filter.RUNTIME: np.isnan(facets.runtimes),
        Filter.LANGUAGE: ~facets.languages.any_of(set(facets.languages.names)),
    }
    # With the benefit of every doubt, so a film that lacks two of the facts is counted too.
    may_fit = _all_of(new, (own | unknown.get(name, False) for name, own in filters.items()))
    counts = {name: int((may_fit & unknown[name]).sum()) for name in unknown if name in filters}
    if Filter.WITHOUT_MOODS in counts:  # both filters lack the same fact
        counts[Filter.MOODS] = counts.pop(Filter.WITHOUT_MOODS)
    last_year = int(facets.years[model.listed & ~unknown[Filter.YEARS]].max(initial=0))
    wanted = watchlist(answers) if steering.from_watchlist else []
    return Gaps(
        {name: count for name, count in counts.items() if count},
        last_year if 0 < last_year <= (steering.year_from or 0) else None,
        len(wanted) - int(model.listed[model.known_rows(wanted)].sum()),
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
    passing = _filters_by_facts(model.facets, steering)
    if steering.in_library is not None:
        passing[Filter.LIBRARY] = model.by_library(steering.in_library)
    if steering.from_watchlist:
        passing[Filter.WATCHLIST] = model.among(watchlist(answers))
    if steering.passed_over:
        passing[Filter.PASSED_OVER] = ~model.among(steering.passed_over)
    return passing


def _filters_by_facts(facets: Facets, steering: GroupSteering) -> dict[Filter, Mask]:
    passing = {}
    if steering.genres:
        passing[Filter.GENRES] = _labelled(facets.genres, steering.genres, "genre")
    if steering.without_genres:
        passing[Filter.WITHOUT_GENRES] = ~_labelled(facets.genres, steering.without_genres, "genre")
    if steering.moods:
        passing[Filter.MOODS] = facets.moods.all_of(as_named(facets.moods, steering.moods, "mood"))
    if steering.without_moods:
        unwanted = as_named(facets.moods, steering.without_moods, "mood")
        passing[Filter.WITHOUT_MOODS] = facets.moods.none_of(unwanted)
    if steering.suits_age is not None:
        passing[Filter.AGE] = facets.suiting(steering.suits_age)
    if (steering.year_from, steering.year_to) != (None, None):
        last = LAST_YEAR if steering.year_to is None else steering.year_to
        passing[Filter.YEARS] = (facets.years >= (steering.year_from or 0)) & (facets.years <= last)
    if steering.max_runtime:
        passing[Filter.RUNTIME] = facets.runtimes <= steering.max_runtime
    if steering.language:
        passing[Filter.LANGUAGE] = _labelled(facets.languages, [steering.language], "language")
    return passing


def _labelled(labels: Labels, wanted: Iterable[str], what: str) -> Mask:
    return labels.any_of(as_named(labels, wanted, what))


def as_named(labels: Labels | Moods, wanted: Iterable[str], what: str) -> set[str]:
    """The catalogue's spelling of each name. One that it lacks is refused."""
    known = {name.casefold(): name for name in labels.names}
    if unknown := [name for name in wanted if name.casefold() not in known]:
        counts = labels.counts()
        commonest = sorted(telling(labels.names), key=lambda name: -counts[name])
        examples = ", ".join(sorted(commonest[:MOST_NAMES_IN_AN_ERROR]))
        advice = f" Try one of: {examples}." if examples else ""
        raise BadInputError(f"The catalogue has no {what} called {unknown[0][:40]!r}.{advice}")
    return {known[name.casefold()] for name in wanted}


def _all_of(start: Mask, masks: Iterable[Mask]) -> Mask:
    return reduce(np.logical_and, masks, start.copy())
