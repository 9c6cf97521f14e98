"""Steering as forms and addresses carry it, and as pages put it into words.

A field in a form or an address has the name that it has in `Steering`, and in the API.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from werkzeug.datastructures import MultiDict

from ratefive.services.recommending.steering import UNSTEERED, Filter, Steering
from ratefive.web import forms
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


def query(steering: Steering) -> dict[str, Any]:
    """The arguments for `url_for` from which `read` gives this steering back."""
    changed = steering.model_dump(exclude_defaults=True)
    return {
        name: f"{value:g}" if isinstance(value, bool | float) else value
        for name, value in changed.items()
    } | {"passed_over": forms.joined(steering.passed_over)}


def in_use(steering: Steering) -> Iterator[Control]:
    def control(label: str, filter_: Filter | None, *names: str) -> Control:
        cleared = {name: getattr(UNSTEERED, name) for name in (*names, "passed_over")}
        return Control(label, steering.changed(**cleared), filter_)

    if steering.from_watchlist:
        yield control(worded("From my {watchlist}"), Filter.WATCHLIST, "from_watchlist")
    if steering.moods:
        yield control(in_a_sentence(steering.moods).capitalize(), Filter.MOODS, "moods")
    if steering.without_moods:
        label = f"Not {in_a_sentence(steering.without_moods, 'or')}"
        yield control(label, Filter.WITHOUT_MOODS, "without_moods")
    if steering.genres:
        yield control(in_a_sentence(steering.genres, "or"), Filter.GENRES, "genres")
    if steering.without_genres:
        label = f"No {in_a_sentence(steering.without_genres, 'or')}"
        yield control(label, Filter.WITHOUT_GENRES, "without_genres")
    if label := _years(steering.year_from, steering.year_to):
        yield control(label, Filter.YEARS, "year_from", "year_to")
    if steering.max_runtime:
        yield control(f"Up to {duration(steering.max_runtime)}", Filter.RUNTIME, "max_runtime")
    if steering.language:
        yield control(f"In {steering.language}", Filter.LANGUAGE, "language")
    if steering.suits_age is not None:
        yield control(f"Suits age {steering.suits_age}", Filter.AGE, "suits_age")
    if not steering.new_to_me:
        yield control(worded("With those I’ve probably {seen}"), None, "new_to_me")
    if steering.gems:
        end = "Hidden gems" if steering.gems > 0 else "Crowd-pleasers"
        yield control(end if abs(steering.gems) == 1 else f"More {end.lower()}", None, "gems")


def _years(first: int | None, last: int | None) -> str:
    if first is None:
        return "" if last is None else f"{last} or earlier"
    if last is None:
        return f"{first} or later"
    return str(first) if first == last else f"{first} to {last}"
