"""Picks for a personal file, none of which is stored."""

from dataclasses import dataclass

from ratefive.entries import Answer
from ratefive.films import Film
from ratefive.formats.personal import read_personal_file
from ratefive.personal import Hints, PersonalFile, PersonalRow, UnreadableRow
from ratefive.precedence import rank_in_file
from ratefive.services.catalogue.films import films_by_id
from ratefive.services.catalogue.matching import Match, match
from ratefive.services.recommending.picks import Pick, picks
from ratefive.services.site import Site


@dataclass(frozen=True)
class Recommendation:
    matched: list[tuple[Film, float | None]]  # with the stars, if it was rated
    unmatched: list[UnreadableRow]  # in the file's order, whether it could be read or not
    picks: list[Pick]


def read(data: bytes, file_name: str, hints: Hints) -> PersonalFile:
    """Needs no site, so a bad file is refused before an empty folder is prepared."""
    return read_personal_file(data, file_name, hints)


def recommend(site: Site, file: PersonalFile) -> Recommendation:
    matches = match(site, file.rows)
    by_film: dict[int, PersonalRow] = {}
    for row, found in zip(file.rows, matches, strict=True):
        if found.film_id is not None:
            by_film[found.film_id] = max(row, by_film.get(found.film_id, row), key=rank_in_file)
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
        picks(site, answers),
    )


def _reason(found: Match, films: dict[int, Film]) -> str:
    names = (f"{films[each].title} ({films[each].year or 'undated'})" for each in found.candidates)
    return f"{found.reason}: may be {' or '.join(names)}" if found.candidates else str(found.reason)
