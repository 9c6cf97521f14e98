"""HTTP with a service that may be down, slow or not what it seems."""

import io
import threading
import time
from concurrent.futures import Future
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, NamedTuple

import requests
from urllib3.exceptions import HTTPError, ReadTimeoutError

from ratefive.domain.connections import ServiceError
from ratefive.outside.errors import StatusError

PRODUCT = "Rate Five"  # as a service's list of signed-in devices shows it
VERSION = version("ratefive")
_CHUNK = 65_536


class Limits(NamedTuple):
    """For one request, from looking up the host to the last byte of the reply."""

    seconds: float
    megabytes: int  # unpacked


BRIEF = Limits(seconds=10, megabytes=5)  # someone may be waiting
PATIENT = Limits(seconds=90, megabytes=30)  # a page of films, from a server whose disks were asleep


class LimitedSession(requests.Session):
    """Gives a whole and successful reply within its limits, or raises `ServiceError`."""

    def __init__(self, service: str, limits: Limits) -> None:
        super().__init__()
        self.service = service
        self.limits = limits
        self.headers["User-Agent"] = f"RateFive/{VERSION}"
        self.auth = lambda request: request  # or a ~/.netrc would replace our Authorization

    def get_redirect_target(self, resp: requests.Response) -> None:
        """None is followed: it would take the token to an address that the admin never gave."""

    def request(self, *args: Any, **options: Any) -> requests.Response:
        # A socket's timeout starts again with each byte, and doesn't cover DNS. A thread's does.
        outcome: Future[requests.Response] = Future()

        def fetch() -> None:
            try:
                outcome.set_result(self._fetch(*args, **options))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        try:
            return outcome.result(self.limits.seconds)
        except (TimeoutError, requests.ReadTimeout, ReadTimeoutError):
            what = "takes too long to answer"
        except requests.exceptions.SSLError:
            what = "has no HTTPS certificate that this machine trusts"
        except (OSError, ValueError):
            what = "can't be reached"
        except HTTPError:
            what = "broke off its answer"
        raise ServiceError(f"{self.service} {what}.")

    def _fetch(self, *args: Any, **options: Any) -> requests.Response:
        deadline = time.monotonic() + self.limits.seconds
        options |= {"stream": True, "timeout": self.limits.seconds}
        body = io.BytesIO()
        with super().request(*args, **options) as response:
            if response.status_code >= HTTPStatus.MULTIPLE_CHOICES:
                raise StatusError(self.service, response.status_code)
            while chunk := response.raw.read1(_CHUNK, decode_content=True):
                body.write(chunk)
                if time.monotonic() > deadline:
                    raise TimeoutError
                if body.tell() > self.limits.megabytes * 10**6:
                    raise ServiceError(
                        f"{self.service} sent more than {self.limits.megabytes} MB in one answer."
                    )
        body.seek(0)
        response.raw = body
        return response
