"""All that a site does by itself. A new chore is an entry in `CHORES`.

Every worker of every server calls `start`. The one that holds `schedule.lock` does the chores, in
a thread of its own, and another takes over when it dies.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from ratefive.domain.errors import BusyError, StorageError
from ratefive.services.accounts import sent_forms, visits
from ratefive.services.backups import backups
from ratefive.services.connections import syncing
from ratefive.services.enriching import long_tail, look_ups, publishing, updates
from ratefive.services.exploring import upkeep
from ratefive.services.imports import held_files
from ratefive.services.jobs import runner
from ratefive.services.jobs.readiness import is_ready, lacks_labels
from ratefive.services.jobs.runner import Lane, State
from ratefive.services.site import Site
from ratefive.store.files import locked

SECONDS_BETWEEN_ROUNDS = 1
SECONDS_AFTER_A_BUG = 600  # or its traceback would fill the log

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chore:
    name: str  # the job's, if it starts one
    run: Callable[[Site], None]  # the other chores wait for this, so long work is a job
    is_due: Callable[[Site], bool] = lambda _site: True
    every: float = 0  # seconds between checks; 0 is each round
    back_off: Mapping[State, float] = field(default_factory=dict)  # seconds, by how its job ended


CHORES = (
    Chore("update", updates.resume, is_due=updates.should_resume),
    Chore(
        "prepare",
        lambda site: runner.start(site, "prepare", attached=True),
        is_due=lambda site: not is_ready(site) or lacks_labels(site),
        # Long enough to read why it failed, short enough that a mended cause needs no restart.
        back_off={State.FAILED: 30, State.CANCELLED: 30, State.CUT_OFF: 3},
    ),
    Chore("first update", updates.start, is_due=updates.is_asked_for),
    Chore("weekly update", updates.start_weekly, is_due=updates.is_weekly_due, every=60),
    Chore(
        "publish",
        lambda site: runner.start(site, "publish"),
        is_due=publishing.is_due,
        # The pause after one that worked lets a run of look-ups share a snapshot.
        back_off={State.DONE: 30, State.FAILED: 60, State.CUT_OFF: 60},
    ),
    Chore(
        "describe",
        lambda site: runner.start(site, "describe", "--resume"),
        is_due=lambda site: long_tail.is_wanted(site) and not runner.is_running(site),
        every=10,
        back_off={State.FAILED: 3600, State.CUT_OFF: 60},
    ),
    Chore(
        "explore",
        lambda site: runner.start(site, "explore"),
        is_due=upkeep.is_due,
        back_off={State.FAILED: 600, State.CUT_OFF: 60},
    ),
    Chore(
        "backup",
        lambda site: runner.start(site, "backup", "--daily", attached=True),
        is_due=backups.server_should_back_up,
        every=60,
        # Each try on a full disk takes the last of its room for a moment.
        back_off={State.FAILED: 900, State.CUT_OFF: 60},
    ),
    Chore(
        "sync",
        lambda site: runner.start(site, "sync", "--due"),
        is_due=syncing.is_due,
        # Each link has a back-off of its own. These are for a job that got no further.
        back_off={State.FAILED: 60, State.CUT_OFF: 10},
    ),
    Chore("held files", held_files.delete_expired, every=60),
    Chore("failed searches", look_ups.forget_old_searches, every=3600),
    Chore("ended links", syncing.delete_orphaned_statuses, every=600),
    Chore("sent forms", sent_forms.sweep, every=600),
    Chore("absent guests", visits.delete_absent_guests, every=600),
)


def start(site: Site) -> None:
    """For as long as this process lives."""
    in_a_round = threading.Lock()

    def keep_to_it() -> None:
        next_checks: dict[str, float] = {}
        while True:
            # The lock's file can't be made on a full disk.
            with suppress(OSError), locked(site.settings.home / "schedule.lock"):
                while True:
                    with in_a_round:
                        run_due(site, next_checks)
                    time.sleep(SECONDS_BETWEEN_ROUNDS)
            time.sleep(SECONDS_BETWEEN_ROUNDS)

    def before_fork() -> None:
        """With gunicorn's --preload, workers must not inherit a chore's locks or connections."""
        in_a_round.acquire()
        site.database.close()

    os.register_at_fork(
        before=before_fork, after_in_parent=in_a_round.release, after_in_child=in_a_round.release
    )
    threading.Thread(target=keep_to_it, name="schedule", daemon=True).start()


def run_due(site: Site, next_checks: dict[str, float]) -> None:
    """One round. It notes in `next_checks` when to look at each chore again."""
    for chore in CHORES:
        if (now := time.monotonic()) < next_checks.get(chore.name, now):
            continue
        next_checks[chore.name] = now + chore.every
        try:
            if not _job_must_wait(site, chore) and chore.is_due(site):
                chore.run(site)
        except (BusyError, StorageError, OSError) as error:  # such as a full disk, which may pass
            logger.debug("The chore %r waits: %s", chore.name, error)
        except Exception:
            logger.exception("The chore %r failed.", chore.name)
            next_checks[chore.name] = now + SECONDS_AFTER_A_BUG


def _job_must_wait(site: Site, chore: Chore) -> bool:
    """Read from the job's status, so that a back-off outlasts a restart."""
    if not chore.back_off or (last := runner.status(site, Lane.of(chore.name))) is None:
        return False
    pause = chore.back_off.get(last.state, 0) if last.name == chore.name else 0
    return last.running or 0 <= time.time() - last.updated_at < pause
