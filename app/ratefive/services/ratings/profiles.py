"""A visitor's age, gender and occupation, from which their first picks can start."""

from ratefive.domain.errors import BadInputError
from ratefive.domain.profiles import NOBODY, Attribute, Profile
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service
from ratefive.store import profiles


def choices(site: Site) -> dict[Attribute, list[str]]:
    """The values that the data set's people have. Empty where it says nothing about them."""
    groups = model_in_service(site).groups
    return {attribute: values for attribute in Attribute if (values := attribute.values_in(groups))}


def stored(site: Site, visitor: str) -> Profile:
    with site.database.reading() as connection:
        return profiles.of(connection, visitor)


def for_picks(site: Site, visitor: str) -> Profile:
    """Most data sets have no use for a profile, and then it isn't read."""
    return stored(site, visitor) if model_in_service(site).groups else NOBODY


def check(site: Site, profile: Profile, kept: Profile = NOBODY) -> None:
    """A value that is `kept` from before stays allowed, whatever the data set."""
    offered = choices(site)
    for attribute in (Attribute.GENDER, Attribute.OCCUPATION):
        values = offered.get(attribute, [])
        if getattr(profile, attribute) not in (None, getattr(kept, attribute), *values):
            advice = f"use one of: {', '.join(values)}" if values else "leave it out"
            raise BadInputError(f"The data set knows no such {attribute}; {advice}.")


def save(site: Site, visitor: str, profile: Profile) -> None:
    check(site, profile, kept=stored(site, visitor))
    with site.database.writing() as connection:
        profiles.put(connection, visitor, profile)
