"""Finds the film that each row of a personal file means. A wrong match is worse than none."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ratefive.domain.films import Film, OutsideId, ids_conflict, outside_ids
from ratefive.domain.imports import Outcome
from ratefive.domain.personal import PersonalRow
from ratefive.domain.title_keys import words
from ratefive.services.catalogue.films import Catalogue, catalogue
from ratefive.services.matching.names import Fit, named, named_in, resembling
from ratefive.services.site import Site
from ratefive.store import films as stored_films
from ratefive.store.catalogue import NamedFilm

MOST_CANDIDATES = 5
# Sites date a film by its festival or by its release, so they often differ by one. Up to this
# many years it is worth asking; beyond, the namesake is a remake or a stranger.
MOST_YEARS_APART = 3
# A film is well known if this share of the data set's people know it. Lower asks less often, but
# mistakes more new films for obscure old ones of the same name.
WELL_KNOWN_SHARE = 0.01
# Letterboxd dates every released film, so a row without a year is unreleased, often a remake.
DATES_EVERY_RELEASE = "Letterboxd"


@dataclass(frozen=True)
class Match:
    film_id: int | None = None
    candidates: tuple[int, ...] = ()  # for a doubtful row, the likeliest first
    reason: Outcome | None = None  # why there is no film
    is_near: bool = False  # the row's name or year is not quite the film's
    ruled_out: tuple[int, ...] = ()  # those of its films that the person refused on another site


class _Candidate(NamedTuple):
    film: NamedFilm
    fit: Fit
    years_apart: int | None

    @property
    def is_exact(self) -> bool:
        return self.fit <= Fit.OTHER_TITLE and not self.years_apart

    @property
    def doubt(self) -> tuple[bool, bool, int, Fit]:
        apart = 1 if self.years_apart is None else self.years_apart
        return self.fit is Fit.RESEMBLING, self.fit > Fit.RESPELT, apart, self.fit


def match(site: Site, rows: Sequence[PersonalRow]) -> list[Match]:
    """One for each row of one file, in order."""
    known = catalogue(site, latest=True)
    with site.database.reading() as connection:
        having = stored_films.by_alias(connection, {i for row in rows for i in outside_ids(row)})
    matches = [
        _with_ruled_out(_by_id(row, having, known) or _by_name(row, known), row, known)
        for row in rows
    ]
    # Beside a row that names a film exactly, one that nearly does is probably another film.
    taken = {each.film_id for each in matches if not each.is_near}
    return [
        _doubtful([each.film_id])
        if each.film_id and each.is_near and each.film_id in taken
        else each
        for each in matches
    ]


def portable_name(film: Film | NamedFilm) -> str:
    """By which an export names a film that a row is not."""
    return film.imdb_id or f"{film.title} ({film.year})"


def _with_ruled_out(found: Match, row: PersonalRow, known: Catalogue) -> Match:
    if not row.ruled_out:
        return found
    offered = filter(None, (found.film_id, *found.candidates))
    refused = (each for each in offered if portable_name(known.films[each]) in row.ruled_out)
    return replace(found, ruled_out=tuple(refused))


def _by_id(
    row: PersonalRow, having: Mapping[OutsideId, list[int]], known: Catalogue
) -> Match | None:
    for outside_id in outside_ids(row):
        if outside_id.kind == "tmdb_id" and not row.is_film:
            continue  # TMDB gives a series and a film the same number
        film_ids = [each for each in having.get(outside_id, ()) if each in known.films]
        if len(film_ids) > 1:  # ids drift, and are shared
            by_name = {film.id for film, _ in named(known.titles, row.title)}
            film_ids = [each for each in film_ids if each in by_name] or film_ids
            film_ids = [each for each in film_ids if each in known.audiences] or film_ids
        if film_ids:
            return Match(film_ids[0]) if len(film_ids) == 1 else _doubtful(film_ids)
    return None


def _by_name(row: PersonalRow, known: Catalogue) -> Match:
    if not row.is_film:
        return Match(reason=Outcome.NOT_A_FILM)
    titles = [title for title in (row.title, row.other_title) if title]
    fits = [each for title in titles for each in named(known.titles, title)]
    candidates = _candidates(row, fits, known)
    if not any(each.is_exact for each in candidates):
        for title in titles:
            fits += (*named_in(known.titles, title), *resembling(known.titles, title, row.year))
        candidates = _candidates(row, fits, known)
    if candidates and _is_unrivalled(*candidates) and _is_convincing(row, candidates[0], known):
        return Match(candidates[0].film.id, is_near=not candidates[0].is_exact)
    is_too_new = bool(row.year and known.last_year and row.year > known.last_year)
    if is_too_new:
        candidates = [each for each in candidates if each.years_apart in (0, 1)]
    if candidates:
        return _doubtful([each.film.id for each in candidates])
    return Match(reason=Outcome.TOO_NEW if is_too_new else Outcome.NOT_IN_CATALOGUE)


def _candidates(
    row: PersonalRow, fits: Iterable[tuple[NamedFilm, Fit]], known: Catalogue
) -> list[_Candidate]:
    """Each film that the row's year and ids allow, with its best fit, the likeliest first."""
    best: dict[int, _Candidate] = {}
    for film, fit in fits:
        apart = abs(film.year - row.year) if film.year and row.year else None
        if ids_conflict(film, row):  # IMDb retires an id when it finds a film listed twice
            is_possible = apart == 0 and fit <= Fit.RESPELT
            candidate = _Candidate(film, Fit.RESEMBLING, apart)
        else:
            is_possible = (apart or 0) <= (MOST_YEARS_APART if fit <= Fit.RESPELT else 1)
            candidate = _Candidate(film, fit, apart)
        if is_possible and (film.id not in best or candidate.fit < best[film.id].fit):
            best[film.id] = candidate
    return sorted(best.values(), key=lambda each: (each.doubt, -known.renown.get(each.film.id, 0)))


def _is_unrivalled(best: _Candidate, *others: _Candidate) -> bool:
    if best.years_apart is None:
        return all(each.fit > Fit.RESPELT for each in others)
    if best.is_exact:
        return all(each.doubt > best.doubt for each in others)
    return all(each.fit is Fit.RESEMBLING for each in others)


def _is_convincing(row: PersonalRow, candidate: _Candidate, known: Catalogue) -> bool:
    """Whether the row is unlikely to mean a namesake that the catalogue lacks."""
    film, people = candidate.film, known.data_set.person_count
    is_well_known = known.renown.get(film.id, 0) >= WELL_KNOWN_SHARE * people
    if not film.year:
        return candidate.is_exact
    if not row.year:
        is_released = row.source != DATES_EVERY_RELEASE
        return candidate.is_exact and is_released and is_well_known
    if row.year == film.year:
        return candidate.fit < Fit.RESEMBLING
    if candidate.years_apart != 1 or candidate.fit > Fit.OTHER_TITLE:
        return False
    # Many films share a name of one word, as does the short that a feature grew from a year later.
    return len(words(row.title)) > 1 or (row.year > film.year and is_well_known)


def _doubtful(film_ids: Sequence[int]) -> Match:
    return Match(candidates=tuple(film_ids[:MOST_CANDIDATES]), reason=Outcome.DOUBTFUL)
