"""A Letterboxd member's public feed, which has their latest 50 diary entries and reviews."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from ratefive.domain.connections import ServiceError
from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import PersonalRow
from ratefive.outside import film_facts, sessions
from ratefive.outside.errors import meaning
from ratefive.settings import Settings

NAME = "Letterboxd"

_NAMESPACES = {"letterboxd": "https://letterboxd.com", "tmdb": "https://themoviedb.org"}
_PROFILE = re.compile(r"(?:https?://)?(?:www\.)?letterboxd\.com/(?!films?/)([^/?#]*).*")
_NO_FEED = "Letterboxd sent something other than a diary that can be read."
_UNDATED = datetime.min.replace(tzinfo=UTC)


def checked_name(text: str) -> str:
    """From a name, an @name, or the address of any page of a profile."""
    typed = text.strip().lower()
    name = found[1] if (found := _PROFILE.fullmatch(typed)) else typed.removeprefix("@")
    if not re.fullmatch(r"[a-z0-9_]{2,32}", name):
        raise BadInputError(
            "Type your Letterboxd username: what follows letterboxd.com/ in your profile's "
            "address. It has only letters, digits and _."
        )
    return name


def diary(settings: Settings, name: str) -> list[PersonalRow]:
    name = checked_name(name)
    unknown = ServiceError(f"Letterboxd has no member called {name}; check the spelling.")
    with (
        meaning({HTTPStatus.NOT_FOUND}, unknown),
        sessions.LimitedSession(NAME, sessions.BRIEF) as session,
    ):
        return read_feed(session.get(f"{settings.letterboxd_url.rstrip('/')}/{name}/rss/").content)


def read_feed(data: bytes) -> list[PersonalRow]:
    """One row for each film: its latest entry with stars, or else its latest.

    Stars keep their own date, so that an unrated rewatch can't lift them over a newer rating.
    """
    try:
        channel = fromstring(data).find("channel")
    except (ParseError, ValueError, LookupError):
        channel = None
    if channel is None:
        raise ServiceError(_NO_FEED)
    rows = [_row(place, item) for place, item in enumerate(channel.findall("item"), 1)]
    ranked = sorted(filter(None, rows), key=_rank)
    best = {row.tmdb_id or (row.title, row.year): row for row in ranked}
    return sorted(best.values(), key=lambda row: row.position)


def _rank(row: PersonalRow) -> tuple[bool, datetime, int]:
    return row.kind is Kind.RATED, row.date or _UNDATED, -row.position  # the feed's newest is first


def _row(position: int, item: Element) -> PersonalRow | None:
    """None for a list, which has no film's title, and for television."""

    def said(name: str) -> str:
        return film_facts.text(item.findtext(name, namespaces=_NAMESPACES))

    title, year = said("letterboxd:filmTitle"), said("letterboxd:filmYear")
    if not title or said("tmdb:tvId"):
        return None
    stars = _stars(said("letterboxd:memberRating"))
    return PersonalRow(
        position,
        title,
        Kind.RATED if stars else Kind.SEEN,
        stars,
        year=film_facts.year(int(year)) if year.isdecimal() else None,
        tmdb_id=film_facts.tmdb_id(said("tmdb:movieId")),
        date=_date(said("letterboxd:watchedDate"), said("pubDate")),
    )


def _stars(rating: str) -> float | None:
    if rating and not re.fullmatch(r"0\.50*|[1-4](\.[05]0*)?|5(\.0+)?", rating):
        raise ServiceError(_NO_FEED)  # rather than take a rated film for an unrated one
    return float(rating) if rating else None


def _date(watched: str, published: str) -> datetime | None:
    """A day is midnight in UTC, as in an imported diary. A review may have no day of watching."""
    with suppress(ValueError):
        return datetime.strptime(watched, "%Y-%m-%d").replace(tzinfo=UTC)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(published).astimezone(UTC)
    return None
