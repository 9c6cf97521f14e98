"""Steering as forms and addresses carry it, and as pages put it into words.

A field in a form or an address has the name that it has in `Steering`, and in the API.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from werkzeug.datastructures import MultiDict

from ratefive.services.connections import library
from ratefive.services.recommending.steering import UNSTEERED, Filter, Steering
from ratefive.web import forms
from ratefive.web.context import site
from ratefive.web.templating.filters import duration, in_a_sentence
from ratefive.web.templating.nouns import worded


@dataclass(frozen=True)
class Control:
    """One that is in use."""

    label: str
    without: Steering  # with this one cleared, and the list begun afresh
    filter: Filter | None = None  # none for one that holds nothing back


def read(fields: MultiDict[str, str]) -> Steering:
    """From `request.args` or `request.form`. A field that was left empty is not in use."""
    given: dict[str, Any] = {}
    for name, field in Steering.model_fields.items():
        values = list(dict.fromkeys(filter(None, map(str.strip, fields.getlist(name)))))
        if values:
            given[name] = values if field.default == [] else values[0]
    given["passed_over"] = forms.film_ids(fields.get("passed_over", "").strip())
    return Steering(**given)


def for_visitor(steering: Steering) -> Steering:
    """A shared or an old link may choose by a library that they lack. The page then says so."""
    if steering.in_library is None or library.has_library(site()):
        return steering
    return steering.changed(in_library=None)


def library_choice(fields: MultiDict[str, str]) -> bool | None:
    """For a page whose only steering is `in_library`."""
    return for_visitor(read(MultiDict({"in_library": fields.get("in_library", "")}))).in_library


def library_argument(in_library: bool | None) -> int | None:
    """For `url_for`."""
    return None if in_library is None else int(in_library)


def query(steering: Steering) -> dict[str, Any]:
    """The arguments for `url_for` from which `read` gives this steering back."""
    changed = steering.model_dump(exclude_defaults=True)
    return {
        name: f"{value:g}" if isinstance(value, bool | float) else value
        for name, value in changed.items()
    } | {"passed_over": forms.joined(steering.passed_over)}


def in_use(steering: Steering) -> Iterator[Control]:
    for filter_, names, label in _CONTROLS:
        cleared = {name: getattr(UNSTEERED, name) for name in names}
        if any(getattr(steering, name) != unset for name, unset in cleared.items()):
            words = label(*(getattr(steering, name) for name in names))
            yield Control(words, steering.changed(**cleared, passed_over=[]), filter_)


def _dial(gems: float) -> str:
    end = "Hidden gems" if gems > 0 else "Crowd-pleasers"
    return end if abs(gems) == 1 else f"More {end.lower()}"


def _any_of(names: list[str]) -> str:
    return in_a_sentence(names, "or")


def _years(first: int | None, last: int | None) -> str:
    if first is None:
        return f"{last} or earlier"
    if last is None:
        return f"{first} or later"
    return str(first) if first == last else f"{first} to {last}"


# Each control's filter, its fields, and its label from their values.
_CONTROLS: tuple[tuple[Filter | None, list[str], Callable[..., str]], ...] = (
    (Filter.WATCHLIST, ["from_watchlist"], lambda _: worded("From my {watchlist}")),
    (Filter.LIBRARY, ["in_library"], lambda is_in: f"{'In' if is_in else 'Not in'} our library"),
    (Filter.MOODS, ["moods"], lambda moods: in_a_sentence(moods).capitalize()),
    (Filter.WITHOUT_MOODS, ["without_moods"], lambda moods: f"Not {_any_of(moods)}"),
    (Filter.GENRES, ["genres"], _any_of),
    (Filter.WITHOUT_GENRES, ["without_genres"], lambda genres: f"No {_any_of(genres)}"),
    (Filter.YEARS, ["year_from", "year_to"], _years),
    (Filter.RUNTIME, ["max_runtime"], lambda minutes: f"Up to {duration(minutes)}"),
    (Filter.LANGUAGE, ["language"], lambda language: f"In {language}"),
    (Filter.AGE, ["suits_age"], lambda age: f"Suits age {age}"),
    (None, ["new_to_me"], lambda _: worded("Even if probably {seen}")),
    (None, ["gems"], _dial),
)
