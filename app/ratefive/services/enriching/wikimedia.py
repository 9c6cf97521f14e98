"""Asks Wikidata and Wikipedia as they wish: by name, one thing at a time, and not too often."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
from werkzeug.http import parse_date

from ratefive.domain.errors import RateFiveError
from ratefive.formats import wikidata, wikipedia
from ratefive.services.jobs.progress import Report
from ratefive.settings import Settings

T = TypeVar("T")
_Check = Callable[[Any], bool]

# Wikimedia allows 200 requests a minute to a client that gives a contact, and 10 to any other.
REQUESTS_A_MINUTE = 180
REQUESTS_A_MINUTE_WITHOUT_CONTACT = 10
SECONDS_TO_CONNECT = 10
SECONDS_TO_ANSWER = 70  # the query service gives up after 60
SECONDS_FOR_A_VISITOR = 10  # to answer, while someone waits for the page
PAUSES = (1, 5, 30, 120, 300)  # seconds before each new try: together they outlast a short outage
LONGEST_PAUSE = 3600  # asked to wait longer, we stop rather than keep other jobs out
SECONDS_BETWEEN_REPORTS = 0.2  # while waiting, so that a cancel is heard
MAXLAG = 5  # seconds: bulk work stands back while Wikipedia's replicas are further behind
MOST_CONTINUATIONS = 2 * wikipedia.MOST_TITLES

_DOWN = {HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE}
_GAVE_UP = {HTTPStatus.INTERNAL_SERVER_ERROR, HTTPStatus.GATEWAY_TIMEOUT}


class UnansweredError(RateFiveError):
    """The service gave no answer, so nothing is known: not even that it lacks a film."""

    def __init__(self, address: str, cause: str, retry_after: float = 0) -> None:
        super().__init__(f"{address} {cause}; try again later, and the job goes on from here.")
        self.retry_after = retry_after  # seconds, if the service asked for a pause


class _PassingError(Exception):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, *, too_slow: bool = False, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.too_slow = too_slow
        self.retry_after = retry_after


class Wikimedia:
    def __init__(self, settings: Settings, report: Report, *, patient: bool = True) -> None:
        """A job is patient. For a visitor who is waiting, each request gets one short try."""
        self._patient = patient
        self._settings = settings
        self._report = report
        self._progress = ("Starting", 0.0)
        limit = REQUESTS_A_MINUTE if settings.contact else REQUESTS_A_MINUTE_WITHOUT_CONTACT
        self._sent_at: deque[float] = deque(maxlen=limit)
        self._reached: set[str] = set()
        self._session = requests.Session()
        contact = settings.contact or "a self-hosted film recommender"
        self._session.headers["User-Agent"] = f"RateFive/{version('ratefive')} ({contact})"

    def close(self) -> None:
        self._session.close()

    def report(self, stage: str, share: float) -> None:
        """The job's `Report`. It is said again during every wait."""
        self._progress = (stage, share)
        self._report(stage, share)

    def select(self, query: Callable[[Sequence[T]], str], about: Sequence[T]) -> wikidata.Answer:
        """Ask Wikidata. A query that takes too long is asked again in halves.

        No rows means that Wikidata knows no such film. Any failure is an `UnansweredError`.
        """
        if not about:
            return []
        address = self._settings.wikidata_url
        form = {"query": query(about), "format": "json"}
        try:
            reply = self._ask("POST", address, wikidata.is_answer, len(about) > 1, data=form)
        except _PassingError:
            half = len(about) // 2
            return self.select(query, about[:half]) + self.select(query, about[half:])
        return wikidata.read_answer(reply)

    def articles(self, titles: Sequence[str]) -> dict[str, wikipedia.Article]:
        address = self._settings.wikipedia_url
        query = wikipedia.articles_query(titles) | (
            {"maxlag": str(MAXLAG)} if self._patient else {}
        )
        parts = []
        continuation: dict[str, Any] = {}
        for _ in range(MOST_CONTINUATIONS):
            reply = self._ask(
                "GET", address, wikipedia.is_articles_answer, params=query | continuation
            )
            parts.append(reply["query"])
            if not (continuation := reply.get("continue", {})):
                return wikipedia.read_articles(titles, parts)
        raise UnansweredError(address, "never ends its answer")

    def search(self, typed: str) -> list[str]:
        """The Wikidata ids of the films that Wikipedia finds for these words."""
        if not (query := wikipedia.search_query(typed)):
            return []
        address = self._settings.wikipedia_url
        reply = self._ask("GET", address, wikipedia.is_search_answer, params=query)
        return wikipedia.read_search(reply)

    def _ask(
        self, method: str, address: str, is_answer: _Check, can_halve: bool = False, **content: Any
    ) -> Any:
        pauses = iter(PAUSES if self._patient else ())
        while True:
            self._wait_for_turn()
            try:
                return self._send(method, address, is_answer, content)
            except _PassingError as failure:
                pause = next(pauses, None)
                if pause is None or failure.retry_after > LONGEST_PAUSE:
                    raise UnansweredError(address, str(failure), failure.retry_after) from None
                why = f"{urlsplit(address).hostname} {failure}; waiting to try again"
                self._wait(max(pause, failure.retry_after), why)
                if failure.too_slow and can_halve:
                    raise

    def _send(self, method: str, address: str, is_answer: _Check, content: dict[str, Any]) -> Any:
        timeout = (
            SECONDS_TO_CONNECT,
            SECONDS_TO_ANSWER if self._patient else SECONDS_FOR_A_VISITOR,
        )
        try:
            response = self._session.request(method, address, timeout=timeout, **content)
        except (requests.ReadTimeout, requests.exceptions.ChunkedEncodingError):
            raise _PassingError("takes too long to answer", too_slow=True) from None
        except requests.RequestException:
            if address in self._reached:
                raise _PassingError("can't be reached") from None
            raise UnansweredError(address, "can't be reached from this machine") from None
        self._reached.add(address)
        return _read(response, address, is_answer)

    def _wait_for_turn(self) -> None:
        is_full = len(self._sent_at) == self._sent_at.maxlen
        self._wait(
            self._sent_at[0] + 60 - time.monotonic() if is_full else 0, "waiting for our turn"
        )
        self._sent_at.append(time.monotonic())

    def _wait(self, seconds: float, why: str) -> None:
        until = time.monotonic() + seconds
        stage, share = self._progress
        while (left := until - time.monotonic()) > 0:
            self._report(f"{stage} ({why})", share)
            time.sleep(min(left, SECONDS_BETWEEN_REPORTS))
        self._report(stage, share)


def _read(response: requests.Response, address: str, is_answer: _Check) -> Any:
    status, retry_after = response.status_code, _retry_after(response)
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        too_slow = b"timed out" in response.content  # as QLever reports it
        cause = f"is too busy to answer (HTTP {status})"
        raise _PassingError(cause, too_slow=too_slow, retry_after=retry_after)
    if status in _DOWN | _GAVE_UP:
        cause = f"is out of order (HTTP {status})"
        raise _PassingError(cause, too_slow=status in _GAVE_UP, retry_after=retry_after)
    if status == HTTPStatus.FORBIDDEN:
        raise UnansweredError(
            address, "refuses the request (HTTP 403), as it may without a contact"
        )
    if status != HTTPStatus.OK:
        raise UnansweredError(address, f"refuses the request (HTTP {status})")
    try:
        reply = response.json()
    except ValueError:
        # When time runs out after an answer has begun, the query service just breaks it off.
        too_slow = response.content.startswith(b"{")
        raise _PassingError("does not answer in JSON", too_slow=too_slow) from None
    if not isinstance(reply, dict) or "error" in reply:  # the Action API's errors are 200s
        raise _PassingError("answers with an error", retry_after=retry_after)
    if not is_answer(reply):
        raise _PassingError("gives an empty answer")
    return reply


def _retry_after(response: requests.Response) -> float:
    """The header holds seconds or a date."""
    text = response.headers.get("Retry-After", "").strip()
    if text.isdecimal():
        return float(text)
    moment = parse_date(text)
    return moment.timestamp() - time.time() if moment else 0
