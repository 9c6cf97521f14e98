"""Where a visitor can watch a film: on a server that has it, or by asking for it."""

from ratefive.domain.films import Film
from ratefive.services.connections import library
from ratefive.services.site import Site, stored_values
from ratefive.store.site_values import Name


def request_address(site: Site, film: Film) -> str | None:
    """Its page in Seerr, for someone whose library lacks it."""
    seerr, held = stored_values(site).get(Name.SEERR_ADDRESS), library.view(site).library
    if seerr and film.tmdb_id and held is not None and film.id not in held:
        return f"{seerr.rstrip('/')}/movie/{film.tmdb_id}"
    return None
