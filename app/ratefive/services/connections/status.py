"""How each link's last sync went, and when its next is due.

It is kept in files, so that a sync that finds no change writes nothing to the database.
"""

import json
import time
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from ratefive.domain.connections import Link, Service
from ratefive.services.jobs import runner
from ratefive.services.site import Site, stored_values
from ratefive.store import connections
from ratefive.store.files import replace_text
from ratefive.store.site_values import Name

HOUR = 3600
SECONDS_BETWEEN_SYNCS = {
    Service.JELLYFIN: 3 * HOUR,
    Service.PLEX: 3 * HOUR,
    Service.LETTERBOXD: 24 * HOUR,
}
SECONDS_BEFORE_FIRST_RETRY = 300  # doubled with each failure, up to the usual interval
SECONDS_BEFORE_TELLING = 24 * HOUR  # a shorter outage is not worth a line on the picks page
NOTHING_IS_LOST = "Nothing is lost, and it will be tried again."
CUT_OFF = f"The last check was cut off. {NOTHING_IS_LOST}"


class LinkState(StrEnum):
    WAITING = "waiting"  # for its first sync, or for one that was asked for
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    REVOKED = "revoked"  # the member must link the account again


@dataclass(frozen=True)
class Counts:
    """Of the films in the service's last whole answer."""

    films: int = 0
    seen: int = 0  # and not rated
    rated: int = 0
    watchlist: int = 0
    skipped: int = 0  # for want of an outside id


@dataclass(frozen=True)
class LinkStatus:
    state: LinkState = LinkState.WAITING
    sentence: str = "It will be checked in a moment."
    tried_at: float | None = None  # Unix seconds
    counts: Counts = field(default_factory=Counts)
    failures: int = 0  # in a row
    failing_since: float | None = None  # when the first of them began

    @property
    def checked_at(self) -> datetime | None:
        return datetime.fromtimestamp(self.tried_at, UTC) if self.tried_at else None

    @property
    def is_busy(self) -> bool:
        return self.state in (LinkState.WAITING, LinkState.RUNNING)

    @property
    def needs_attention(self) -> bool:
        failing_for = (self.tried_at or 0) - self.failing_since if self.failing_since else 0
        return self.state is LinkState.REVOKED or failing_for > SECONDS_BEFORE_TELLING


def of(site: Site, link_id: int) -> LinkStatus:
    is_asked, last = _asked_path(site, link_id).exists(), _read(site, link_id)
    if is_asked:
        return replace(last, state=LinkState.WAITING, sentence=LinkStatus.sentence)
    if last.state is not LinkState.RUNNING:
        return last
    job = runner.status(site, runner.Lane.SYNC)
    if job and job.running and job.started_at <= (last.tried_at or 0):
        return last
    latest = _read(site, link_id)  # it may have ended just now
    return replace(last, state=LinkState.FAILED, sentence=CUT_OFF) if latest == last else latest


def needing_attention(site: Site, member: str) -> list[Service]:
    """Where the member's link is revoked, or has failed for long."""
    if not _folder(site).exists():  # a site without links saves the query
        return []
    with site.database.reading() as connection:
        links = connections.links_of(connection, member)
    if not stored_values(site).get(Name.LETTERBOXD):
        links.pop(Service.LETTERBOXD, None)  # it is paused, and they can do nothing about that
    return [service for service, link in links.items() if _read(site, link.id).needs_attention]


def is_due(site: Site, link: Link) -> bool:
    last = _read(site, link.id)
    if last.tried_at is None or _asked_path(site, link.id).exists():
        return True
    pause = SECONDS_BETWEEN_SYNCS[link.service]
    if last.failures and last.state is not LinkState.REVOKED:
        pause = min(pause, SECONDS_BEFORE_FIRST_RETRY * 2 ** (last.failures - 1))
    return not 0 <= time.time() - last.tried_at < pause


def ask_for_sync(site: Site, link_id: int) -> None:
    """The schedule starts it within seconds. A file of its own, which no sync overwrites."""
    _folder(site).mkdir(mode=0o700, exist_ok=True)
    _asked_path(site, link_id).touch(mode=0o600)


def note_start(site: Site, link_id: int) -> None:
    """It counts as a failure until it ends, so a sync that gets killed backs off too."""
    last, now = _read(site, link_id), time.time()
    since = last.failing_since or now
    running = LinkStatus(
        LinkState.RUNNING, "Checking now.", now, last.counts, last.failures + 1, since
    )
    _write(site, link_id, running)
    _asked_path(site, link_id).unlink(missing_ok=True)


def note_end(
    site: Site, link_id: int, state: LinkState, sentence: str, counts: Counts | None = None
) -> LinkState:
    """Without `counts`, the last ones stay."""
    last = _read(site, link_id)
    if state is LinkState.FAILED and NOTHING_IS_LOST not in sentence:
        sentence = f"{sentence} {NOTHING_IS_LOST}"
    ended = LinkStatus(state, sentence, time.time(), counts or last.counts)
    if state is not LinkState.DONE:
        ended = replace(ended, failures=last.failures, failing_since=last.failing_since)
    _write(site, link_id, ended)
    return state


def delete(site: Site, link_id: int) -> None:
    _path(site, link_id).unlink(missing_ok=True)
    _asked_path(site, link_id).unlink(missing_ok=True)


def noted_links(site: Site) -> set[int]:
    return {int(path.stem) for path in _folder(site).glob("[0-9]*.*") if path.stem.isdecimal()}


def _read(site: Site, link_id: int) -> LinkStatus:
    try:
        noted = json.loads(_path(site, link_id).read_bytes())
        return LinkStatus(
            **noted | {"state": LinkState(noted["state"]), "counts": Counts(**noted["counts"])}
        )
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return LinkStatus()


def _write(site: Site, link_id: int, status: LinkStatus) -> None:
    _folder(site).mkdir(mode=0o700, exist_ok=True)
    replace_text(_path(site, link_id), json.dumps(asdict(status)))


def _folder(site: Site) -> Path:
    return site.settings.home / "links"


def _path(site: Site, link_id: int) -> Path:
    return _folder(site) / f"{link_id}.json"


def _asked_path(site: Site, link_id: int) -> Path:
    return _folder(site) / f"{link_id}.asked"
