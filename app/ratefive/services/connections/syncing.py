"""Brings in what members' linked accounts say: on a schedule, or when one of them asks."""

import logging
from collections import Counter
from dataclasses import dataclass

from ratefive.domain.connections import Account, Link, RevokedError, Service, ServiceError
from ratefive.domain.entries import Kind
from ratefive.domain.errors import BadInputError, NotReadyError
from ratefive.outside import letterboxd, media_servers
from ratefive.services.connections import status
from ratefive.services.connections.linked_imports import LinkedImport, fingerprint_of
from ratefive.services.connections.mirroring import mirror
from ratefive.services.connections.status import Counts, LinkState
from ratefive.services.connections.writing import LinkChangedError
from ratefive.services.enriching.publishing import STORING_A_LIBRARY
from ratefive.services.enriching.updates import require_films
from ratefive.services.jobs.progress import Report, part
from ratefive.services.site import Site
from ratefive.store import connections, imports, library_items, site_values
from ratefive.store.database import Connection

UP_TO_DATE = "Up to date."
NO_FILMS = "The server shows this account no films. What you have watched stays here."
NO_ENTRIES = "The diary has no recent entries."
OUR_FAULT = "Something went wrong on this site. Nothing is lost, and it will be tried again."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Synced:
    """Numbers of links. Each one's own news is in its status."""

    done: int
    failed: int

    def __str__(self) -> str:
        return f"Linked accounts brought up to date: {self.done}. Failed: {self.failed}."


def forget(site: Site, connection: Connection, link: Link, *, with_entries: bool) -> None:
    """For unlinking: call it in the transaction that deletes the link, before that.

    Entries that are kept stay as an ordinary import, which the member can undo.
    """
    if with_entries and link.account:
        server = connections.servers(connection).get(link.service)
        fingerprint = fingerprint_of(link, link.account, server.server_id if server else "")
        # The link may not have taken up its import yet, and two joined members bring one each.
        while import_id := imports.with_fingerprint(connection, link.visitor, fingerprint):
            imports.remove(connection, import_id)
    library_items.remove(connection, link.id)
    status.delete(site, link.id)


def is_due(site: Site) -> bool:
    return any(status.is_due(site, link) for link in _usable_links(site))


def sync_all(site: Site, report: Report, *, only_due: bool = False) -> Synced:
    link_ids = [
        each.id for each in _usable_links(site) if not only_due or status.is_due(site, each)
    ]
    ended = Counter[LinkState | None]()
    for done, link_id in enumerate(link_ids):
        stretch = part(report, done / len(link_ids), (done + 1) / len(link_ids))
        ended[_sync(site, link_id, stretch)] += 1
    return Synced(ended[LinkState.DONE], failed=ended[LinkState.FAILED] + ended[LinkState.REVOKED])


def _usable_links(site: Site) -> list[Link]:
    with site.database.reading() as connection:
        links = [link for link in connections.all_links(connection) if link.account]
        if links and not site_values.get(connection, site_values.Name.LETTERBOXD):
            return [link for link in links if link.service is not Service.LETTERBOXD]
    return links


def _sync(site: Site, link_id: int, report: Report) -> LinkState | None:
    """None if the link has changed meanwhile. No failure of one link keeps the next waiting."""
    status.note_start(site, link_id)  # before the link is read, so that no change goes unnoticed
    link = next((each for each in _usable_links(site) if each.id == link_id), None)
    try:
        if not (link and link.account):
            raise LinkChangedError
        require_films(site)
        take = _take_diary if link.service is Service.LETTERBOXD else _take_library
        return take(site, link, link.account, report)
    except LinkChangedError:
        status.ask_for_sync(site, link_id)
        return None
    except (ServiceError, BadInputError, NotReadyError) as error:
        logger.warning("Link %d failed: %s", link_id, error)
        state = LinkState.REVOKED if isinstance(error, RevokedError) else LinkState.FAILED
        return status.note_end(site, link_id, state, str(error))
    except Exception:
        logger.exception("Link %d failed.", link_id)
        return status.note_end(site, link_id, LinkState.FAILED, OUR_FAULT)


def _take_library(site: Site, link: Link, account: Account, report: Report) -> LinkState:
    with site.database.reading() as connection:
        server = connections.servers(connection).get(link.service)
        if connections.link(connection, link.id) is None:  # the admin has switched servers since
            raise LinkChangedError
    if server is None:
        raise ServiceError(f"This site no longer has a {link.service.title()} server.")
    report(f"Asking {link.service.title()}", 0)
    client = media_servers.checked_client(server, site.settings, link.device_id)
    try:
        listed = list(client.films(account))  # nothing is stored from an answer that breaks off
    except RevokedError:
        mirror(site, link, [])  # the account may no longer see any film
        raise
    items = [each for each in listed if each.imdb_id or each.tmdb_id]
    report(STORING_A_LIBRARY, 0.5)
    copies = mirror(site, link, items)
    taken = LinkedImport.of(site, link, account, server.server_id).take_library(copies)
    counts = _counts(len(copies), taken.kinds, skipped=len(listed) - len(items))
    if not listed:  # as while a server starts, so it is asked again soon
        return status.note_end(site, link.id, LinkState.FAILED, NO_FILMS, counts)
    sentence = UP_TO_DATE
    if taken.held_back:
        sentence = (
            f"{taken.held_back:,} films have lost their marks on the server, which looks like an "
            "accident, so they keep them here. If it was meant, unlink the account, remove its "
            "films and link it again."
        )
    return status.note_end(site, link.id, LinkState.DONE, sentence, counts)


def _take_diary(site: Site, link: Link, account: Account, report: Report) -> LinkState:
    report("Asking Letterboxd", 0)
    diary = letterboxd.diary(site.settings, account.id)
    kinds = LinkedImport.of(site, link, account).take_diary(diary).kinds
    sentence = UP_TO_DATE if diary else NO_ENTRIES
    return status.note_end(site, link.id, LinkState.DONE, sentence, _counts(kinds.total(), kinds))


def _counts(films: int, kinds: Counter[Kind], skipped: int = 0) -> Counts:
    return Counts(films, kinds[Kind.SEEN], kinds[Kind.RATED], kinds[Kind.WATCHLIST], skipped)


def delete_orphaned_statuses(site: Site) -> None:
    noted = status.noted_links(site)  # first, so that a link that is made meanwhile is safe
    with site.database.reading() as connection:
        noted -= {link.id for link in connections.all_links(connection)}
    for link_id in noted:
        status.delete(site, link_id)
