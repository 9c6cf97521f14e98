"""Running a command: its options, its site, and its job."""

import atexit
import gc
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from ratefive import logs
from ratefive.commands.terminal import progress_display
from ratefive.services.datasets import uploads
from ratefive.services.jobs import runner
from ratefive.services.jobs.options import Number, Option
from ratefive.services.site import Site, open_existing_site, open_site
from ratefive.settings import Settings

SECONDS_BETWEEN_LOOKS = 0.25
SECONDS_TO_STOP = 2  # for a cancelled job to reach its next report, and tidy up
Command = Callable[..., None]


def this_site(*, must_exist: bool = False) -> Site:
    settings = Settings.from_environment()
    logs.install(settings)
    site = open_existing_site(settings) if must_exist else open_site(settings)
    click.get_current_context().call_on_close(site.database.close)
    atexit.register(gc.freeze)  # or Python would end by walking every library's objects
    return site


@contextmanager
def as_job(name: str, *, must_exist: bool = False) -> Iterator[runner.Job]:
    """The block ends with `job.succeed`, whose sentence is then printed."""
    site = this_site(must_exist=must_exist)
    with runner.running(site, name) as job, _stoppable(job), progress_display() as show:
        job.show = show
        yield job
    click.echo(job.status.message, err=True)


@contextmanager
def _stoppable(job: runner.Job) -> Iterator[None]:
    """Makes a cancel quick, and says what was finished if the job doesn't reach its end."""
    if runner.Lane.of(job.status.name) is not runner.Lane.MAIN:
        yield
        return
    ended = threading.Event()
    threading.Thread(target=_exit_if_slow_to_cancel, args=(job, ended), daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        if job.status.running and (steps := runner.finished_steps(job.site)):
            click.echo(steps, err=True)


def _exit_if_slow_to_cancel(job: runner.Job, ended: threading.Event) -> None:
    """A silent server or a long sum can put off the next report. Every job is safe to kill."""
    while not runner.is_cancelled(job.site):
        if ended.wait(SECONDS_BETWEEN_LOOKS):
            return
    if not ended.wait(SECONDS_TO_STOP):
        uploads.clear(job.site)
        job.end(runner.State.CANCELLED, str(runner.CancelledError()))
        click.echo(f"{job.status.message} {runner.finished_steps(job.site)}".strip(), err=True)
        os._exit(1)


def with_options(options: Sequence[Option]) -> Callable[[Command], Command]:
    """Adds the options that a service declares, as texts for that service to read."""

    def add_to(command: Command) -> Command:
        for option in reversed(options):
            text = f"{option.help} Default: {option.default}." if option.default else option.help
            metavar = "NUMBER" if isinstance(option, Number) else None
            command = click.option(option.flag, metavar=metavar, help=text)(command)
        return command

    return add_to
