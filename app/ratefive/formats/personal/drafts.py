"""What each source's reader returns: the file's own words, sorted into our fields."""

from dataclasses import dataclass

from ratefive.domain.entries import Kind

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


def text_at(value: object, *keys: str) -> str:
    """A text or number in nested JSON objects, as text. Empty if it isn't there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    if value is None or isinstance(value, dict | list):
        return ""
    return str(value).encode(errors="replace").decode().strip()  # JSON allows half a character
