"""The media servers, and members' links to services."""

import secrets
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from ratefive.domain.connections import Account, Handshake, Link, MediaServer, Service
from ratefive.store.tables import connections, media_servers, visitors

_LINKS = select(connections, visitors.c.key).join(visitors).order_by(connections.c.id)


def servers(connection: Connection) -> dict[Service, MediaServer]:
    rows = connection.execute(select(media_servers).order_by(media_servers.c.service)).mappings()
    found = (MediaServer(**{**row, "service": Service(row["service"])}) for row in rows)
    return {server.service: server for server in found}


def put_server(connection: Connection, server: MediaServer) -> None:
    connection.execute(delete(media_servers).filter_by(service=server.service))
    connection.execute(insert(media_servers).values(asdict(server)))


def all_links(connection: Connection) -> list[Link]:
    return [_link(row) for row in connection.execute(_LINKS)]


def links_of(connection: Connection, member: str) -> dict[Service, Link]:
    links = map(_link, connection.execute(_LINKS.where(visitors.c.key == member)))
    return {link.service: link for link in links}


def link(connection: Connection, link_id: int) -> Link | None:
    row = connection.execute(_LINKS.where(connections.c.id == link_id)).first()
    return _link(row) if row else None


def add_link(connection: Connection, member: str, service: Service) -> Link:
    member_id = select(visitors.c.id).filter_by(key=member).scalar_subquery()
    values = {"member_id": member_id, "service": service, "device_id": secrets.token_hex(16)}
    connection.execute(insert(connections).values(values))
    return links_of(connection, member)[service]


def put_account(connection: Connection, link_id: int, account: Account) -> None:
    values = {"account_id": account.id, "account_name": account.name, "token": account.token}
    connection.execute(update(connections).filter_by(id=link_id).values(handshake=None, **values))


def put_import(connection: Connection, link_id: int, import_id: int) -> None:
    connection.execute(update(connections).filter_by(id=link_id).values(import_id=import_id))


def _link(row: Row[Any]) -> Link:
    account = Account(row.account_id, row.account_name, row.token) if row.account_id else None
    handshake = Handshake(**row.handshake) if row.handshake else None
    service = Service(row.service)
    return Link(row.id, row.key, service, row.device_id, account, handshake, row.import_id)
