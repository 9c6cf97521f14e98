"""Gathers the store's rows into the arrays that models learn from."""

import zlib
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ratefive.domain.films import Film
from ratefive.domain.origins import main_languages
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.datasets.scale import Scale
from ratefive.services.datasets.staging import Staged
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site
from ratefive.store import data_sets, entries, films, library
from ratefive.store.catalogue import catalogue_audiences
from ratefive.store.data_sets import DataSet
from ratefive.store.database import Connection
from ratefive_models.data import Description, Mask, Ratings, Rows, TrainingData, days_of

MOST_REPEATS_OF_A_TAG = 20  # a tag says little more after this many people have given it


@dataclass(frozen=True)
class Gathered:
    data_set: DataSet
    data: TrainingData
    film_ids: Rows  # (films,) the permanent id of each row, ascending
    listed: Mask  # (films,)
    private: Mask | None  # (films,)
    only_held: Mask | None  # (films,)
    person_ids: list[str]  # the data set's own


def gather(
    site: Site, report: Report, *, with_visitors: bool = True, staged: Staged | None = None
) -> Gathered:
    """From the active data set, or from a staged one as if it were active."""
    report("Reading ratings", 0)
    with site.database.reading() as connection:
        data_set = staged.data_set if staged else active_data_set(connection)
        listed = set(catalogue_audiences(connection, data_set, with_private=True))
        listed.update(staged.additions.film_ids if staged else ())
        given = entries.all_ratings(connection, data_set.item_noun) if with_visitors else []
        # A film that the data set lacks still tells of the taste of the visitor who rated it.
        for_all = listed | {film_id for _, film_id, _ in given}
        ids = sorted(for_all | held_films(connection, data_set))
        film_ids = np.array(ids, np.int32)
        people = data_sets.person_source_ids(connection, data_set.id)
        data = TrainingData(
            ratings=_data_set_ratings(connection, data_set, film_ids, report),
            visitor_ratings=_visitor_ratings(given, film_ids),
            films=descriptions(connection, data_set, ids, staged),
            person_keys=np.array([zlib.crc32(each.encode()) for each in people], np.int64),
            film_keys=film_ids.astype(np.int64),
            groups=[each.groups for each in data_sets.person_profiles(connection, data_set.id)],
        )
        private = private_among(connection, film_ids, _turning_public(connection, staged))
    is_listed = np.array([each in listed for each in ids])
    return Gathered(
        data_set, data, film_ids, is_listed, private, other_than(for_all, film_ids), people
    )


def held_films(connection: Connection, data_set: DataSet) -> set[int]:
    """Their holders can be offered these, even one that only an earlier data set listed."""
    return library.held_films(connection) if data_set.item_noun == "film" else set()


def other_than(these: Collection[int], film_ids: Rows) -> Mask | None:
    others = ~np.isin(film_ids, list(these))
    return others if others.any() else None


def private_among(
    connection: Connection, film_ids: Rows, turning_public: Collection[int] = ()
) -> Mask | None:
    private = library.private_films(connection).difference(turning_public)
    return np.isin(film_ids, list(private)) if private else None


def descriptions(
    connection: Connection, data_set: DataSet, film_ids: list[int], staged: Staged | None = None
) -> list[Description]:
    tags = {each.movie_id: each.tags for each in data_sets.all_listings(connection, data_set.id)}
    known = films.by_id(connection, film_ids, _turning_public(connection, staged))
    revised = (staged.revised(known[each]) if staged else known[each] for each in film_ids)
    return [describe(film, tags.get(film.id, {})) for film in revised]


def _turning_public(connection: Connection, staged: Staged | None) -> set[int]:
    """The films that a staged data set will list or add, private or not."""
    if staged is None:
        return set()
    return {*data_sets.audiences(connection, staged.data_set.id), *staged.additions.film_ids}


def _data_set_ratings(
    connection: Connection, data_set: DataSet, film_ids: Rows, report: Report
) -> Ratings:
    scale = Scale(data_set.lowest_rating, data_set.highest_rating)
    row_of = np.zeros(film_ids[-1] + 1, np.int32)
    row_of[film_ids] = np.arange(len(film_ids))
    lengths = np.zeros(data_set.person_count, np.int64)
    rows = np.empty(data_set.rating_count, np.int32)
    stars = np.empty(data_set.rating_count, np.float32)
    days = np.empty(data_set.rating_count, np.uint16)
    done = 0
    for batch in data_sets.read_ratings(connection, data_set.id, range(data_set.person_count)):
        place = slice(done, done + len(batch))
        rows[place], stars[place] = row_of[batch["film_id"]], scale.to_stars(batch["rating"])
        days[place] = days_of(batch["rated_at"])
        np.add.at(lengths, batch["person"], 1)
        done = place.stop
        report("Reading ratings", done / data_set.rating_count)
    starts = np.concatenate(([0], np.cumsum(lengths)))
    return Ratings(starts, rows, stars, len(film_ids), days if days.any() else None)


def _visitor_ratings(given: list[tuple[int, int, float]], film_ids: Rows) -> Ratings:
    visitor_ids, rated, stars = np.array(given, np.float64).reshape(-1, 3).T
    raters, people = np.unique(visitor_ids, return_inverse=True)
    rows = np.searchsorted(film_ids, rated)
    return Ratings.from_triples(
        people, rows, stars, person_count=len(raters), film_count=len(film_ids)
    )


def describe(film: Film, given: Mapping[str, int]) -> Description:
    """`given` has how many people gave each tag."""
    tags = Counter({tag: min(count, MOST_REPEATS_OF_A_TAG) for tag, count in given.items()})
    return Description(
        title=film.title,
        year=film.year,
        genres=film.genres,
        directors=film.facts.directors,
        writers=film.facts.writers,
        cast=film.facts.cast,
        tags=(*tags.elements(), *film.facts.keywords),
        summary=" ".join(dict.fromkeys(filter(None, (film.facts.premise, film.facts.summary)))),
        runtime=film.facts.runtime,
        languages=main_languages(film.facts),
        budget=film.facts.budget,
        revenue=film.facts.revenue,
        countries=film.facts.countries,
        leads=film.facts.leads,
        min_age=film.facts.min_age,
        series=film.facts.series,
        series_place=film.facts.series_place,
        moods=film.facts.moods,
        seen=film.facts.seen,
        regard=film.facts.regard,
        key=film.id,
        fans_love=film.facts.fans_love,
    )
