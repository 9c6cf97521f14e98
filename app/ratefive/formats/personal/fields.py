"""A draft's texts, parsed as far as one row can be without the rest of its file."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from ratefive.domain.entries import Kind
from ratefive.domain.personal import PersonalRow, UnreadableRow
from ratefive.formats.cells import parse_imdb_id, parse_whole_number
from ratefive.formats.personal.dates import Dates, parse_date
from ratefive.formats.personal.drafts import BLANKS, Draft
from ratefive.formats.personal.scales import Rating, WrittenScale, parse_rating
from ratefive.formats.titles import Title, parse_title, unescape

_LONGEST_TITLE = 500
_LONGEST_VALUE = 100
_SHOWN_CHARACTERS = 40
_LAST_YEAR = 2200
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_RUN_OF_YEARS = re.compile(r"\(?(\d{4})(?:\s*[-–].*)?\)?")
_IMDB_LINK = re.compile(r".*/(tt\d+).*")

T = TypeVar("T")


@dataclass(frozen=True)
class ParsedRow:
    film: PersonalRow  # without its true kind, stars or date yet
    rating: Rating | None
    dates: Dates
    kind: Kind | None


def parse_draft(draft: Draft, *, has_listed_title: bool) -> ParsedRow | UnreadableRow:
    try:
        film = _film(draft, has_listed_title)
        rating = _parse("rating", draft.rating, parse_rating)
    except ValueError as error:
        return UnreadableRow(draft.position, _clean(draft.title[:_LONGEST_TITLE]), str(error))
    return ParsedRow(film, rating, parse_date(draft.date[:_LONGEST_VALUE]), draft.kind)


def exact_row(draft: Draft) -> PersonalRow | UnreadableRow:
    """For a draft that leaves nothing to decide: its rating is in stars, and its date is ISO."""
    parsed = parse_draft(draft, has_listed_title=False)
    if isinstance(parsed, UnreadableRow):
        return parsed
    try:
        stars = (
            WrittenScale(5, zero_is_a_rating=False).stars(parsed.rating) if parsed.rating else None
        )
    except ValueError as error:
        return UnreadableRow(draft.position, parsed.film.label, str(error))
    kind = Kind.RATED if stars else draft.kind or Kind.SEEN
    return replace(parsed.film, kind=kind, stars=stars, date=parsed.dates.day_first)


def _film(draft: Draft, has_listed_title: bool) -> PersonalRow:
    if max(len(draft.title), len(draft.other_title)) > _LONGEST_TITLE:
        raise ValueError(f"Its title is longer than {_LONGEST_TITLE} characters.")
    written = _clean(draft.title)
    named = parse_title(written) if has_listed_title else Title(written, None)
    others = (_clean(draft.other_title), *named.other_titles)
    film = PersonalRow(
        draft.position,
        named.title,
        Kind.SEEN,
        year=_parse("year", draft.year, _parse_year) or named.year,
        other_title=next((each for each in others if each not in ("", written, named.title)), None),
        imdb_id=_parse("IMDb id", draft.imdb_id, _parse_imdb_id_or_link),
        tmdb_id=_parse("TMDB id", draft.tmdb_id, parse_whole_number) or None,
        movielens_id=_parse("MovieLens id", draft.movielens_id, parse_whole_number) or None,
        is_film=draft.is_film,
        source=_clean(draft.source[:_LONGEST_VALUE]) or None,
    )
    if not (film.title or film.imdb_id or film.tmdb_id or film.movielens_id):
        raise ValueError("It has neither a title nor an id.")
    return film


def _parse(name: str, text: str, parse: Callable[[str], T]) -> T | None:
    if text.lower() in BLANKS:
        return None
    try:
        if len(text) > _LONGEST_VALUE:
            raise ValueError("is too long")
        return parse(unicodedata.normalize("NFKC", text))
    except ValueError as error:
        raise ValueError(f"The {name} {text[:_SHOWN_CHARACTERS]!r} {error}.") from None


def _parse_year(text: str) -> int | None:
    if re.fullmatch(r"-\d+", text):  # as Goodreads dates Homer
        return None
    run = _RUN_OF_YEARS.fullmatch(text)
    year = int(run[1]) if run else parse_whole_number(text)
    if year > _LAST_YEAR:
        raise ValueError("is not a year")
    return year or None


def _parse_imdb_id_or_link(text: str) -> str | None:
    return parse_imdb_id(link[1] if (link := _IMDB_LINK.fullmatch(text)) else text)


def _clean(text: str) -> str:
    text = _CONTROLS.sub("", unescape(text))
    return " ".join(unicodedata.normalize("NFC", text).split())
