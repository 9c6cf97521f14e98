"""Members whose accounts are linked without a handshake, and syncing them."""

from sqlalchemy import update

from ratefive.domain.connections import Account, Service
from ratefive.services.accounts.accounts import enrol
from ratefive.services.connections import status, syncing
from ratefive.store import connections, members, site_values, tables, visitors
from tests.support.data_sets import quietly


def link_account(site, name, service, account):
    """Returns the link's id."""
    with site.database.writing() as connection:
        if not members.named(connection, name):
            visitors.change_key(connection, enrol(connection, name, name, "no password"), name)
        key = members.named(connection, name).key
        link = connections.links_of(connection, key).get(service)
        link = link or connections.add_link(connection, key, service)
        connections.put_account(connection, link.id, account)
    return link.id


def link_server(site, stand_in, user):
    """For the member of the user's name, who is made if need be, with that name as their key."""
    with site.database.writing() as connection:
        connections.put_server(connection, stand_in.server)
    return link_account(site, user.name, stand_in.service, stand_in.account_of(user))


def link_diary(site, name):
    allow_letterboxd(site, True)
    return link_account(site, name, Service.LETTERBOXD, Account(name, name))


def allow_letterboxd(site, is_allowed):
    with site.database.writing() as connection:
        site_values.put(connection, site_values.Name.LETTERBOXD, is_allowed)


def unlink(site, link_id, *, with_entries):
    with site.database.writing() as connection:
        link = connections.link(connection, link_id)
        syncing.forget(site, connection, link, with_entries=with_entries)
        connection.execute(tables.connections.delete().filter_by(id=link_id))


def sync(site, **options):
    """Fails on a fault of ours, which a sync would only log."""
    told = syncing.sync_all(site, quietly, **options)
    sentences = [status.of(site, each).sentence for each in status.noted_links(site)]
    assert syncing.OUR_FAULT not in sentences
    return told


def backdate(site, entry_id, moment):
    with site.database.writing() as connection:
        connection.execute(update(tables.entries).filter_by(id=entry_id).values(given_at=moment))
