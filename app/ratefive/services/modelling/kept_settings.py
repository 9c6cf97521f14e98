"""Tuned settings that later retrains use, while the data set that they were found on is active."""

from collections.abc import Mapping
from typing import Any

from ratefive.services.site import Site
from ratefive.store import data_sets, site_values
from ratefive.store.site_values import Name


def in_force(site: Site) -> dict[str, Any]:
    with site.database.reading() as connection:
        kept, active = site_values.get(connection, Name.KEPT_SETTINGS), data_sets.active(connection)
    return kept["settings"] if kept and active and kept["data_set"] == active.name else {}


def keep(site: Site, data_set_name: str, settings: Mapping[str, float]) -> None:
    with site.database.writing() as connection:
        kept = {"data_set": data_set_name, "settings": dict(settings)}
        site_values.put(connection, Name.KEPT_SETTINGS, kept)


def forget(site: Site) -> None:
    with site.database.writing() as connection:
        site_values.put(connection, Name.KEPT_SETTINGS, None)
