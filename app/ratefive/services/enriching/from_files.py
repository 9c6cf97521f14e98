"""Descriptions from Kaggle's files."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ratefive.domain.films import Facts, Film, OutsideId, Source
from ratefive.domain.title_keys import name_key
from ratefive.formats.kaggle import DescribedFilm, read_kaggle_file
from ratefive.services.enriching.publishing import outdate_snapshots
from ratefive.services.enriching.retraining import train_if_outdated
from ratefive.services.enriching.updates import require_films
from ratefive.services.jobs.progress import Report, part
from ratefive.services.jobs.runner import note_finished
from ratefive.services.site import Site
from ratefive.store import films
from ratefive.store.database import Connection, in_batches


def enrich_from_files(
    site: Site, paths: Sequence[Path], report: Report, on_broken_row: Callable[[str], None]
) -> str:
    """Every file is read before anything is stored. Returns what was done, in sentences."""
    require_films(site)
    rows: list[DescribedFilm] = []
    broken = 0
    for done, path in enumerate(paths):
        reading = part(report, 0.3 * done / len(paths), 0.3 * (done + 1) / len(paths))
        file = read_kaggle_file(path, partial(reading, f"Reading {path.name}"))
        rows += file.films
        broken += len(file.broken)
        for sentence in file.broken:
            on_broken_row(sentence)

    report("Storing descriptions", 0.3)
    with site.database.reading() as connection:
        film_ids = _identify(connection, rows)
    stated: dict[int, Facts] = {}
    for row, ids in zip(rows, film_ids, strict=True):
        for film_id in ids:
            stated[film_id] = stated.get(film_id, Facts()).updated(row.facts)
    _store(site, stated)
    told = (
        f"Described {len(stated):,} films. Rows about films that aren't here: "
        f"{film_ids.count([]):,}. Broken rows skipped: {broken:,}."
    )
    note_finished(site, told)
    return f"{told} {train_if_outdated(site, part(report, 0.4, 1))}".strip()


def _identify(connection: Connection, rows: Sequence[DescribedFilm]) -> list[list[int]]:
    known = {film.id: film for film in films.all_without_facts(connection, "film")}
    having: dict[OutsideId, list[Film]] = {}
    for alias, film_id in films.all_aliases(connection):
        if film_id in known:
            having.setdefault(alias, []).append(known[film_id])

    def meant(row: DescribedFilm) -> list[Film]:
        if by_imdb_id := having.get(OutsideId("imdb_id", row.imdb_id or "")):
            return by_imdb_id
        sharing = having.get(OutsideId("tmdb_id", str(row.tmdb_id)), [])
        # A TMDB id can be shared or misplaced. Where there is doubt, the title must agree.
        if len(sharing) > 1 or (row.imdb_id and any(film.imdb_id for film in sharing)):
            return [film for film in sharing if name_key(film.title) == name_key(row.title)]
        return sharing

    return [[film.id for film in meant(row)] for row in rows]


def _store(site: Site, stated: dict[int, Facts]) -> None:
    for batch in in_batches(list(stated)):
        with site.database.writing() as connection:
            before = films.facts_from(connection, Source.TMDB, batch)
            after = {each: before.get(each, Facts()).updated(stated[each]) for each in batch}
            if after != before:
                films.put_facts(connection, Source.TMDB, after)
                outdate_snapshots(site, connection)
