"""What the site holds, in numbers."""

from dataclasses import dataclass

from ratefive.services.site import Site
from ratefive.store import data_sets, entries
from ratefive.store.data_sets import DataSet


@dataclass(frozen=True)
class Overview:
    data_set: DataSet | None
    visitor_count: int  # those with at least one rating
    visitor_rating_count: int


def overview(site: Site) -> Overview:
    with site.database.reading() as connection:
        return Overview(data_sets.active(connection), *entries.count_raters_and_ratings(connection))
