"""The tokens with which a member's scripts use the API.

A token is worked out from a random seed and the site's key. So the seed can travel in a cookie
from the form to the page that shows the token, and the token itself is never kept anywhere.
"""

import secrets

from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import accounts, names
from ratefive.services.accounts.passwords import token_hash
from ratefive.services.site import Site
from ratefive.store import api_tokens, members
from ratefive.store.members import Member

MOST_TOKENS = 10
PREFIX = "ratefive_"  # tells ours from a token that is meant for a proxy


def listed(site: Site, member: Member) -> list[api_tokens.ApiToken]:
    with site.database.reading() as connection:
        return api_tokens.of_member(connection, member.id)


def make(site: Site, member: Member, name: str) -> str:
    """Returns the seed, for `from_seed`."""
    if not names.folded(name):
        raise BadInputError("Give the token a name, such as that of the script that will use it.")
    name, seed = names.tidy(name), secrets.token_hex(32)
    with site.database.writing() as connection:
        accounts.check_unchanged(connection, member)
        theirs = api_tokens.of_member(connection, member.id)
        if any(names.folded(each.name) == names.folded(name) for each in theirs):
            raise BadInputError(f"You have a token named {name}; revoke it, or use another name.")
        if len(theirs) >= MOST_TOKENS:
            raise BadInputError(f"You can have {MOST_TOKENS} tokens; revoke one first.")
        api_tokens.add(connection, member.id, name, token_hash(_token(site, seed)))
    return seed


def from_seed(site: Site, member: Member, seed: str) -> str | None:
    """None if the token is someone else's, or has been revoked."""
    token = _token(site, seed)
    return token if holder(site, token) == member else None


def revoke(site: Site, member: Member, token_id: int) -> None:
    with site.database.writing() as connection:
        api_tokens.remove(connection, member.id, token_id)


def holder(site: Site, token: str) -> Member | None:
    with site.database.reading() as connection:
        member_id = api_tokens.holder_id(connection, token_hash(token))
        return None if member_id is None else members.with_id(connection, member_id)


def _token(site: Site, seed: str) -> str:
    return PREFIX + site.sign(f"API token {seed}")[:20].hex()
