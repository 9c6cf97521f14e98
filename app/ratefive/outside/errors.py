"""The kinds of `ServiceError`. None quotes an address or a reply, which may hold a secret."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from http import HTTPStatus

from ratefive.domain.connections import RevokedError, ServiceError


class ExpiredError(ServiceError):
    """The handshake is over, so asking again won't help."""

    def __init__(self, why: str = "The code has expired; ask for a new one.") -> None:
        super().__init__(why)


class StatusError(ServiceError):
    def __init__(self, service: str, status: int) -> None:
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            what = "is out of order or still starting"
        elif status >= HTTPStatus.BAD_REQUEST:
            what = "refuses the request"
        else:
            what = "redirects to another address, which Rate Five doesn't follow"
        super().__init__(f"{service} {what} (HTTP {status}).")
        self.status = status


class UnreadableError(ServiceError):
    def __init__(self, service: str) -> None:
        super().__init__(
            f"The answer isn't one that {service} would give. "
            "The address may be wrong, or a sign-in page may be in the way."
        )


@contextmanager
def meaning(statuses: Collection[int], error: ServiceError) -> Iterator[None]:
    """Raise `error` in place of a refusal with one of these statuses."""
    try:
        yield
    except StatusError as refusal:
        if refusal.status in statuses:
            raise error from None
        raise


@contextmanager
def noticing_revocation(service: str, identify: Callable[[], object]) -> Iterator[None]:
    """A 401 means that the token is revoked, unless a proxy refuses even what needs no token."""
    try:
        yield
    except StatusError as refusal:
        if refusal.status != HTTPStatus.UNAUTHORIZED:
            raise
        identify()
        raise RevokedError(f"{service} no longer accepts this link; link it again.") from None
