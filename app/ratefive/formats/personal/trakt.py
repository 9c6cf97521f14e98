"""Trakt's export: JSON lists of films and television, alone or in a zip."""

import re
from pathlib import PurePosixPath
from typing import Any

from ratefive.domain.entries import Kind
from ratefive.formats.personal.drafts import Draft, text_at
from ratefive.formats.personal.kinds import kind_named_by
from ratefive.formats.personal.sources import DraftList, SiteFormat

_WANTED = re.compile(
    r"(?:(?:ratings|watched|watchlist)[-_](?:movies|shows|seasons|episodes|history)"
    r"|(?:lists-)?watchlist|history)(?:-\d+)?\.json"
)


def is_wanted(path: PurePosixPath) -> bool:
    return bool(_WANTED.fullmatch(path.name.lower()))


def recognises(document: Any) -> bool:
    return isinstance(document, list) and (not document or any(map(_subject, document)))


def read(document: Any, file_name: str) -> DraftList:
    drafts = (_draft(position, entry) for position, entry in enumerate(document, start=1))
    return DraftList(SiteFormat("Trakt", tops=(10,)), drafts, kind_named_by(file_name))


def _subject(entry: object) -> str | None:
    keys = entry if isinstance(entry, dict) else {}
    return next((key for key in ("movie", "show") if isinstance(keys.get(key), dict)), None)


def _draft(position: int, entry: object) -> Draft:
    subject = _subject(entry) or "movie"
    is_film = subject == "movie"
    seen_at = (
        text_at(entry, "rated_at")
        or text_at(entry, "last_watched_at")
        or text_at(entry, "watched_at")
    )
    return Draft(
        position,
        text_at(entry, subject, "title"),
        year=text_at(entry, subject, "year"),
        # TMDB numbers television apart from films, and an episode's stars are not its show's.
        imdb_id=text_at(entry, "movie", "ids", "imdb"),
        tmdb_id=text_at(entry, "movie", "ids", "tmdb"),
        rating=text_at(entry, "rating"),
        date=seen_at or text_at(entry, "listed_at"),
        kind=Kind.SEEN if seen_at else None,
        is_film=is_film,
    )
