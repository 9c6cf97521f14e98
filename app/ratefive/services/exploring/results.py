"""What the `explore` and `cluster` jobs leave for pages to read."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from ratefive.services.jobs.results import Results
from ratefive.services.site import Site
from ratefive.services.training.film_rows import FilmRows
from ratefive.services.training.model import Model
from ratefive.services.training.snapshots import model_in_service
from ratefive.store import data_sets
from ratefive_models.data import Mask, Rows
from ratefive_models.lab.exploring.results import (
    ClusterStudy,
    Curve,
    FactStudy,
    FilmMap,
    RatedAlike,
    Rules,
    Shelves,
    Statistics,
    Totals,
)
from ratefive_models.topk import best, films_left

__all__ = ["Curve", "FactStudy", "Statistics", "Totals"]


@dataclass(frozen=True)
class Label:
    """Enough of a film to draw a dot for it."""

    title: str  # with its year
    genres: tuple[str, ...]


@dataclass(frozen=True)
class Exploration(FilmRows):
    """All that the Explore pages show, for the films that the data set's people have rated."""

    data_set_id: int
    snapshot: int
    person_count: int
    stats: Statistics
    shelves: Shelves
    shelf_names: list[str]
    rules: Rules
    rated_alike: RatedAlike
    landmarks: list[Label]
    film_map: FilmMap | None = None
    fact_study: FactStudy | None = None

    def offered(self, site: Site) -> Mask:
        """Which of its films suit the site's age limit. None of them is private."""
        if site.age_limit is None:
            return np.ones(len(self.film_ids), np.bool_)
        model = model_in_service(site)
        return self.among(model.film_ids[model.listed])

    def rows_or_lenders(self, model: Model, film_ids: Collection[int]) -> Rows:
        """Each film's row, or for an unrated film its main lender's. -1 where there is neither."""
        own, in_model = self.rows_of(film_ids), model.rows_of(film_ids)
        lenders = model.film_ids[model.recommender.content.cold_start.closest[in_model]]
        return np.where((own < 0) & (in_model >= 0), self.rows_of(lenders), own)

    def best_ids(self, site: Site, count: int) -> list[int]:
        return self.ids_of(best(self.stats.damped_means, films_left(self.offered(site)), count))


@dataclass(frozen=True)
class ClusterReport:
    made_at: datetime
    data_set_name: str
    fingerprint: str
    film_count: int  # from which the sample was drawn
    titles: list[str]  # of the sample
    study: ClusterStudy

    def place_of(self, method: str | None) -> int:
        """The method's place among the clusterings, or 0 for an unknown method."""
        methods = [each.method for each in self.study.clusterings]
        return methods.index(method) if method in methods else 0


EXPLORATIONS = Results("explore", Exploration)
CLUSTER_REPORTS = Results("cluster", ClusterReport)


def current(site: Site) -> Exploration | None:
    """The last results, even from an earlier snapshot, unless they are of another data set."""
    if (explored := EXPLORATIONS.latest(site)) is None:
        return None
    with site.database.reading() as connection:
        active = data_sets.active(connection)
    return explored if active and active.id == explored.data_set_id else None
