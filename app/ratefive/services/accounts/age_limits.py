"""The age that a visitor has set. `Site.limited_to` makes it hold."""

from ratefive.domain.ages import check_age_limit
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service, usable_model
from ratefive.store import visitors


def stored(site: Site, visitor: str) -> int | None:
    with site.database.reading() as connection:
        return visitors.age_limit(connection, visitor)


def save(site: Site, visitor: str, age: int | None) -> None:
    check_age_limit(age)
    with site.database.writing() as connection:
        visitors.set_age_limit(connection, visitor, age)


def can_be_set(site: Site) -> bool:
    """Not where a limit would leave nothing, as on a site of books."""
    return usable_model(site) is not None and model_in_service(site).knows_ages
