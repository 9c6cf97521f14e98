"""Our own export: everything that a person has given, which is read back whole."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ratefive.domain.ages import AGE_LIMITS
from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import PersonalFile, PersonalRow, UnreadableRow
from ratefive.domain.profiles import NOBODY, Profile
from ratefive.formats.personal.drafts import Draft, text_at
from ratefive.formats.personal.fields import exact_row

_FORMAT = "ratefive"
_VERSION = 1
_TEXT_FIELDS = ("title", "other_title", "year", "imdb_id", "tmdb_id", "movielens_id", "source")
_KINDS = {kind.value: kind for kind in Kind}


def write_export(
    rows: Iterable[PersonalRow], profile: Profile = NOBODY, age_limit: int | None = None
) -> bytes:
    """JSON with one entry a line."""
    entries = ",\n".join(json.dumps(_entry(row), ensure_ascii=False) for row in rows)
    about = f'"profile": {json.dumps(vars(profile))}, ' if profile else ""
    about += "" if age_limit is None else f'"age_limit": {age_limit}, '
    head = f'"format": "{_FORMAT}", "version": {_VERSION}, {about}'
    return f'{{{head}"entries": [\n{entries}\n]}}\n'.encode()


def recognises(document: Any) -> bool:
    return text_at(document, "format") == _FORMAT and isinstance(document.get("entries"), list)


def read(document: Any, file_name: str) -> PersonalFile:
    if document.get("version") not in (_VERSION, str(_VERSION)):
        raise BadInputError(f"{file_name} is from another version of Rate Five; update this one.")
    rows = [_row(*each) for each in enumerate(document["entries"], start=1)]
    return PersonalFile(
        "Rate Five",
        [row for row in rows if isinstance(row, PersonalRow)],
        [row for row in rows if isinstance(row, UnreadableRow)],
        _profile(document.get("profile") or {}, file_name),
        _age_limit(document.get("age_limit"), file_name),
    )


def _profile(given: object, file_name: str) -> Profile:
    try:
        return TypeAdapter(Profile).validate_python(given)
    except ValidationError:
        raise BadInputError(f"The profile in {file_name} is damaged; remove it.") from None


def _age_limit(given: object, file_name: str) -> int | None:
    if given is None or (type(given) is int and given in AGE_LIMITS):
        return given
    raise BadInputError(f"The age limit in {file_name} is damaged; remove it.")


def _entry(row: PersonalRow) -> dict[str, object]:
    entry = {name: getattr(row, name) for name in (*_TEXT_FIELDS, "kind", "stars")}
    entry["date"] = row.date and row.date.isoformat()
    entry["is_film"] = None if row.is_film else False
    entry["ruled_out"] = row.ruled_out or None
    return {name: value for name, value in entry.items() if value is not None}


def _row(position: int, entry: Any) -> PersonalRow | UnreadableRow:
    kind = _KINDS.get(text_at(entry, "kind").lower())
    stars = text_at(entry, "stars")
    if kind is None:
        return UnreadableRow(position, "", f"Its kind is not one of {', '.join(_KINDS)}.")
    draft = Draft(
        position,
        **{name: text_at(entry, name) for name in _TEXT_FIELDS},
        rating=stars if kind is Kind.RATED else "",
        date=text_at(entry, "date"),
        kind=None if kind is Kind.RATED else kind,
        is_film=text_at(entry, "is_film").lower() != "false",
    )
    row, ruled_out = exact_row(draft), entry.get("ruled_out")
    if isinstance(row, PersonalRow) and isinstance(ruled_out, list):
        return replace(row, ruled_out=tuple(map(str, ruled_out)))
    return row
