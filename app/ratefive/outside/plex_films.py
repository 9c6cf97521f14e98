"""A film, from a `Video` element of a Plex library's listing."""

import re
from datetime import UTC, datetime
from xml.etree.ElementTree import Element

from ratefive.domain.connections import ServerFilm
from ratefive.outside import film_facts

# "imdb://tt0133093", or from an old agent "com.plexapp.agents.themoviedb://603?lang=en".
_IMDB = re.compile(r"(?:\bimdb://|nfo://|hama://imdb-)(tt[0-9]+)")
_TMDB = re.compile(r"(?:\btmdb://|\bthemoviedb://|hama://tmdb-)([0-9]+)")
# Plex would fetch any other address that it was asked to resize.
_OWN_IMAGE = re.compile(r"/library/[\w/-]{1,200}", re.ASCII)


def film(video: Element, item_id: str) -> ServerFilm:
    def tags(name: str) -> list[str | None]:
        return [each.get("tag") for each in video.findall(name)]

    guids = " ".join(
        [*(each.get("id", "") for each in video.findall("Guid")), video.get("guid", "")]
    )
    is_watched = _number(video, "viewCount") > 0
    stars = _stars(video.get("userRating", ""))
    thumb = video.get("thumb", "")
    return ServerFilm(
        item_id=item_id,
        title=film_facts.text(video.get("title")),
        year=film_facts.year(_number(video, "year")),
        imdb_id=film_facts.imdb_id(_first(_IMDB, guids)),
        tmdb_id=film_facts.tmdb_id(_first(_TMDB, guids)),
        genres=film_facts.genres(tags("Genre")),
        facts=film_facts.facts(
            summary=video.get("summary"),
            seconds=_number(video, "duration") // 1000,
            directors=tags("Director"),
            writers=tags("Writer"),
            cast=tags("Role"),
            countries=tags("Country"),
            original_title=video.get("originalTitle"),
            certificates=[video.get("contentRating")],
        ),
        poster=thumb if _OWN_IMAGE.fullmatch(thumb) else None,
        is_watched=is_watched,
        is_favourite=False,  # Plex has no such mark
        stars=stars,
        watched_at=_moment(video, "lastViewedAt") if is_watched else None,  # a pause sets it too
        rated_at=_moment(video, "lastRatedAt") if stars else None,
    )


def _first(pattern: re.Pattern[str], text: str) -> str | None:
    return found[1] if (found := pattern.search(text)) else None


def _number(video: Element, name: str) -> int:
    """0 if it is absent or senseless."""
    text = video.get(name, "")
    return int(text) if re.fullmatch(r"[0-9]{1,10}", text) else 0


def _stars(rating: str) -> float | None:
    """Plex counts to 10, and may leave 0 or -1 where a rating was taken back."""
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", rating) or not 0 < float(rating) <= 10:
        return None
    return max(round(float(rating)), 1) / 2


def _moment(video: Element, name: str) -> datetime | None:
    seconds = _number(video, name)
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
