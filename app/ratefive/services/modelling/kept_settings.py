"""Tuned settings that later retrains use, while the data set that they were found on is active."""

from collections.abc import Mapping
from typing import Any

from ratefive.services.catalogue.films import is_active
from ratefive.services.site import Site
from ratefive.store import site_values
from ratefive.store.site_values import Name


def in_force(site: Site) -> dict[str, Any]:
    with site.database.reading() as connection:
        kept = site_values.get(connection, Name.KEPT_SETTINGS)
    return kept["settings"] if kept and is_active(site, kept["data_set"]) else {}


def keep(site: Site, fingerprint: str, settings: Mapping[str, float]) -> None:
    with site.database.writing() as connection:
        kept = {"data_set": fingerprint, "settings": dict(settings)}
        site_values.put(connection, Name.KEPT_SETTINGS, kept)


def forget(site: Site) -> None:
    with site.database.writing() as connection:
        site_values.put(connection, Name.KEPT_SETTINGS, None)
