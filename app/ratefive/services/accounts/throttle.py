"""Slows down the guessing of passwords and names, counted across all workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from ratefive.domain.errors import TooManyAttemptsError
from ratefive.services.site import Site
from ratefive.store import attempts
from ratefive.store.database import Connection

WINDOW_MINUTES = 10
WRONG_PASSWORDS = 8  # for one account, from one client
WRONG_PASSWORDS_BY_CLIENT = 30  # room for a household behind one address
WRONG_PASSWORDS_BY_ACCOUNT = 100  # any lower, and a few addresses could lock its owner out
SIGN_UPS_BY_CLIENT = 30


@contextmanager
def password_attempt(site: Site, account: str, client: str) -> Iterator[None]:
    """The block raises if the password is wrong.

    The attempt counts before it is checked, so that guesses sent together can't slip through.
    """
    # What is typed as a name may be a password, and a deleted member's name must not stay behind.
    account = site.sign(f"account {account}").hex()
    pair = f"password {account} {client}"
    limits = {
        pair: WRONG_PASSWORDS,
        f"password from {client}": WRONG_PASSWORDS_BY_CLIENT,
        f"password for {account}": WRONG_PASSWORDS_BY_ACCOUNT,
    }
    with site.database.writing() as connection:
        taken = [_take(connection, *each, "wrong passwords") for each in limits.items()]
    yield
    with site.database.writing() as connection:
        # Only this attempt is given back: knowing one password earns no guesses at another.
        attempts.give_back(connection, taken)
        attempts.forget(connection, pair)


def count_sign_up(site: Site, client: str) -> None:
    if site.settings.rate_limits:
        with site.database.writing() as connection:
            _take(connection, f"sign-up from {client}", SIGN_UPS_BY_CLIENT, "sign-ups")


def _take(connection: Connection, counter: str, limit: int, what: str) -> int:
    attempt_id = attempts.take(connection, counter, limit, timedelta(minutes=WINDOW_MINUTES))
    if attempt_id is None:
        raise TooManyAttemptsError(f"Too many {what}; try again in {WINDOW_MINUTES} minutes.")
    return attempt_id
