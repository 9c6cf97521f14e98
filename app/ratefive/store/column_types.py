"""Values as every database can hold them, so that a site behaves alike on each."""

import json
import re
from datetime import UTC, datetime

import sqlalchemy
from sqlalchemy import DateTime, Dialect, TypeDecorator

REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
# PostgreSQL refuses NUL, and half of a surrogate pair has no UTF-8.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NUL_IN_JSON = re.compile(r"(\\\\)|\\u0000")  # an escaped backslash starts no escape


class Text(TypeDecorator[str]):
    impl = sqlalchemy.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNSTORABLE.sub(REPLACEMENT, value)


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite forgets time zones, so every database is given plain UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


_ENCODER = json.JSONEncoder(ensure_ascii=False)


def to_json(value: object) -> str:
    """One unstorable character in one film's facts would fail every query that looks inside."""
    written = _UNSTORABLE.sub(REPLACEMENT, _ENCODER.encode(value))
    return _NUL_IN_JSON.sub(lambda found: found[1] or REPLACEMENT, written)
