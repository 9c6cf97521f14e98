"""Everything that a visitor has given, as files to take away."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from ratefive.domain.dedupe import weighed
from ratefive.domain.entries import Entry, Kind
from ratefive.domain.films import Film
from ratefive.domain.imports import UNMATCHED, ImportedRow
from ratefive.domain.personal import PersonalRow
from ratefive.domain.precedence import Verdict, arrival, weigh
from ratefive.formats.personal.letterboxd_import import write_for_letterboxd, zip_parts
from ratefive.formats.personal.own_export import write_export
from ratefive.services.accounts import age_limits
from ratefive.services.matching.matcher import portable_name
from ratefive.services.ratings import profiles
from ratefive.services.site import Site
from ratefive.store import entries, films, imports


class Form(StrEnum):
    EVERYTHING = "everything"
    LETTERBOXD = "letterboxd"
    LETTERBOXD_WATCHLIST = "letterboxd-watchlist"


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes


def export(site: Site, visitor: str, form: Form) -> Download:
    name = f"ratefive-{form}"
    if form is Form.EVERYTHING:
        rows = everything(site, visitor, with_hidden=True)
        profile, age_limit = profiles.stored(site, visitor), age_limits.stored(site, visitor)
        return Download(f"{name}.json", write_export(rows, profile, age_limit))
    kinds = {Kind.RATED, Kind.SEEN} if form is Form.LETTERBOXD else {Kind.WATCHLIST}
    parts = write_for_letterboxd(everything(site, visitor), kinds=kinds)
    if len(parts) == 1:
        return Download(f"{name}.csv", parts[0])
    return Download(f"{name}.zip", zip_parts(parts))


def everything(site: Site, visitor: str, *, with_hidden: bool = False) -> list[PersonalRow]:
    """What counts for each film, followed by the imported rows that have found no film.

    A film's rows are in the order of their arrival, so that the same ones count on another site.
    """

    def exported(verdict: Verdict) -> list[Entry]:
        return sorted(verdict.standing.values() if with_hidden else verdict.counting, key=arrival)

    with site.database.reading() as connection:
        by_film = entries.by_film(connection, visitor)
        unmatched = imports.rows_with(connection, visitor, UNMATCHED)
        refused = (each for row in unmatched for each in row.finding.ruled_out)
        known = films.by_id(connection, {*by_film, *refused})
    rows = [
        _as_row(known[film_id], entry)
        for film_id, own in by_film.items()
        for entry in exported(weigh(own))
    ]
    for verdict, said in weighed([_with_ruled_out(row, known) for row in unmatched]):
        rows += (said[entry.id] for entry in exported(verdict))
    return rows


def _with_ruled_out(row: ImportedRow, known: Mapping[int, Film]) -> ImportedRow:
    names = (*row.said.ruled_out, *(portable_name(known[each]) for each in row.finding.ruled_out))
    return replace(row, said=replace(row.said, ruled_out=tuple(dict.fromkeys(names))))


def _as_row(film: Film, entry: Entry) -> PersonalRow:
    return PersonalRow(
        entry.id,
        film.title,
        entry.kind,
        entry.stars,
        film.year,
        imdb_id=film.imdb_id,
        tmdb_id=film.tmdb_id,
        movielens_id=film.movielens_id,
        date=entry.date,
        source=entry.source,
    )
