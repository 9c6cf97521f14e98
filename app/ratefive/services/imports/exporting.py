"""Everything that a visitor has given, as files to take away."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ratefive.entries import Entry, Kind
from ratefive.films import Film
from ratefive.formats.personal.letterboxd_import import write_for_letterboxd, zip_parts
from ratefive.formats.personal.own_export import write_export
from ratefive.imports import UNMATCHED
from ratefive.personal import PersonalRow
from ratefive.services.imports.subjects import those_that_count
from ratefive.services.site import Site
from ratefive.services.visitors import profiles
from ratefive.store import films, imports, visitors


class Form(StrEnum):
    EVERYTHING = "everything"
    LETTERBOXD = "letterboxd"
    LETTERBOXD_WATCHLIST = "letterboxd-watchlist"


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes


def export(site: Site, visitor: str, form: Form) -> Download:
    rows = everything(site, visitor)
    name = f"ratefive-{form}"
    if form is Form.EVERYTHING:
        return Download(f"{name}.json", write_export(rows, profiles.stored(site, visitor)))
    kinds = {Kind.RATED, Kind.SEEN} if form is Form.LETTERBOXD else {Kind.WATCHLIST}
    parts = write_for_letterboxd(rows, kinds=kinds)
    if len(parts) == 1:
        return Download(f"{name}.csv", parts[0])
    return Download(f"{name}.zip", zip_parts(parts))


def everything(site: Site, visitor: str) -> list[PersonalRow]:
    """What counts for each film, followed by the imported rows that have found no film."""
    with site.database.reading() as connection:
        entries = visitors.current_entries(connection, visitor)
        known = films.by_id(connection, entries)
        claims = imports.standing_claims(connection, visitors.id_of(visitor), entries)
        unmatched = imports.rows_with(connection, visitor, UNMATCHED)
    matched = [
        _as_row(position, known[film_id], entry, claims[film_id].date)
        for position, (film_id, entry) in enumerate(entries.items(), start=1)
    ]
    return matched + those_that_count(unmatched)


def _as_row(position: int, film: Film, entry: Entry, date: datetime | None) -> PersonalRow:
    return PersonalRow(
        position,
        film.title,
        entry.kind,
        entry.stars,
        film.year,
        imdb_id=film.imdb_id,
        tmdb_id=film.tmdb_id,
        movielens_id=film.movielens_id,
        date=date,
        source=entry.source,
    )
