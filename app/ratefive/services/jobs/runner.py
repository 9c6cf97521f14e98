"""Jobs: `ratefive` commands that run one at a time in each lane, and write down their progress.

A job is running exactly while its process holds the lock, so no crash can leave one stuck.
"""

import fcntl
import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import IO

from ratefive.domain.errors import BusyError, RateFiveError, explain
from ratefive.services.jobs.progress import Report, time_left
from ratefive.services.site import Site
from ratefive.store.files import replace_text

# `start` takes the lock and hands it to the child, so no second click fits in between.
INHERITED_LOCK = "RATEFIVE_INHERITED_JOB_LOCK"
SECONDS_BETWEEN_WRITES = 0.25
SECONDS_TO_WAIT_FOR_LOCK = 0.3  # asking whether a job runs takes the lock for an instant
SECONDS_TO_WAIT_FOR_PUBLISHING = 20  # nobody asked for that job, so it should refuse nobody
# Visitors come first. Much nicer, and they would wait for a starved job that holds the write lock.
NICENESS = 8
CANCELLING = "Cancelling"  # the stage that is shown from the click until the job has stopped

logger = logging.getLogger(__name__)


class Lane(StrEnum):
    """Each has a lock and a status of its own, in files of its name."""

    MAIN = "job"
    # The site starts this job by itself, so it gives way to any other, and hides no other's news.
    EXPLORE = "explore"
    DAILY_BACKUP = "daily"  # neither waits for a job nor gives way to one
    DESCRIBE = "describe"  # runs for hours, and pauses during a main job
    PUBLISH = "publish"  # keeps main jobs out for some seconds, but hides no news of theirs
    SYNC = "sync"  # members' linked accounts; like the backup, it neither waits nor gives way

    @classmethod
    def of(cls, job_name: str) -> "Lane":
        own = {lane.value: lane for lane in (cls.EXPLORE, cls.DESCRIBE, cls.PUBLISH, cls.SYNC)}
        return (own | {"backup": cls.DAILY_BACKUP}).get(job_name, cls.MAIN)


class State(StrEnum):
    RUNNING = "running"
    DONE = "done"
    HELD_BACK = "held back"  # done, but its snapshot waits for the admin's word
    FAILED = "failed"
    CANCELLED = "cancelled"
    CUT_OFF = "cut off"


class CancelledError(RateFiveError):
    def __init__(self, message: str = "The job was cancelled.") -> None:
        super().__init__(message)


@dataclass(frozen=True)
class Status:
    name: str
    state: State
    started_at: float  # Unix seconds
    updated_at: float
    stage: str = "Starting"
    share: float = 0.0
    message: str = ""  # how it ended
    left_in_service: int | None = None  # the snapshot, if the message speaks of snapshots

    @property
    def running(self) -> bool:
        return self.state is State.RUNNING

    @property
    def time_left(self) -> str:
        seconds = self.updated_at - self.started_at
        return "" if self.stage == CANCELLING else time_left(seconds, self.share)

    @property
    def error(self) -> str | None:
        return self.message if self.state in (State.FAILED, State.CUT_OFF) else None


class Job:
    def __init__(self, site: Site, name: str) -> None:
        self.site = site
        self.show: Report = lambda _stage, _share: None  # is told of every report
        self._snapshots_before = site.snapshots.numbers()
        self.status = Status(name, State.RUNNING, time.time(), time.time())
        _write(site, self.status)

    def report(self, stage: str, share: float) -> None:
        self.show(stage, share)
        now = time.time()
        if stage == self.status.stage and now - self.status.updated_at < SECONDS_BETWEEN_WRITES:
            return
        if Lane.of(self.status.name) is Lane.MAIN:
            if is_cancelled(self.site):
                raise CancelledError
        elif Lane.of(self.status.name) is Lane.EXPLORE and is_running(self.site):
            raise CancelledError("It gave way to another job; run it again when that has ended.")
        self.status = replace(self.status, stage=stage, share=share, updated_at=now)
        _write(self.site, self.status)

    def succeed(self, message: str) -> None:
        numbers, serving = self.site.snapshots.numbers(), self.site.snapshots.in_service()
        has_trained = Lane.of(self.status.name) is Lane.MAIN and numbers != self._snapshots_before
        if has_trained:
            self.status = replace(self.status, left_in_service=serving)
        self.end(State.HELD_BACK if has_trained and serving != numbers[0] else State.DONE, message)

    def end(self, state: State, message: str) -> None:
        self.status = replace(self.status, state=state, message=message, updated_at=time.time())
        _write(self.site, self.status)


@contextmanager
def running(site: Site, name: str) -> Iterator[Job]:
    """Be the lane's one job. The block calls `succeed` at its end; failures are recorded here."""
    inherited = os.environ.pop(INHERITED_LOCK, None)
    lane = Lane.of(name)
    with os.fdopen(int(inherited), "a") if inherited else _take_lock(site, lane):
        job = Job(site, name)
        try:
            yield job
        except (CancelledError, KeyboardInterrupt) as error:
            job.end(State.CANCELLED, str(error) or str(CancelledError()))
            raise
        except Exception as error:
            with suppress(OSError):  # a full disk must not hide the failure itself
                job.end(State.FAILED, explain(error) or f"{error!r}. See {log_path(site, lane)}.")
            raise


def start(site: Site, name: str, *arguments: str, attached: bool = False) -> None:
    """Run `ratefive NAME ARGUMENTS` in a child process.

    An attached job shares the server's terminal and its Ctrl-C. Any other that the admin asked for
    outlives the server.
    """
    lane = Lane.of(name)
    with (
        _take_lock(site, lane) as lock,
        nullcontext() if attached else log_path(site, lane).open("w") as log,
    ):
        Job(site, name)
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "ratefive", name, *arguments],
            env=site.settings.child_environment() | {INHERITED_LOCK: str(lock.fileno())},
            pass_fds=[lock.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            # Not a session of its own, to which Linux may give an equal share however nice it is.
            process_group=None if attached or lane is Lane.EXPLORE else 0,
        )
        if not attached:
            niceness = os.getpriority(os.PRIO_PROCESS, 0) + NICENESS
            os.setpriority(os.PRIO_PROCESS, child.pid, niceness)
    logger.info("Job %s started.", name)
    threading.Thread(target=_log_end, args=(site, name, child), daemon=True).start()


def _log_end(site: Site, name: str, child: subprocess.Popen[bytes]) -> None:
    started = time.monotonic()
    outcome = f"exit status {child.wait()}."
    with suppress(OSError):
        last = status(site, Lane.of(name))
        if last and last.name == name and not last.running:  # or the next has begun already
            outcome = f"{last.state}. {last.message}"
    logger.info("Job %s ended after %.0f s: %s", name, time.monotonic() - started, outcome)


def status(site: Site, lane: Lane = Lane.MAIN) -> Status | None:
    """The running job, or else the last one."""
    with _path(site, lane, "lock").open("a+") as lock:  # NFS shares a lock only among readers
        # Read while holding the lock, so that no job can start or end in between.
        idle = _try_lock(lock, fcntl.LOCK_SH)
        try:
            written = json.loads(_path(site, lane, "json").read_bytes())
            last = Status(**written | {"state": State(written["state"])})
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return None
        if idle and last.running:
            last = replace(
                last, state=State.CUT_OFF, message="The job was cut off before it ended."
            )
        return _brought_up_to_date(site, last) if lane is Lane.MAIN else last


def _brought_up_to_date(site: Site, last: Status) -> Status:
    if last.running:
        return replace(last, stage=CANCELLING) if is_cancelled(site) else last
    if last.state not in (State.DONE, State.HELD_BACK):
        return replace(last, message=f"{last.message} {finished_steps(site)}".strip())
    if last.left_in_service not in (None, serving := site.snapshots.in_service()):
        return replace(last, message=f"Since then, snapshot {serving} has been put in service.")
    return last


def note_finished(site: Site, step: str) -> None:
    """A sentence on a lasting change, to be told if the job then fails, is cancelled or dies."""
    with _path(site, Lane.MAIN, "finished").open("a", encoding="utf-8") as steps:
        steps.write(f" {step}")


def finished_steps(site: Site) -> str:
    """Those of the running job, or else of the last one. Empty if there are none."""
    try:
        return "Steps finished:" + _path(site, Lane.MAIN, "finished").read_text("utf-8")
    except FileNotFoundError:
        return ""


def is_running(site: Site, lane: Lane = Lane.MAIN) -> bool:
    last = status(site, lane)
    return last is not None and last.running


def cancel(site: Site) -> None:
    """A file reaches the job on any machine; a signal would not."""
    _path(site, Lane.MAIN, "cancel").touch()


def is_cancelled(site: Site) -> bool:
    """Whether the running job, or else the last one, was asked to stop."""
    return _path(site, Lane.MAIN, "cancel").exists()


def log_path(site: Site, lane: Lane = Lane.MAIN) -> Path:
    return _path(site, lane, "log")


@contextmanager
def keeping_jobs_out(site: Site) -> Iterator[None]:
    """For the job that publishes beside the main lane. The last main job's status stays."""
    with _locked(site, Lane.MAIN):
        yield


@contextmanager
def _take_lock(site: Site, lane: Lane) -> Iterator[IO[str]]:
    deadline = time.monotonic() + SECONDS_TO_WAIT_FOR_PUBLISHING
    while lane is Lane.MAIN and time.monotonic() < deadline and is_running(site, Lane.PUBLISH):
        time.sleep(SECONDS_BETWEEN_WRITES)
    with _locked(site, lane) as lock:
        for suffix in ("cancel", "finished"):
            _path(site, lane, suffix).unlink(missing_ok=True)
        yield lock


@contextmanager
def _locked(site: Site, lane: Lane) -> Iterator[IO[str]]:
    with _path(site, lane, "lock").open("a") as lock:
        deadline = time.monotonic() + SECONDS_TO_WAIT_FOR_LOCK
        while not _try_lock(lock, fcntl.LOCK_EX):
            if time.monotonic() > deadline:
                way_out = "wait for it to end" + ", or cancel it" * (lane is Lane.MAIN)
                raise BusyError(f"Another job is running; {way_out}.")
            time.sleep(0.01)
        yield lock


def _try_lock(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _write(site: Site, current: Status) -> None:
    replace_text(_path(site, Lane.of(current.name), "json"), json.dumps(vars(current)))


def _path(site: Site, lane: Lane, suffix: str) -> Path:
    return site.settings.home / f"{lane}.{suffix}"
