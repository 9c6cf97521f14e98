"""Decides what only a whole file can tell: its scale, its dates, and which repeat counts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from ratefive.domain.dedupe import film_keys, with_ids_of
from ratefive.domain.entries import Kind
from ratefive.domain.personal import Hints, PersonalFile, PersonalRow, Question, UnreadableRow
from ratefive.formats.personal.dates import Dates
from ratefive.formats.personal.drafts import Draft
from ratefive.formats.personal.fields import ParsedRow, parse_draft
from ratefive.formats.personal.kinds import KIND_QUESTION
from ratefive.formats.personal.scales import find_scale
from ratefive.formats.personal.sources import DraftList

_DATES_QUESTION = Question(
    "dates",
    "A title is listed twice, and the later date counts. Which day is 01/02/2024 in this file?",
    {"day-first": "1 February", "month-first": "2 January"},
)


class _Said(NamedTuple):
    row: PersonalRow  # without its date
    dates: Dates
    is_current: bool


def settle(lists: Sequence[DraftList], hints: Hints) -> PersonalFile:
    outcomes = [each for draft_list in lists for each in _rows_of(draft_list, hints)]
    said = [each for each in outcomes if isinstance(each, _Said)]
    unreadable = [each for each in outcomes if isinstance(each, UnreadableRow)]
    unreadable.sort(key=lambda row: row.position)
    return PersonalFile(lists[0].source.name, _dated_and_once(said, hints), unreadable)


def _rows_of(draft_list: DraftList, hints: Hints) -> Iterable[_Said | UnreadableRow]:
    parsed: list[ParsedRow] = []
    for draft in draft_list.drafts:
        listed = draft_list.source.has_listed_titles
        outcome = parse_draft(draft, has_listed_title=listed) if isinstance(draft, Draft) else draft
        if isinstance(outcome, UnreadableRow):
            yield outcome
        else:
            parsed.append(outcome)
    ratings = [each.rating for each in parsed if each.rating]
    scale = find_scale(draft_list.source, ratings, hints)
    unrated = draft_list.unrated or (Kind.SEEN if ratings else None)
    for each in parsed:
        try:
            stars = scale.stars(each.rating) if each.rating else None
        except ValueError as error:
            yield UnreadableRow(each.film.position, each.film.label, str(error))
        else:
            kind = (
                Kind.RATED if stars else each.kind or unrated or Kind(KIND_QUESTION.answer(hints))
            )
            row = replace(each.film, kind=kind, stars=stars)
            yield _Said(row, each.dates, draft_list.source.is_current)


def _dated_and_once(said: Sequence[_Said], hints: Hints) -> list[PersonalRow]:
    orders = {(bool(each.dates.day_first), bool(each.dates.month_first)) for each in said}
    shows_day_first, shows_month_first = (True, False) in orders, (False, True) in orders
    if _DATES_QUESTION.name in hints:
        return _once(said, day_first=_DATES_QUESTION.answer(hints) == "day-first")
    if shows_day_first != shows_month_first or all(len(set(each.dates)) == 1 for each in said):
        return _once(said, day_first=shows_day_first)
    either = list(zip(_once(said, day_first=True), _once(said, day_first=False), strict=True))
    if any(one.stars != other.stars for one, other in either):
        return _once(said, day_first=_DATES_QUESTION.answer(hints) == "day-first")
    # The order decides nothing, so a date in doubt is not worth a question, nor a guess.
    return [one if one.date == other.date else replace(one, date=None) for one, other in either]


def _once(said: Sequence[_Said], *, day_first: bool) -> list[PersonalRow]:
    """The row that counts for each film and kind: a zip's current rating, or else the latest."""
    best: dict[tuple[int, Kind], tuple[tuple[bool, datetime], PersonalRow]] = {}
    films = film_keys([each.row for each in said], str.casefold)
    for film, (undated, dates, is_current) in zip(films, said, strict=True):
        preferred, other = dates if day_first else dates[::-1]
        row = replace(undated, date=preferred or other)
        key, rank = (film, row.kind), (is_current, recency(row))
        if key not in best or rank >= best[key][0]:
            best[key] = rank, row
    return [
        with_ids_of(said[film].row, row)
        for (film, kind), (_, row) in best.items()
        if kind is not Kind.SEEN or (film, Kind.RATED) not in best
    ]


def recency(row: PersonalRow) -> datetime:
    """For sorting. A date in the future is a slip, and counts as none."""
    if row.date and row.date <= datetime.now(UTC):
        return row.date
    return datetime.min.replace(tzinfo=UTC)
