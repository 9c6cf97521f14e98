"""Whom the site lets in."""

from enum import StrEnum

from ratefive.services.site import Site, stored_values
from ratefive.store import site_values
from ratefive.store.site_values import Name


class Admission(StrEnum):
    OPEN = "open"
    NO_SIGN_UP = "no-sign-up"  # guests are still welcome
    MEMBERS_ONLY = "members-only"


def admission(site: Site) -> Admission:
    return Admission(stored_values(site).get(Name.ADMISSION) or Admission.OPEN)


def set_admission(site: Site, chosen: Admission) -> None:
    with site.database.writing() as connection:
        site_values.put(connection, Name.ADMISSION, chosen)
