"""Opening the site, and running a command as its job."""

from collections.abc import Callable

import click

from ratefive import logs
from ratefive.commands.terminal import progress_display
from ratefive.memory import collect_seldom
from ratefive.services.operations import jobs
from ratefive.services.progress import Report
from ratefive.services.site import Site, open_existing_site, open_site
from ratefive.settings import Settings


def this_site(*, must_exist: bool = False) -> Site:
    settings = Settings.from_environment()
    logs.install(settings)
    collect_seldom()
    return open_existing_site(settings) if must_exist else open_site(settings)


def run_job(name: str, work: Callable[[Site, Report], str], *, must_exist: bool = False) -> None:
    """`work` returns the sentence that says how it went."""
    site = this_site(must_exist=must_exist)
    with jobs.running(site, name) as job, progress_display() as show:

        def report(stage: str, share: float) -> None:
            job.report(stage, share)
            show(stage, share)

        job.end(jobs.State.DONE, work(site, report))
    click.echo(job.status.message, err=True)
