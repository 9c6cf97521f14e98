"""Finds the film that each row of a personal file means. A wrong match is worse than none."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ratefive.films import OutsideId, ids_conflict, outside_ids
from ratefive.personal import PersonalRow
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.catalogue.name_index import Fit, NameIndex
from ratefive.services.catalogue.names import name_key
from ratefive.services.site import Site
from ratefive.store import data_sets, site_values
from ratefive.store import films as stored_films
from ratefive.store.database import Connection
from ratefive.store.film_names import NamedFilm, all_named

MOST_CANDIDATES = 5
# Sites date a film by its festival or by its release, so they often differ by one. Up to this
# many years it is worth asking; beyond, the namesake is a remake or a stranger.
MOST_YEARS_APART = 3


class Reason(StrEnum):
    DOUBTFUL = "doubtful"
    TOO_NEW = "too new"
    NOT_IN_CATALOGUE = "not in the catalogue"
    NOT_A_FILM = "not a film"


@dataclass(frozen=True)
class Match:
    film_id: int | None = None
    candidates: tuple[int, ...] = ()  # for a doubtful row, the likeliest first
    reason: Reason | None = None  # why there is no film


@dataclass(frozen=True)
class _Known:
    """Every film in the store, also those that the present data set doesn't list."""

    films: dict[int, NamedFilm]
    audiences: dict[int, int]  # of the listed films
    last_year: int | None

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.films.values())


class _Candidate(NamedTuple):
    film: NamedFilm
    fit: Fit
    years_apart: int | None


def match(site: Site, rows: Sequence[PersonalRow]) -> list[Match]:
    """One for each row, in order."""
    with site.database.reading() as connection:
        revision = site_values.get(connection, site_values.Name.CATALOGUE_REVISION)
        known = site.memo.get("matching", revision, lambda: _read_known(connection))
        having = stored_films.by_alias(connection, {i for row in rows for i in outside_ids(row)})
    return [
        _by_id(row, having, known) or _by_name(row, known)
        if row.is_film
        else Match(reason=Reason.NOT_A_FILM)
        for row in rows
    ]


def _read_known(connection: Connection) -> _Known:
    data_set = active_data_set(connection)
    audiences = data_sets.audiences(connection, data_set.id)
    films = {film.id: film for film in all_named(connection, data_set.item_noun)}
    years = (film.year for film in films.values() if film.year and film.id in audiences)
    return _Known(films, audiences, max(years, default=None))


def _by_id(row: PersonalRow, having: Mapping[OutsideId, list[int]], known: _Known) -> Match | None:
    for outside_id in outside_ids(row):
        films = [known.films[each] for each in having.get(outside_id, ()) if each in known.films]
        if len(films) > 1:  # ids drift, and are shared
            named = {film.id for film, _ in known.names.named(row.title)}
            films = [film for film in films if film.id in named] or films
            films = [film for film in films if film.id in known.audiences] or films
        if films:
            return Match(films[0].id) if len(films) == 1 else _doubtful(films)
    return None


def _by_name(row: PersonalRow, known: _Known) -> Match:
    titles = [title for title in (row.title, row.other_title) if title]
    fits = [each for title in titles for each in known.names.named(title)]
    candidates = _candidates(row, fits, known)
    is_too_new = bool(row.year and known.last_year and row.year > known.last_year)
    if not (is_too_new or any(each.years_apart in (0, None) for each in candidates)):
        fits += [each for title in titles for each in known.names.resembling(title)]
        candidates = _candidates(row, fits, known)
    if film := _sure_film(row, candidates):
        return Match(film.id)
    if is_too_new:
        candidates = [each for each in candidates if each.years_apart in (0, 1)]
    if candidates:
        return _doubtful(each.film for each in candidates)
    return Match(reason=Reason.TOO_NEW if is_too_new else Reason.NOT_IN_CATALOGUE)


def _candidates(
    row: PersonalRow, fits: Iterable[tuple[NamedFilm, Fit]], known: _Known
) -> list[_Candidate]:
    """Each film that the row's year and ids allow, with its best fit, the likeliest first."""
    best: dict[int, _Candidate] = {}
    for film, fit in fits:
        apart = abs(film.year - row.year) if film.year and row.year else None
        is_near = (apart or 0) <= (MOST_YEARS_APART if fit <= Fit.RESPELT else 1)
        is_better = film.id not in best or fit < best[film.id].fit
        if is_near and is_better and not ids_conflict(film, row):
            best[film.id] = _Candidate(film, fit, apart)
    return sorted(
        best.values(), key=lambda each: (_doubt(each), -known.audiences.get(each.film.id, 0))
    )


def _doubt(candidate: _Candidate) -> tuple[bool, int, Fit]:
    apart = 1 if candidate.years_apart is None else candidate.years_apart
    return candidate.fit > Fit.RESPELT, apart, candidate.fit


def _sure_film(row: PersonalRow, candidates: Sequence[_Candidate]) -> NamedFilm | None:
    """The first candidate, if at most one thing about it is off and it has no equal."""
    if not candidates:
        return None
    best, *rivals = candidates
    if best.years_apart is None:
        is_alone = all(each.fit > Fit.RESPELT for each in rivals)
        # "Matrix" is short for "The Matrix", but "The Batman" is not long for "Batman".
        adds_nothing = name_key(row.title) == name_key(row.title, keep_article=True)
        fits = best.fit < Fit.RESPELT or (best.fit is Fit.RESPELT and adds_nothing)
        return best.film if is_alone and fits else None
    worst_fit = {0: Fit.MISSPELT, 1: Fit.OTHER_TITLE}.get(best.years_apart)
    if worst_fit is None or best.fit > worst_fit:
        return None
    return None if rivals and _doubt(rivals[0]) == _doubt(best) else best.film


def _doubtful(films: Iterable[NamedFilm]) -> Match:
    film_ids = tuple(film.id for film in films)
    return Match(candidates=film_ids[:MOST_CANDIDATES], reason=Reason.DOUBTFUL)
