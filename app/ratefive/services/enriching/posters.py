"""Whether pages show real posters. Those tell another host who is visiting, so it starts off."""

from ratefive.services.site import Site, stored_values
from ratefive.store import site_values


def are_shown(site: Site) -> bool:
    return bool(stored_values(site).get(site_values.Name.POSTERS))


def show(site: Site, shown: bool) -> None:
    with site.database.writing() as connection:
        site_values.put(connection, site_values.Name.POSTERS, shown)
