"""Dates as sites and spreadsheets write them. One without a time zone is taken as UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?\s*([ap]m)?")
_SPREADSHEET_DAYS = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")  # in seconds or milliseconds
_FIRST_SHORT_YEAR = 69  # "69" is 1969 and "68" is 2068, as POSIX has it


class Dates(NamedTuple):
    """What one text means in each order. They differ only for the likes of "01/02/2024"."""

    day_first: datetime | None
    month_first: datetime | None


def parse_date(text: str) -> Dates:
    if moment := _machine_written(text):
        return Dates(moment, moment)
    text = text.lower()
    time = _time_of_day(text)
    text = _TIME.sub(" ", text)
    numbers = re.findall(r"\d+", text)
    months = [word[:3] for word in re.findall(r"[a-z]+", text) if word[:3] in _MONTHS]
    if months and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        moment = _moment(year, str(_MONTHS.index(months[0]) + 1), day, time)
        return Dates(moment, moment)
    if months or len(numbers) != 3:
        return Dates(None, None)
    first, second, third = numbers
    if len(first) == 4 or "." in text:  # nobody puts the month first and uses dots
        year, day = (first, third) if len(first) == 4 else (third, first)
        moment = _moment(year, second, day, time)
        return Dates(moment, moment)
    return Dates(_moment(third, second, first, time), _moment(third, first, second, time))


def _machine_written(text: str) -> datetime | None:
    if _SPREADSHEET_DAYS.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
    if found := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _time_of_day(text: str) -> timedelta:
    if not (found := _TIME.search(text)):
        return timedelta()
    hours = int(found[1]) % 12 + 12 * (found[4] == "pm") if found[4] else int(found[1])
    return timedelta(hours=hours, minutes=int(found[2]), seconds=int(found[3] or 0))


def _moment(year: str, month: str, day: str, time: timedelta) -> datetime | None:
    with suppress(ValueError, OverflowError):
        century = 0 if len(year) > 2 else 1900 if int(year) >= _FIRST_SHORT_YEAR else 2000
        return datetime(century + int(year), int(month), int(day), tzinfo=UTC) + time
    return None
