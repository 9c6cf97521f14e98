"""Tuned settings that later retrains use, while the data set that they were found on is active."""

from collections.abc import Mapping
from typing import Any

from ratefive.services.site import Site
from ratefive.store import data_sets, site_values
from ratefive.store.data_sets import DataSet
from ratefive.store.site_values import Name


def in_force(site: Site, data_set: DataSet | None = None) -> dict[str, Any]:
    """For the active data set, unless another is given."""
    with site.database.reading() as connection:
        kept = site_values.get(connection, Name.KEPT_SETTINGS)
        data_set = data_set or data_sets.active(connection)
    return (
        kept["settings"] if kept and data_set and kept["data_set"] == data_set.fingerprint else {}
    )


def keep(site: Site, fingerprint: str, settings: Mapping[str, float]) -> None:
    with site.database.writing() as connection:
        kept = {"data_set": fingerprint, "settings": dict(settings)}
        site_values.put(connection, Name.KEPT_SETTINGS, kept)


def forget(site: Site) -> None:
    with site.database.writing() as connection:
        site_values.put(connection, Name.KEPT_SETTINGS, None)
