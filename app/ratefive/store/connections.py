"""The media servers, and members' links to services."""

import secrets
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from ratefive.domain.connections import Account, Handshake, Link, MediaServer, Service
from ratefive.store import site_values
from ratefive.store.site_values import Name
from ratefive.store.tables import connections, media_servers, members, visitors

_LINKS = (
    select(connections, visitors.c.key).join_from(connections, visitors).order_by(connections.c.id)
)


def servers(connection: Connection) -> dict[Service, MediaServer]:
    rows = connection.execute(select(media_servers).order_by(media_servers.c.service)).mappings()
    found = (MediaServer(**{**row, "service": Service(row["service"])}) for row in rows)
    return {server.service: server for server in found}


def put_server(connection: Connection, server: MediaServer) -> None:
    remove_server(connection, server.service)
    connection.execute(insert(media_servers).values(asdict(server)))


def remove_server(connection: Connection, service: Service) -> None:
    connection.execute(delete(media_servers).filter_by(service=service))
    site_values.count_up(connection, Name.LIBRARY_REVISION)


def all_links(connection: Connection) -> list[Link]:
    return [_link(row) for row in connection.execute(_LINKS)]


def links_with_names(connection: Connection) -> list[tuple[Link, str]]:
    """Each with its member's name, in the order of the names."""
    query = _LINKS.join_from(visitors, members).add_columns(members.c.name).order_by(None)
    rows = connection.execute(query.order_by(members.c.folded_name, connections.c.service))
    return [(_link(row), row.name) for row in rows]


def links_of(connection: Connection, member: str) -> dict[Service, Link]:
    links = map(_link, connection.execute(_LINKS.where(visitors.c.key == member)))
    return {link.service: link for link in links}


def link(connection: Connection, link_id: int) -> Link | None:
    row = connection.execute(_LINKS.where(connections.c.id == link_id)).first()
    return _link(row) if row else None


def new_device_id() -> str:
    return secrets.token_hex(16)


def add_link(
    connection: Connection, member: str, service: Service, device_id: str | None = None
) -> Link:
    member_id = select(visitors.c.id).filter_by(key=member).scalar_subquery()
    values = {"member_id": member_id, "service": service, "device_id": device_id or new_device_id()}
    connection.execute(insert(connections).values(values))
    return links_of(connection, member)[service]


def put_handshake(connection: Connection, link_id: int, handshake: Handshake | None) -> None:
    value = asdict(handshake) if handshake else None
    connection.execute(update(connections).filter_by(id=link_id).values(handshake=value))


def put_account(connection: Connection, link_id: int, account: Account) -> None:
    values = {"account_id": account.id, "account_name": account.name, "token": account.token}
    linking = update(connections).filter_by(id=link_id).values(handshake=None, **values)
    connection.execute(linking.values(owns_server=account.owns_server))
    if account.token:  # a media server's
        site_values.count_up(connection, Name.LIBRARY_REVISION)


def put_import(connection: Connection, link_id: int, import_id: int) -> None:
    connection.execute(update(connections).filter_by(id=link_id).values(import_id=import_id))


def remove_link(connection: Connection, link_id: int) -> None:
    _remove_links(connection, connections.c.id == link_id)


def remove_links_of(connection: Connection, member_id: int) -> None:
    _remove_links(connection, connections.c.member_id == member_id)


def _remove_links(connection: Connection, which: ColumnElement[bool]) -> None:
    """Their libraries go with them, for guests too."""
    deleting = delete(connections).where(which).returning(*connections.c["id", "token"])
    with_library = [row.id for row in connection.execute(deleting) if row.token]
    if with_library:
        site_values.count_up(connection, Name.LIBRARY_REVISION)
        if site_values.get(connection, Name.GUESTS_LIBRARY) in with_library:
            site_values.put(connection, Name.GUESTS_LIBRARY, None)


def _link(row: Row[Any]) -> Link:
    account = row.account_id and Account(
        row.account_id, row.account_name, row.token, row.owns_server
    )
    handshake = Handshake(**row.handshake) if row.handshake else None
    service = Service(row.service)
    return Link(row.id, row.key, service, row.device_id, account, handshake, row.import_id)
