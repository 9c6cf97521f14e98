"""The explore and cluster jobs. Visitors' ratings reach only the map, through the snapshot."""

import math
from datetime import UTC, datetime
from functools import partial

import numpy as np

from ratefive.domain.errors import BadInputError, NotReadyError
from ratefive.domain.wording import plural, with_year
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.datasets.scale import Scale
from ratefive.services.enriching.publishing import serving_snapshot
from ratefive.services.exploring.results import (
    CLUSTER_REPORTS,
    EXPLORATIONS,
    ClusterReport,
    Exploration,
    Label,
)
from ratefive.services.exploring.shelf_names import name_shelves
from ratefive.services.jobs.progress import Report, part, without_library_threads
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service
from ratefive.services.training.training_data import describe
from ratefive.store import data_sets, films
from ratefive.store.data_sets import DataSet
from ratefive_models.data import Ratings, Rows, telling
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.exploring import pairs
from ratefive_models.lab.exploring.cluster_study import study_clusters
from ratefive_models.lab.exploring.fact_study import study_facts
from ratefive_models.lab.exploring.film_map import fit_map
from ratefive_models.lab.exploring.shelves import fit_shelves
from ratefive_models.lab.exploring.statistics import RatedFilms, summarise
from ratefive_models.lab.facts import FactTable

SAMPLED_RATINGS = 2_000_000  # about; more finds pairs for rarer films, and takes longer


@without_library_threads()
def explore(site: Site, report: Report) -> Exploration:
    if (serving := serving_snapshot(site)) is None:
        raise NotReadyError("No snapshot of this data set is in service; run `ratefive train`.")
    model = model_in_service(site)
    report("Reading ratings", 0)
    data_set, film_ids, rated = _read(site)
    facts = FactTable.of(rated.descriptions)

    report("Counting", 0.1)
    stats = summarise(rated, facts)
    report("Filling the shelves", 0.15)
    shelves = fit_shelves(facts, rated)
    shelf_names = name_shelves(
        shelves, rated.descriptions, stats.audience, plural(data_set.item_noun)
    )

    rules = pairs.fit_rules(
        rated.sample, partial(part(report, 0.2, 0.3), "Finding what is loved together")
    )
    rated_alike = pairs.fit_rated_alike(
        rated.sample, partial(part(report, 0.3, 0.6), "Finding what is rated alike")
    )
    report("Drawing the map", 0.6)
    vectors = model.recommender.features.stars.model.vectors[model.rows_of(film_ids.tolist())]
    film_map = fit_map(vectors[:, :-1], stats.audience, facts)  # the last column is all ones
    landmarks = [rated.descriptions[row] for row in film_map.landmarks] if film_map else []

    report("Publishing", 0.99)
    explored = Exploration(
        film_ids,
        data_set.id,
        serving.number,
        data_set.person_count,
        stats,
        shelves,
        shelf_names,
        rules,
        rated_alike,
        [Label(with_year(film.title, film.year), telling(film.genres)) for film in landmarks],
        film_map,
        study_facts(facts, stats),
    )
    EXPLORATIONS.keep(site, explored)
    return explored


@without_library_threads()
def cluster(site: Site, report: Report) -> ClusterReport:
    report("Reading ratings", 0)
    data_set, _, rated = _read(site)
    described = rated.descriptions
    try:
        study = study_clusters(FactTable.of(described), rated, part(report, 0.2, 1))
    except UnfitDataError as error:
        raise BadInputError(f"{error} Load a larger data set.") from error
    titles = [with_year(described[row].title, described[row].year) for row in study.films]
    result = ClusterReport(
        datetime.now(UTC), data_set.name, data_set.fingerprint, len(described), titles, study
    )
    CLUSTER_REPORTS.keep(site, result)
    return result


def _read(site: Site) -> tuple[DataSet, Rows, RatedFilms]:
    """The data set, the ids of its rated films, and those films. The listings hold the counts."""
    with site.database.reading() as connection:
        data_set = active_data_set(connection)
        listings = [
            each for each in data_sets.all_listings(connection, data_set.id) if each.audience
        ]
        film_ids = np.array([each.movie_id for each in listings], np.int32)
        described = films.by_id(connection, film_ids.tolist())
        profiles = data_sets.person_profiles(connection, data_set.id)
        count = math.ceil(data_set.person_count * SAMPLED_RATINGS / data_set.rating_count)
        people = np.sort(np.random.default_rng(0).permutation(data_set.person_count)[:count])
        rows = np.concatenate([*data_sets.read_ratings(connection, data_set.id, people.tolist())])
    sample = Ratings.from_triples(
        np.searchsorted(people, rows["person"]),
        np.searchsorted(film_ids, rows["film_id"]),
        Scale(data_set.lowest_rating, data_set.highest_rating).to_stars(rows["rating"]),
        person_count=len(people),
        film_count=len(film_ids),
    )
    rated = RatedFilms(
        [describe(described[each.movie_id], {}) for each in listings],
        np.array([each.star_counts for each in listings], np.int32),
        sample,
        [profiles[person].groups for person in people],
    )
    return data_set, film_ids, rated
