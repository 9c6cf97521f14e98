"""Whether pages show real posters. Those tell another host who is visiting, so it starts off."""

from ratefive.services.site import Site
from ratefive.store import site_values


def are_shown(site: Site) -> bool:
    with site.database.reading() as connection:
        return bool(site_values.get(connection, site_values.Name.POSTERS))


def show(site: Site, shown: bool) -> None:
    with site.database.writing() as connection:
        site_values.put(connection, site_values.Name.POSTERS, shown)
