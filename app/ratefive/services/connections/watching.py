"""Where a visitor can watch a film: on a server that has it, or by asking for it."""

from ratefive.domain.connections import Service
from ratefive.domain.errors import NotFoundError
from ratefive.domain.films import Film
from ratefive.outside.media_servers import play_link
from ratefive.services.connections import library
from ratefive.services.ratings import viewings
from ratefive.services.site import Site, stored_values
from ratefive.store import connections
from ratefive.store.site_values import Name


def servers_having(site: Site, film: Film) -> list[Service]:
    return [item.service for item in library.view(site).items_of(film.id)]


def play_address(site: Site, film: Film, service: Service) -> str:
    """The film's page on that server."""
    items = {item.service: item for item in library.view(site).items_of(film.id)}
    with site.database.reading() as connection:
        server = connections.servers(connection).get(service)
    if server is None or service not in items or not site.offers(film):
        raise NotFoundError(f"{film.title} isn’t in your library.")
    return play_link(server, items[service].item_id)


def note_play(site: Site, visitor: str, film: Film) -> None:
    with site.database.writing() as connection:
        viewings.note(connection, [visitor], film.id)


def request_address(site: Site, film: Film) -> str | None:
    """Its page in Seerr, for someone whose library lacks it."""
    seerr, held = stored_values(site).get(Name.SEERR_ADDRESS), library.view(site).library
    if seerr and film.tmdb_id and held is not None and film.id not in held:
        return f"{seerr.rstrip('/')}/movie/{film.tmdb_id}"
    return None
