"""Whether picks can be served."""

from ratefive.services.site import Site
from ratefive.services.training.snapshots import usable_model
from ratefive.store import data_sets


def has_data_set(site: Site) -> bool:
    with site.database.reading() as connection:
        return data_sets.active(connection) is not None


def is_ready(site: Site) -> bool:
    return usable_model(site) is not None and has_data_set(site)
