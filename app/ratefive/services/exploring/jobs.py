"""The explore and cluster jobs. Visitors' ratings reach only the map, through the snapshot."""

from datetime import UTC, datetime
from functools import partial

import numpy as np

from ratefive.domain.errors import BadInputError, NotReadyError
from ratefive.domain.wording import plural, with_year
from ratefive.services.exploring.results import (
    CLUSTER_REPORTS,
    EXPLORATIONS,
    ClusterReport,
    Exploration,
    Label,
)
from ratefive.services.exploring.shelf_names import name_shelves
from ratefive.services.exploring.upkeep import snapshot_to_explore
from ratefive.services.jobs.progress import Report, part, without_library_threads
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service
from ratefive.services.training.training_data import gather
from ratefive.store.data_sets import DataSet
from ratefive_models.data import Rows, TrainingData, telling
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.exploring import pairs
from ratefive_models.lab.exploring.cluster_study import study_clusters
from ratefive_models.lab.exploring.fact_study import study_facts
from ratefive_models.lab.exploring.film_map import fit_map
from ratefive_models.lab.exploring.shelves import fit_shelves
from ratefive_models.lab.exploring.statistics import summarise
from ratefive_models.lab.facts import FactTable


@without_library_threads()
def explore(site: Site, report: Report) -> Exploration:
    if (snapshot := snapshot_to_explore(site)) is None:
        raise NotReadyError("No snapshot of this data set is in service; run `ratefive train`.")
    model = model_in_service(site)
    data_set, data, film_ids = _rated_films(site, part(report, 0, 0.25))
    facts = FactTable.of(data.films)

    report("Counting", 0.25)
    stats = summarise(data, facts)
    report("Filling the shelves", 0.3)
    shelves = fit_shelves(facts, data.ratings)
    shelf_names = name_shelves(shelves, data.films, stats.audience, plural(data_set.item_noun))

    panel = pairs.panel_of(data.ratings, data.person_keys)
    rules = pairs.fit_rules(
        panel, partial(part(report, 0.35, 0.4), "Finding what is loved together")
    )
    rated_alike = pairs.fit_rated_alike(
        panel, partial(part(report, 0.4, 0.6), "Finding what is rated alike")
    )
    report("Drawing the map", 0.6)
    vectors = model.recommender.features.stars.model.vectors[model.rows_of(film_ids.tolist())]
    film_map = fit_map(vectors[:, :-1], stats.audience, facts)  # the last column is all ones
    landmarks = [data.films[row] for row in film_map.landmarks] if film_map else []

    report("Publishing", 0.99)
    explored = Exploration(
        film_ids,
        data_set.id,
        snapshot,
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
    data_set, data, _ = _rated_films(site, part(report, 0, 0.2))
    try:
        study = study_clusters(FactTable.of(data.films), data.ratings, part(report, 0.2, 1))
    except UnfitDataError as error:
        raise BadInputError(f"{error} Load a larger data set.") from error
    titles = [with_year(data.films[row].title, data.films[row].year) for row in study.films]
    result = ClusterReport(
        datetime.now(UTC), data_set.name, data_set.fingerprint, len(data.films), titles, study
    )
    CLUSTER_REPORTS.keep(site, result)
    return result


def _rated_films(site: Site, report: Report) -> tuple[DataSet, TrainingData, Rows]:
    gathered = gather(site, report, with_visitors=False)
    rated = np.flatnonzero(gathered.data.ratings.audience()).astype(np.int32)
    return gathered.data_set, gathered.data.of_films(rated), gathered.film_ids[rated]
