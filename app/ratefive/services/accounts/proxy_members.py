"""Members whom a proxy signs in.

A `proxy_name` is what the proxy calls someone. It is compared exactly, and never with members'
own names: whoever can register "Ann" at the proxy need not be the Ann who is a member here.
"""

from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import accounts, names, passwords
from ratefive.services.accounts.accounts import Member
from ratefive.services.ratings import merging
from ratefive.services.ratings.entries import new_visitor_key
from ratefive.services.site import Site
from ratefive.store import connections, members, proxy_names, site_values
from ratefive.store.database import Connection


def find(site: Site, proxy_name: str) -> Member | None:
    with site.database.reading() as connection:
        return members.with_proxy_name(connection, proxy_name)


def is_taken(site: Site, name: str) -> bool:
    with site.database.reading() as connection:
        return members.named(connection, names.folded(name)) is not None


def enter(site: Site, proxy_name: str, name: str, guest: str | None = None) -> None:
    """Makes them a member called `name`, unless they are one. All that `guest` has is theirs."""
    if not find(site, proxy_name):
        accounts.check_sign_up_is_open(site)
    with site.database.writing() as connection:
        if member := members.with_proxy_name(connection, proxy_name):
            if guest:
                merging.merge(connection, guest, member.key)
            return
        key = guest or new_visitor_key()
        member_id = accounts.enrol(connection, key, names.tidy(name), passwords.NONE)
        proxy_names.put(connection, member_id, proxy_name)


def join(
    site: Site, proxy_name: str, name: str, password: str, client: str, guest: str | None = None
) -> None:
    """From now on, the proxy signs them in as the member whose password they know.

    That member gets all that `guest` has, and all of an account that the proxy made meanwhile.
    """
    member = accounts.prove(site, name, password, client)
    with site.database.writing() as connection:
        accounts.check_unchanged(connection, member)
        earlier = members.with_proxy_name(connection, proxy_name)
        if earlier and earlier != member:
            if earlier.has_password:
                raise BadInputError(f"Your sign-in belongs to {earlier.name} already.")
            _remove_unapproved_links(connection, member)
            merging.merge(connection, earlier.key, member.key)
            site_values.count_up(connection, site_values.Name.LIBRARY_REVISION)
        if guest:
            merging.merge(connection, guest, member.key)
        proxy_names.put(connection, member.id, proxy_name)


def _remove_unapproved_links(connection: Connection, member: Member) -> None:
    """In a merge the member's link to a service stays, and would push out one that works."""
    for link in connections.links_of(connection, member.key).values():
        if not link.account:
            connections.remove_link(connection, link.id)
