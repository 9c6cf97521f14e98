"""A member links an account at a service, and unlinks it.

No transaction is open while a service is asked, so each write first checks that nothing has
changed meanwhile.
"""

from dataclasses import dataclass
from enum import Enum, auto

from ratefive.domain.connections import Account, Handshake, Link, MediaServer, Service, ServiceError
from ratefive.domain.errors import NotAllowedError, NotFoundError
from ratefive.outside import letterboxd, media_servers
from ratefive.services.accounts.accounts import Member
from ratefive.services.connections import servers, status
from ratefive.services.site import Site
from ratefive.store import connections, members
from ratefive.store.database import Connection

# For one member and service, in `servers.WINDOW`.
STARTS = 10
SYNCS = 10
CHECKS = 600  # room for two open pages, each asking every few seconds


class Approval(Enum):
    AWAITED = auto()
    GIVEN = auto()
    GIVEN_BY_ANOTHER_ACCOUNT = auto()  # than the one that was linked before
    NOT_ASKED_FOR = auto()  # the code was used, cancelled or replaced on another page


@dataclass(frozen=True)
class ListedLink:
    link: Link
    member_name: str
    status: status.LinkStatus | None  # None until it is first approved


def of_member(site: Site, member: Member) -> dict[Service, ListedLink]:
    links = _links_of(site, member)
    return {service: _listed(site, link, member.name) for service, link in links.items()}


def of_everyone(site: Site) -> list[ListedLink]:
    """By member."""
    with site.database.reading() as connection:
        return [_listed(site, *each) for each in connections.links_with_names(connection)]


def begin(site: Site, member: Member, service: Service) -> None:
    """Gets a new code for the member to approve. An account that is linked stays until they do."""
    server, link = _server(site, service), _links_of(site, member).get(service)
    device_id = link.device_id if link else connections.new_device_id()
    servers.count_request(site, f"link {service} by {member.id}", STARTS)
    handshake = media_servers.checked_client(server, site.settings, device_id).begin_link(server)
    with site.database.writing() as connection:
        if connections.servers(connection).get(service) != server:
            raise ServiceError(f"The admin has just changed {service.title()}; try again.")
        link = _find_or_add(connection, member, service, device_id)
        if link.device_id == device_id:  # or another page got a code first
            connections.put_handshake(connection, link.id, handshake)


def check(site: Site, member: Member, service: Service, code: str) -> Approval:
    """Asks whether the member has approved the code, and links the account if so.

    After a `ServiceError` the code is still open, unless it can never be approved.
    """
    link = _links_of(site, member).get(service)
    if not (link and (handshake := _awaiting(link, code))):
        return Approval.NOT_ASKED_FOR
    server = _server(site, service)
    client = media_servers.client(service, server.address, site.settings, link.device_id)
    servers.count_request(site, f"check {service} by {member.id}", CHECKS)
    try:
        account = client.finish_link(server, handshake)
    except media_servers.ExpiredError:
        cancel(site, member, service, code)
        raise
    if account is None:
        return Approval.AWAITED
    with site.database.writing() as connection:
        current = connections.link(connection, link.id)
        if not current or current.handshake != handshake:
            return Approval.NOT_ASKED_FOR
        link_id = _put_account(site, connection, current, account)
    status.ask_for_sync(site, link_id)
    return Approval.GIVEN if link_id == link.id else Approval.GIVEN_BY_ANOTHER_ACCOUNT


def is_open(site: Site, member: Member, service: Service, code: str) -> bool:
    return _awaiting(_links_of(site, member).get(service), code) is not None


def cancel(site: Site, member: Member, service: Service, code: str) -> None:
    with site.database.writing() as connection:
        link = connections.links_of(connection, member.key).get(service)
        if not (link and _awaiting(link, code)):
            return
        if link.account:
            connections.put_handshake(connection, link.id, None)
        else:
            connections.remove_link(connection, link.id)


def link_letterboxd(site: Site, member: Member, text: str) -> None:
    _check_letterboxd_is_allowed(site)
    name = letterboxd.checked_name(text)
    servers.count_request(site, f"link {Service.LETTERBOXD} by {member.id}", STARTS)
    letterboxd.diary(site.settings, name)  # so that a mistyped name is refused at once
    with site.database.writing() as connection:
        link = _find_or_add(connection, member, Service.LETTERBOXD, connections.new_device_id())
        link_id = _put_account(site, connection, link, Account(name, name))
    status.ask_for_sync(site, link_id)


def sync_now(site: Site, member: Member, service: Service) -> None:
    link = _links_of(site, member).get(service)
    if not (link and link.account):
        raise NotFoundError(f"You have no link to {service.title()}.")
    if service is Service.LETTERBOXD:
        _check_letterboxd_is_allowed(site)
    if not status.of(site, link.id).is_busy:
        servers.count_request(site, f"sync {service} by {member.id}", SYNCS)
        status.ask_for_sync(site, link.id)


def unlink(site: Site, member: Member, service: Service, *, with_entries: bool) -> None:
    with site.database.writing() as connection:
        if not (link := connections.links_of(connection, member.key).get(service)):
            raise NotFoundError(f"You have no link to {service.title()}, so nothing was changed.")
        servers.end_link(site, connection, link, with_entries=with_entries)
    site.database.scrub()


def _awaiting(link: Link | None, code: str) -> Handshake | None:
    """None if the page that shows this code is out of date."""
    return link.handshake if link and link.handshake and link.handshake.code == code else None


def _put_account(site: Site, connection: Connection, link: Link, account: Account) -> int:
    """Returns the link's id. Another account gets a new link: the old one's entries stay as an
    import, and guests don't get to see its library without the admin's say.
    """
    if link.account and link.account.id != account.id:
        servers.end_link(site, connection, link, with_entries=False)
        link = connections.add_link(connection, link.visitor, link.service, link.device_id)
    connections.put_account(connection, link.id, account)
    return link.id


def _find_or_add(connection: Connection, member: Member, service: Service, device_id: str) -> Link:
    if not members.with_id(connection, member.id):
        raise NotAllowedError("Your account has just been deleted.")
    found = connections.links_of(connection, member.key).get(service)
    return found or connections.add_link(connection, member.key, service, device_id)


def _listed(site: Site, link: Link, member_name: str) -> ListedLink:
    return ListedLink(link, member_name, status.of(site, link.id) if link.account else None)


def _links_of(site: Site, member: Member) -> dict[Service, Link]:
    with site.database.reading() as connection:
        return connections.links_of(connection, member.key)


def _server(site: Site, service: Service) -> MediaServer:
    if server := servers.named(site).get(service):
        return server
    raise NotFoundError(f"The admin hasn’t connected a {service.title()} server.")


def _check_letterboxd_is_allowed(site: Site) -> None:
    if not servers.choices(site).allows_letterboxd:
        raise NotAllowedError("The admin doesn’t let this site ask Letterboxd.")
