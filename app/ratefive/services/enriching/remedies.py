"""The ways in which a film that the catalogue lacks may yet arrive, as the site stands now."""

from dataclasses import dataclass

from ratefive.services.accounts import admin_access
from ratefive.services.catalogue.films import item_noun
from ratefive.services.enriching import preferences
from ratefive.services.jobs import runner
from ratefive.services.site import Site

FETCHING_JOBS = ("update", "enrich")


@dataclass(frozen=True)
class Remedies:
    has_admin: bool
    look_ups: bool = False
    weekly: bool = False
    updating: bool = False
    update_failed: bool = False


def available(site: Site) -> Remedies:
    has_admin = admin_access.has_password(site)
    if item_noun(site) != "film":
        return Remedies(has_admin)
    job = runner.status(site)
    fetch = job if job and job.name in FETCHING_JOBS else None
    return Remedies(
        has_admin,
        look_ups=preferences.allows_look_ups(site),
        weekly=preferences.is_weekly(site),
        updating=preferences.is_update_asked_for(site) or bool(fetch and fetch.running),
        update_failed=bool(fetch and fetch.error),
    )
