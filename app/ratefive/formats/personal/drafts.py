"""What each source's reader returns: the file's own words, sorted into our fields."""

from collections.abc import Iterable
from dataclasses import dataclass

from ratefive.entries import Kind
from ratefive.personal import UnreadableRow

BLANKS = {"", "-", "–", "—", "?", "????", "n/a", "na", "nan", "null", "none", "\\n", "unknown"}


@dataclass(frozen=True)
class Draft:
    """One row, still as text. Empty means that the file doesn't say."""

    position: int
    title: str = ""
    other_title: str = ""
    year: str = ""
    imdb_id: str = ""
    tmdb_id: str = ""
    movielens_id: str = ""
    rating: str = ""
    date: str = ""
    kind: Kind | None = None  # if it has no rating, and differs from the rest of the file
    is_film: bool = True
    source: str = ""


@dataclass(frozen=True)
class Reading:
    """One table or list."""

    source: str
    drafts: Iterable[Draft | UnreadableRow]
    tops: tuple[int, ...]  # what its ratings may be out of
    unrated: Kind | None  # what a row without a rating means; None if the file doesn't say
    zero_is_a_rating: bool | None = False  # None if the file doesn't say
    has_listed_titles: bool = False  # such as "Matrix, The (1999)"
    is_current: bool = False  # its ratings replace those in the zip's other files, of any date


def text_at(value: object, *keys: str) -> str:
    """A text or number in nested JSON objects, as text. Empty if it isn't there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    if value is None or isinstance(value, dict | list):
        return ""
    return str(value).encode(errors="replace").decode().strip()  # JSON allows half a character
