"""Steering as forms and addresses carry it, and as pages put it into words.

A field in a form or an address has the name that it has in `Steering`, and in the API.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from werkzeug.datastructures import MultiDict

from ratefive.domain.errors import BadInputError
from ratefive.services.recommending.steering import Filter, Steering
from ratefive.web import forms
from ratefive.web.templating.filters import duration, in_a_sentence
from ratefive.web.templating.nouns import worded


@dataclass(frozen=True)
class Control:
    """One that is in use."""

    label: str
    without: Steering  # with this one cleared, and the list begun afresh
    filter: Filter | None = None  # the dial tilts, and holds nothing back


def read(fields: MultiDict[str, str]) -> Steering:
    """From `request.args` or `request.form`. A field that was left empty is not in use."""

    def text(name: str) -> str:
        return fields.get(name, "").strip()

    def number(name: str, in_words: str) -> int | None:
        return forms.whole_number(text(name), in_words) if text(name) else None

    def several(name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, fields.getlist(name))))

    return Steering(
        genres=several("genres"),
        without_genres=several("without_genres"),
        year_from=number("year_from", "first year"),
        year_to=number("year_to", "last year"),
        max_runtime=number("max_runtime", "longest runtime, in minutes,"),
        language=text("language") or None,
        gems=_dial(text("gems")),
        from_watchlist=_switch(text("from_watchlist")),
        passed_over=tuple(forms.film_ids(text("passed_over"))),
    )


def query(steering: Steering) -> dict[str, Any]:
    """The arguments for `url_for` from which `read` gives this steering back."""
    return asdict(steering) | {
        "gems": f"{steering.gems:g}" if steering.gems else None,
        "from_watchlist": "1" if steering.from_watchlist else None,
        "passed_over": forms.joined(steering.passed_over),
    }


def in_use(steering: Steering) -> Iterator[Control]:
    def control(label: str, filter_: Filter | None, **cleared: Any) -> Control:
        return Control(label, replace(steering, passed_over=(), **cleared), filter_)

    if steering.from_watchlist:
        yield control(worded("From my {watchlist}"), Filter.WATCHLIST, from_watchlist=False)
    if steering.genres:
        yield control(in_a_sentence(steering.genres, "or"), Filter.GENRES, genres=())
    if steering.without_genres:
        label = f"No {in_a_sentence(steering.without_genres, 'or')}"
        yield control(label, Filter.WITHOUT_GENRES, without_genres=())
    if label := _years(steering.year_from, steering.year_to):
        yield control(label, Filter.YEARS, year_from=None, year_to=None)
    if steering.max_runtime:
        yield control(f"Up to {duration(steering.max_runtime)}", Filter.RUNTIME, max_runtime=None)
    if steering.language:
        yield control(f"In {steering.language}", Filter.LANGUAGE, language=None)
    if steering.gems:
        end = "Hidden gems" if steering.gems > 0 else "Crowd-pleasers"
        yield control(end if abs(steering.gems) == 1 else f"More {end.lower()}", None, gems=0.0)


def _dial(text: str) -> float:
    try:
        return float(text or 0)
    except ValueError:
        raise BadInputError("The dial (gems) must be a number from -1 to 1.") from None


def _switch(text: str) -> bool:
    if text not in ("", "0", "1"):
        raise BadInputError("To pick from your watchlist, from_watchlist must be 1; otherwise 0.")
    return text == "1"


def _years(first: int | None, last: int | None) -> str:
    if first is None:
        return "" if last is None else f"{last} or earlier"
    if last is None:
        return f"{first} or later"
    return str(first) if first == last else f"{first} to {last}"
