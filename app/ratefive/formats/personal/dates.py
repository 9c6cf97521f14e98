"""Dates as sites and spreadsheets write them. One without a time zone is taken as UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

_SPREADSHEET_DAYS = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")  # in seconds or milliseconds
_EITHER_ORDER = re.compile(r"(\d\d?)[-/ ]\d\d?[-/ ]\d\d")
_DOTTED = re.compile(r"\d\d?\.")  # nobody puts the month first and uses dots
_NO_YEAR = datetime(4, 1, 1, tzinfo=UTC)


class Dates(NamedTuple):
    """What one text means in each order. They differ only for the likes of "01/02/2024"."""

    day_first: datetime | None
    month_first: datetime | None


@lru_cache(maxsize=4096)  # dateutil is slow, and a file's dates repeat
def parse_date(text: str) -> Dates:
    if not (found := _EITHER_ORDER.match(text)):
        moment = _machine_written(text) or _parse(text, day_first=bool(_DOTTED.match(text)))
        return Dates(moment, moment)
    # dateutil swaps day and month to make a date fit, which would hide the file's order.
    by_day, by_month = _parse(text, day_first=True), _parse(text, day_first=False)
    return Dates(
        by_day if by_day and by_day.day == int(found[1]) else None,
        by_month if by_month and by_month.month == int(found[1]) else None,
    )


def _machine_written(text: str) -> datetime | None:
    if _SPREADSHEET_DAYS.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
    if found := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _parse(text: str, *, day_first: bool) -> datetime | None:
    with suppress(ValueError, ArithmeticError):
        moment = parser.parse(text, default=_NO_YEAR, dayfirst=day_first, ignoretz=True)
        if moment.year != _NO_YEAR.year and len(re.findall(r"\d+", text)) > 1:
            return moment.replace(tzinfo=UTC)
    return None
