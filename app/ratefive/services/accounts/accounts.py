"""Becoming a member, signing in and out, and leaving.

A `token` is the secret of one session. Only its hash is stored.
"""

import secrets

from ratefive.domain.errors import BadInputError, NotAllowedError
from ratefive.services.accounts import names, passwords, throttle
from ratefive.services.accounts.admission import Admission, admission
from ratefive.services.accounts.passwords import token_hash
from ratefive.services.ratings import merging
from ratefive.services.ratings.entries import new_visitor_key
from ratefive.services.site import Site
from ratefive.store import members, proxy_names, visitors
from ratefive.store.database import Connection
from ratefive.store.members import Member as Member

NO_MATCH = "That name and password don’t go together."


def member_in_session(site: Site, token: str) -> Member | None:
    with site.database.reading() as connection:
        return members.in_session(connection, token_hash(token))


def sign_up(site: Site, guest: str, name: str, password: str, client: str) -> str:
    """The guest becomes a member, with all that they have. Returns a token."""
    check_sign_up_is_open(site)
    name = names.tidy(name)
    throttle.count_sign_up(site, client)
    password_hash = passwords.hashed(password)
    with site.database.writing() as connection:
        return _start_session(connection, enrol(connection, guest, name, password_hash))


def check_sign_up_is_open(site: Site) -> None:
    if admission(site) is not Admission.OPEN:
        raise NotAllowedError("Sign-up is closed; ask the admin for an account.")


def enrol(connection: Connection, guest: str, name: str, password_hash: str) -> int:
    """Returns the new member's id."""
    if members.named(connection, names.folded(name)):
        raise BadInputError(f"The name {name} is taken; choose another.")
    visitor_id = visitors.find_or_create(connection, guest)
    # Or any older copy of the guest's cookie would be the member, without a password.
    visitors.change_key(connection, visitor_id, new_visitor_key())
    members.add(connection, visitor_id, name, names.folded(name), password_hash)
    return visitor_id


def sign_in(site: Site, name: str, password: str, client: str, guest: str | None = None) -> str:
    """Returns a token. All that `guest` has becomes the member's."""
    member = prove(site, name, password, client)
    with site.database.writing() as connection:
        check_unchanged(connection, member)
        if guest:
            merging.merge(connection, guest, member.key)
        return _start_session(connection, member.id)


def sign_out(site: Site, token: str) -> None:
    with site.database.writing() as connection:
        members.delete_session(connection, token_hash(token))


def change_password(
    site: Site, member: Member, old: str, new: str, client: str, proxy_name: str | None = None
) -> str:
    """Ends every session, and returns the token of a new one.

    Whoever knew the old password may have joined by a proxy's name, so only `proxy_name` stays.
    """
    prove(site, member.name, old, client, "That isn’t your current password.")
    password_hash = passwords.hashed(new)
    with site.database.writing() as connection:
        check_unchanged(connection, member)
        members.set_password(connection, member.id, password_hash)
        proxy_names.remove(connection, member.id, unless=proxy_name)
        return _start_session(connection, member.id)


def delete_account(site: Site, member: Member, password: str, client: str) -> None:
    if member.has_password:
        prove(site, member.name, password, client, "That isn’t your password.")
    erase(site, member.id)


def delete_guest(site: Site, guest: str) -> None:
    if (visitor_id := stored_id(site, guest)) is not None:
        erase(site, visitor_id)


def stored_id(site: Site, visitor: str) -> int | None:
    """None while nothing is stored for this key."""
    with site.database.reading() as connection:
        return visitors.find(connection, visitor)


def erase(site: Site, visitor_id: int) -> None:
    with site.database.writing() as connection:
        visitors.delete_visitor(connection, visitor_id)
    site.database.scrub()


def prove(site: Site, name: str, password: str, client: str, refusal: str = NO_MATCH) -> Member:
    folded = names.folded(name)
    with throttle.password_attempt(site, f"member {folded}", client):
        with site.database.reading() as connection:
            member = members.named(connection, folded)
        is_right = passwords.is_right(password, member.password_hash if member else None)
        if not (member and is_right):
            raise BadInputError(refusal)
        return member


def check_unchanged(connection: Connection, member: Member) -> None:
    """Hashing is too slow to hold the write lock for, so a reset may have come in between."""
    if members.with_id(connection, member.id) != member:
        raise BadInputError("The account has just been changed; sign in again.")


def _start_session(connection: Connection, member_id: int) -> str:
    token = secrets.token_urlsafe(24)
    members.add_session(connection, member_id, token_hash(token))
    return token
