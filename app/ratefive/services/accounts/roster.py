"""What the admin can do about visitors."""

from dataclasses import dataclass

from ratefive.domain.errors import NotFoundError
from ratefive.domain.paging import Paging
from ratefive.services.accounts import accounts, names, passwords
from ratefive.services.catalogue.films import check_search_text
from ratefive.services.ratings.entries import new_visitor_key
from ratefive.services.site import Site
from ratefive.store import members, proxy_names, roster
from ratefive.store.roster import Listed

PAGE_SIZE = 25


@dataclass(frozen=True)
class RosterPage:
    rows: list[Listed]
    number: int  # from 1
    page_count: int
    total: int


def page(site: Site, text: str, number: int) -> RosterPage:
    check_search_text(text)
    wanted = names.folded(text)
    with site.database.reading() as connection:
        total = roster.count(connection, wanted)
        paging = Paging.of(total, number, PAGE_SIZE)
        rows = roster.listed(connection, wanted, paging.start, PAGE_SIZE)
    return RosterPage(rows, paging.number, paging.page_count, total)


def find(site: Site, visitor_id: int) -> Listed:
    with site.database.reading() as connection:
        if found := roster.one(connection, visitor_id):
            return found
    raise NotFoundError("There is no such visitor; they may have been removed already.")


def add_member(site: Site, name: str) -> tuple[Listed, str]:
    """Works while sign-up is closed. Returns the member and their password."""
    name, password = names.tidy(name), passwords.made_up()
    password_hash = passwords.hashed(password)
    with site.database.writing() as connection:
        member_id = accounts.enrol(connection, new_visitor_key(), name, password_hash)
    return find(site, member_id), password


def reset_password(site: Site, visitor: Listed) -> str:
    """Ends the member's sessions and their sign-in by a proxy, and returns their new password."""
    password = passwords.made_up()
    password_hash = passwords.hashed(password)
    with site.database.writing() as connection:
        if not members.with_id(connection, visitor.id):
            raise NotFoundError(f"{visitor.label} has no account, and so no password.")
        members.set_password(connection, visitor.id, password_hash)
        proxy_names.remove(connection, visitor.id)
    return password
