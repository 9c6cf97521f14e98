"""Loads a data set beside the active one, and switches to it in one step."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ratefive import starter
from ratefive.domain.entries import HALF_STARS
from ratefive.domain.errors import StorageError
from ratefive.domain.films import Facts, Source
from ratefive.domain.wording import plural
from ratefive.formats.movielens import read_data_set
from ratefive.formats.own_tables import read_tables
from ratefive.formats.records import DataSetFile, ListedFilm, TablePair
from ratefive.services.datasets import downloads, labelling
from ratefive.services.datasets.releases import STARTER, release_named
from ratefive.services.datasets.scale import Scale
from ratefive.services.datasets.staging import Staged
from ratefive.services.imports.rematching import match_again
from ratefive.services.jobs import runner
from ratefive.services.jobs.progress import Report, part
from ratefive.services.matching.identity import Identities, identify
from ratefive.services.site import Site, adding_films
from ratefive.store import data_sets, films, library, site_values
from ratefive.store.data_sets import RATING_ROW, RATINGS_PER_TRANSACTION, DataSet, Listing
from ratefive.store.database import in_batches

MOST_TAGS = 60  # for each film; the rest are one person's notes
# How much of a large load's time has passed after each step.
READ, RECOGNISED, LISTED, STORED = 0.33, 0.47, 0.57, 0.97


def load(site: Site, source: str | Path, report: Report, pair: TablePair | None = None) -> DataSet:
    """Switch to a data set without training on it. The arguments are those of `stage`."""
    with stage(site, source, report, pair) as staged:
        with site.database.writing() as connection:
            staged.activate(connection)
        runner.note_finished(site, announcement(staged.data_set))
    match_again(site, part(report, 1, 1))
    return staged.data_set


def load_starter(site: Site, report: Report) -> DataSet:
    return load(site, STARTER, report)


def load_missing(site: Site, report: Report) -> DataSet:
    """The starter or, after a restore, the release that the backup left out."""
    with site.database.reading() as connection:
        name = site_values.get(connection, site_values.Name.FETCHABLE_DATA_SET)
    return load_starter(site, report) if name in (None, starter.NAME) else load(site, name, report)


@contextmanager
def stage(
    site: Site, source: str | Path, report: Report, pair: TablePair | None = None
) -> Iterator[Staged]:
    """Store a data set for the block to activate. Whichever is inactive afterwards is deleted.

    `source` is the name of the starter or of a MovieLens release, or the path of a release. With
    `pair`, it is the path of the ratings.
    """
    try:
        yield _store_source(site, source, report, pair)
    finally:
        with suppress(StorageError):  # the next load tries again
            data_sets.remove_inactive(site.database)


def announcement(loaded: DataSet) -> str:
    return (
        f"Loaded {loaded.name}: {loaded.rating_count:,} ratings of {loaded.film_count:,} "
        f"{plural(loaded.item_noun)} by {loaded.person_count:,} people."
    )


def _store_source(site: Site, source: str | Path, report: Report, pair: TablePair | None) -> Staged:
    if pair:
        return _store(site, read_tables(Path(source), pair, _start_reading(report)), report)
    if source == STARTER:
        file = read_data_set(starter.RATINGS_ARCHIVE, _start_reading(report))
        return _store(site, replace(file, name=starter.NAME), report, starter.NAME)
    fetchable = None
    if isinstance(source, str):
        release = release_named(source)
        source, fetchable = downloads.fetch(site, release, part(report, 0, 0.3)), release.name
        report = part(report, 0.3, 1)
    return _store(site, read_data_set(source, _start_reading(report)), report, fetchable)


def _start_reading(report: Report) -> Callable[[float], None]:
    reading = partial(part(report, 0, READ), "Reading the data set")
    reading(0)
    return reading


def _store(site: Site, file: DataSetFile, report: Report, fetchable: str | None = None) -> Staged:
    report("Recognising titles", READ)
    data_sets.remove_inactive(site.database)
    with adding_films(site):
        identities = _identify(site, file)
        _add_new_films(site, identities, file.item_noun)
    _attach_facts(site, Source.STARTER, _starter_facts(file, identities))
    new_ids = {film.id for film in identities.new_films}
    own_facts = _changed_own_facts(site, file, identities)
    _attach_facts(site, Source.DATA_SET, [each for each in own_facts if each[0] in new_ids])

    report("Storing ratings", RECOGNISED)
    rows = _latest_ratings(file, identities)
    listings = _listings(file, identities, rows)
    data_set = _add_data_set(site, file, listings, len(rows))
    for start in range(0, len(rows), RATINGS_PER_TRANSACTION):
        report("Storing ratings", LISTED + (STORED - LISTED) * start / len(rows))
        batch = slice(start, start + RATINGS_PER_TRANSACTION)
        with site.database.writing() as connection:
            data_sets.add_ratings(connection, data_set.id, rows[batch])

    changed_films = {film.id: film for film in identities.changed_films}
    return Staged(
        data_set,
        fetchable,
        changed_films,
        changed_facts={film_id: facts for film_id, facts in own_facts if film_id not in new_ids},
        new_aliases=[alias for alias in identities.new_aliases if alias[1] not in new_ids],
        additions=labelling.store_labels(site, data_set, set(identities.film_ids), changed_films),
    )


def _identify(site: Site, file: DataSetFile) -> Identities:
    with site.database.reading() as connection:
        known = films.all_without_facts(connection, file.item_noun)
        aliases, first_new_id = films.all_aliases(connection), films.next_id(connection)
        return identify(file.films, known, aliases, first_new_id, library.private_films(connection))


def _add_new_films(site: Site, identities: Identities, item_noun: str) -> None:
    """No catalogue lists these before the switch, and a later load finds them if it never comes."""
    aliases = defaultdict(list)
    for alias in identities.new_aliases:
        aliases[alias[1]].append(alias)
    for batch in in_batches(identities.new_films):
        with site.database.writing() as connection:
            films.add(connection, batch, item_noun)
            films.add_aliases(connection, [alias for film in batch for alias in aliases[film.id]])


def _starter_facts(file: DataSetFile, identities: Identities) -> list[tuple[int, Facts]]:
    by_imdb_id = starter.read_facts()
    return [
        (film_id, by_imdb_id[film.imdb_id])
        for film, film_id in zip(file.films, identities.film_ids, strict=True)
        if film.imdb_id in by_imdb_id
    ]


def _changed_own_facts(
    site: Site, file: DataSetFile, identities: Identities
) -> list[tuple[int, Facts]]:
    stated = {
        film_id: Facts(summary=film.summary, directors=film.creators)
        for film, film_id in zip(file.films, identities.film_ids, strict=True)
        if film.summary or film.creators
    }
    with site.database.reading() as connection:
        stored = films.facts_from(connection, Source.DATA_SET, stated)
    return [(film_id, facts) for film_id, facts in stated.items() if facts != stored.get(film_id)]


def _attach_facts(site: Site, source: Source, stated: list[tuple[int, Facts]]) -> None:
    for batch in in_batches(stated):
        with site.database.writing() as connection:
            films.put_facts(connection, source, dict(batch))


def _latest_ratings(file: DataSetFile, identities: Identities) -> NDArray[np.void]:
    """Sorted by person and film. Of one person's ratings for one film, the latest stays."""
    film_ids = np.array(identities.film_ids, np.int32)
    kept = _latest_of_each_pair(file, film_ids)
    rows = np.empty(len(kept), RATING_ROW)
    rows["person"] = file.person_rows[kept]
    rows["film_id"] = film_ids[file.film_rows[kept]]
    rows["rating"] = file.values[kept]
    rows["rated_at"] = file.rated_at[kept]
    return rows


def _latest_of_each_pair(file: DataSetFile, film_ids: NDArray[np.int32]) -> NDArray[np.intp]:
    """Files come nearly in order, which sorting by time would undo, so only repeats are."""
    pairs = file.person_rows.astype(np.int64) << 32
    pairs |= film_ids[file.film_rows]
    order = np.argsort(pairs, kind="stable")
    pairs.sort(kind="stable")
    is_last = np.append(pairs[1:] != pairs[:-1], True)
    repeats = np.flatnonzero(~(is_last & np.roll(is_last, 1)))
    by_time = np.lexsort((file.rated_at[order[repeats]], pairs[repeats]))
    order[repeats] = order[repeats[by_time]]
    latest: NDArray[np.intp] = order[is_last]
    return latest


def _listings(file: DataSetFile, identities: Identities, rows: NDArray[np.void]) -> list[Listing]:
    steps = len(HALF_STARS)
    step = np.rint(Scale(*file.scale).to_stars(rows["rating"]) * 2).astype(np.int32) - 1
    cells = (max(identities.film_ids) + 1) * steps
    counts = np.bincount(rows["film_id"] * steps + step, minlength=cells).reshape(-1, steps)
    listed_as: defaultdict[int, list[ListedFilm]] = defaultdict(list)
    for film, film_id in zip(file.films, identities.film_ids, strict=True):
        listed_as[film_id].append(film)
    return [
        Listing(
            film_id,
            source_ids=[film.source_id for film in twins],
            audience=int(counts[film_id].sum()),
            star_counts=counts[film_id].tolist(),
            tags=dict(
                sum((Counter(dict(f.tags)) for f in twins), Counter()).most_common(MOST_TAGS)
            ),
        )
        for film_id, twins in listed_as.items()
    ]


def _add_data_set(
    site: Site, file: DataSetFile, listings: list[Listing], rating_count: int
) -> DataSet:
    with site.database.writing() as connection:
        data_set = data_sets.add(
            connection,
            name=file.name,
            item_noun=file.item_noun,
            lowest_rating=file.scale[0],
            highest_rating=file.scale[1],
            film_count=len(listings),
            person_count=len(file.people),
            rating_count=rating_count,
            loaded_at=datetime.now(UTC),
            is_movielens=file.is_movielens,
        )
    for some_listings in in_batches(listings):
        with site.database.writing() as connection:
            data_sets.add_listings(connection, data_set.id, some_listings)
    for rows in in_batches(range(len(file.people))):
        people = [{"id": row, **vars(file.people[row])} for row in rows]
        with site.database.writing() as connection:
            data_sets.add_people(connection, data_set.id, people)
    return data_set
