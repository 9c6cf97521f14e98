"""Whether picks can be served."""

from ratefive.services.site import Site
from ratefive.services.training.snapshots import usable_model
from ratefive.starter import labels
from ratefive.store import data_sets, site_values


def has_data_set(site: Site) -> bool:
    with site.database.reading() as connection:
        return data_sets.active(connection) is not None


def is_ready(site: Site) -> bool:
    return usable_model(site) is not None and has_data_set(site)


def lacks_labels(site: Site) -> bool:
    """Whether this version's labels differ from the site's. Picks are served meanwhile."""
    with site.database.reading() as connection:
        data_set = data_sets.active(connection)
        digest = site_values.get(connection, site_values.Name.LABELS_DIGEST)
    return data_set is not None and data_set.item_noun == "film" and digest != labels.digest()
