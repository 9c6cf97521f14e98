"""Slows down the guessing of passwords, counted across all workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from ratefive.errors import TooManyAttemptsError
from ratefive.services.site import Site
from ratefive.store import attempts

WRONG_PASSWORDS = 8
WINDOW_MINUTES = 10


@contextmanager
def password_attempt(site: Site, account: str, client: str) -> Iterator[None]:
    """The block raises if the password is wrong.

    The attempt counts before it is checked, so that guesses sent together can't slip through.
    """
    counter = f"password {account} {client}"
    with site.database.writing() as connection:
        if not attempts.take(
            connection, counter, WRONG_PASSWORDS, timedelta(minutes=WINDOW_MINUTES)
        ):
            raise TooManyAttemptsError(
                f"Too many wrong passwords; try again in {WINDOW_MINUTES} minutes."
            )
    yield
    with site.database.writing() as connection:
        attempts.forget(connection, counter)
