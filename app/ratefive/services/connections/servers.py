"""What the admin has chosen: the media servers, Seerr, Letterboxd and what guests see."""

from dataclasses import dataclass, replace
from datetime import timedelta
from urllib.parse import urlsplit

from ratefive.domain.connections import MEDIA_SERVICES, Link, MediaServer, Service, ServiceError
from ratefive.domain.errors import BadInputError, TooManyAttemptsError
from ratefive.outside import media_servers
from ratefive.services.connections import addresses, status, syncing
from ratefive.services.site import Site, stored_values
from ratefive.store import attempts, connections, site_values
from ratefive.store.database import Connection
from ratefive.store.site_values import Name

WINDOW = timedelta(minutes=10)
TESTS = 60  # in a window
USUAL_PORTS = {Service.JELLYFIN: 8096, Service.PLEX: 32400}
_ADMINS_DEVICE = "ratefive-admin"  # it never signs in


@dataclass(frozen=True)
class AdminChoices:
    seerr_address: str | None
    allows_letterboxd: bool
    guests_library: int | None  # the id of a link


def named(site: Site) -> dict[Service, MediaServer]:
    with site.database.reading() as connection:
        return connections.servers(connection)


def find(site: Site, service: Service, address: str, browser_address: str) -> MediaServer:
    """Asks the address which server it is, with no token. Nothing is saved."""
    address = addresses.checked(address)
    for_browsers = addresses.checked(browser_address) if browser_address.strip() else None
    if f".{urlsplit(address).hostname}".endswith(".plex.tv"):
        raise BadInputError("That is Plex’s own site. Give the address of your server.")
    count_request(site, "server test", TESTS)
    try:
        found = media_servers.client(service, address, site.settings, _ADMINS_DEVICE).identify()
    except ServiceError as error:
        raise BadInputError(f"Tried {address}. {error}{_hints(service, address)}") from error
    return replace(found, browser_address=for_browsers)


def links_ended_by(site: Site, server: MediaServer) -> int:
    """How many members would have to link again if this server were saved."""
    with site.database.reading() as connection:
        if _is_the_saved_one(connection, server):
            return 0
        return sum(bool(link.account) for link in _links_to(connection, server.service))


def save(site: Site, server: MediaServer) -> None:
    """Links to another server end in the same step, so that no token goes to this one."""
    with site.database.writing() as connection:
        if not _is_the_saved_one(connection, server):
            _end_links(site, connection, server.service)
        connections.put_server(connection, server)
        kept = _links_to(connection, server.service)
    site.database.scrub()
    for link in kept:
        if link.account:
            status.ask_for_sync(site, link.id)  # the old address may have been failing


def remove(site: Site, service: Service) -> None:
    with site.database.writing() as connection:
        _end_links(site, connection, service)
        connections.remove_server(connection, service)
    site.database.scrub()


def choices(site: Site) -> AdminChoices:
    values = stored_values(site)
    return AdminChoices(
        values.get(Name.SEERR_ADDRESS),
        bool(values.get(Name.LETTERBOXD)),
        values.get(Name.GUESTS_LIBRARY),
    )


def set_seerr(site: Site, text: str) -> None:
    """A blank text removes it. Only browsers go there, so it isn't tested."""
    address = addresses.checked(text) if text.strip() else None
    with site.database.writing() as connection:
        site_values.put(connection, Name.SEERR_ADDRESS, address)
        site_values.count_up(connection, Name.LIBRARY_REVISION)


def allow_letterboxd(site: Site, allowed: bool) -> None:
    with site.database.writing() as connection:
        site_values.put(connection, Name.LETTERBOXD, allowed)


def share_with_guests(site: Site, link_id: int | None) -> None:
    with site.database.writing() as connection:
        shareable = (link.id for link in connections.all_links(connection) if can_be_shared(link))
        if link_id is not None and link_id not in shareable:
            raise BadInputError("That account is no longer linked; choose another.")
        site_values.put(connection, Name.GUESTS_LIBRARY, link_id)
        site_values.count_up(connection, Name.LIBRARY_REVISION)


def can_be_shared(link: Link) -> bool:
    return link.account is not None and link.service in MEDIA_SERVICES


def count_request(site: Site, counter: str, limit: int) -> None:
    """Call it last before asking a service: its write ends the request's read transaction.

    The limit is kept for the service's sake, so no setting lifts it.
    """
    with site.database.writing() as connection:
        if not attempts.take(connection, counter, limit, WINDOW):
            raise TooManyAttemptsError("That was too many tries; wait ten minutes.")


def end_link(site: Site, connection: Connection, link: Link, *, with_entries: bool) -> None:
    if link.account:
        syncing.forget(site, connection, link, with_entries=with_entries)
    connections.remove_link(connection, link.id)


def _end_links(site: Site, connection: Connection, service: Service) -> None:
    for link in _links_to(connection, service):
        end_link(site, connection, link, with_entries=False)


def _links_to(connection: Connection, service: Service) -> list[Link]:
    return [link for link in connections.all_links(connection) if link.service is service]


def _is_the_saved_one(connection: Connection, server: MediaServer) -> bool:
    saved = connections.servers(connection).get(server.service)
    return saved is not None and saved.server_id == server.server_id


def _hints(service: Service, address: str) -> str:
    parts, hints = urlsplit(address), ""
    if parts.scheme == "http" and parts.port is None:
        hints += f" {service.title()} usually needs :{USUAL_PORTS[service]} after its host."
    if parts.hostname in ("localhost", "127.0.0.1", "::1"):
        hints += f" If Rate Five runs in Docker, {parts.hostname} is its own container."
    return hints
