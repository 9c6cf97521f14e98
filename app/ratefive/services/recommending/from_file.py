"""Picks for a personal file, none of which is stored."""

from dataclasses import dataclass, replace
from datetime import datetime

from ratefive.domain.entries import Answer, Kind
from ratefive.domain.films import Film
from ratefive.domain.personal import Hints, PersonalFile, PersonalRow, UnreadableRow
from ratefive.formats.personal import read_personal_file
from ratefive.formats.personal.settling import recency
from ratefive.services.catalogue.films import films_by_id, item_noun
from ratefive.services.matching.matcher import Match, match
from ratefive.services.recommending.picks import picks
from ratefive.services.recommending.reasons import Pick
from ratefive.services.site import Site

# Of several rows for one film, the picks go by the one that says most about the person's taste.
_LEAST_TELLING_FIRST = (Kind.UNSEEN, Kind.WATCHLIST, Kind.SEEN, Kind.DISMISSED, Kind.RATED)


@dataclass(frozen=True)
class Recommendation:
    matched: list[tuple[Film, float | None]]  # with the stars, if it was rated
    unmatched: list[UnreadableRow]  # in the file's order, whether it could be read or not
    picks: list[Pick]


def read(site: Site, data: bytes, file_name: str, hints: Hints) -> PersonalFile:
    """Needs no data set, so a bad file is refused before an empty folder is prepared."""
    return read_personal_file(data, file_name, hints, item_noun(site))


def recommend(site: Site, file: PersonalFile) -> Recommendation:
    matches = match(site, [replace(row, source=row.source or file.source) for row in file.rows])
    by_film: dict[int, PersonalRow] = {}
    for row, found in zip(file.rows, matches, strict=True):
        if found.film_id is not None:
            by_film[found.film_id] = max(row, by_film.get(found.film_id, row), key=_weight)
    films = films_by_id(site, [*by_film, *(each for found in matches for each in found.candidates)])
    unmatched = [
        UnreadableRow(row.position, row.label, _reason(found, films))
        for row, found in zip(file.rows, matches, strict=True)
        if found.film_id is None
    ]
    answers = {film_id: Answer(row.kind, row.stars) for film_id, row in by_film.items()}
    return Recommendation(
        [(films[film_id], row.stars) for film_id, row in by_film.items()],
        sorted([*unmatched, *file.unreadable], key=lambda row: row.position),
        picks(site, answers, profile=file.profile),
    )


def _weight(row: PersonalRow) -> tuple[int, datetime]:
    return _LEAST_TELLING_FIRST.index(row.kind), recency(row)


def _reason(found: Match, films: dict[int, Film]) -> str:
    names = (f"{films[each].title} ({films[each].year or 'undated'})" for each in found.candidates)
    return f"{found.reason}: may be {' or '.join(names)}" if found.candidates else str(found.reason)
