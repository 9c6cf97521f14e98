"""Bringing data in: ratings, descriptions and newer films."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from ratefive.commands.running import as_job, this_site, with_options
from ratefive.domain.errors import BadInputError, BusyError, RateFiveError
from ratefive.services.datasets import table_form, uploads
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site


@click.command()
@click.argument("source")
@click.option(
    "--train", "then_train", is_flag=True, help="Train too, and switch only when both are done."
)
@click.option(
    "--items",
    type=click.Path(path_type=Path),
    help="A table of items. SOURCE is then their ratings, as the options below describe.",
)
@with_options(table_form.OPTIONS)
def load(source: str, then_train: bool, items: Path | None, **texts: str | None) -> None:
    """Make a data set the active one. Visitors' ratings stay.

    SOURCE is a MovieLens zip or folder, the name of a release to download, such as ml-32m, or
    `starter` for the data that a new site starts with.
    """
    if items is None and any(texts.values()):
        raise BadInputError("Those options describe tables of your own; give --items too.")
    pair = table_form.parse_pair(items, texts) if items else None
    given = Path(source) if pair else _name_or_path(source)
    with as_job("load") as job:
        from ratefive.services.datasets import replacing

        load_it = replacing.load_and_train if then_train else replacing.load_for_later_training
        try:
            told = load_it(job.site, given, job.report, pair)
        finally:
            uploads.clear(job.site)
        table_form.clear(job.site)
        job.succeed(told)


def _name_or_path(source: str) -> str | Path:
    path = Path(source)
    return path if path.exists() or path.stem != source else source


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
def enrich(files: tuple[Path, ...]) -> None:
    """Describe the films from Kaggle's FILES or, with none, from Wikidata and Wikipedia."""
    from ratefive.services.enriching import from_files, from_wikimedia

    if not files:
        _fetch("enrich", from_wikimedia.enrich_from_wikimedia)
        return
    with as_job("enrich") as job:
        try:
            job.succeed(from_files.enrich_from_files(job.site, files, job.report, _say_skipped))
        finally:
            uploads.clear(job.site)


@click.command()
def update() -> None:
    """Get newer films and descriptions: enrich, load ml-32m, train and match imports again."""
    from ratefive.services.enriching import from_wikimedia

    _fetch("update", from_wikimedia.update)


@click.command()
@click.option("--resume", is_flag=True, help="Only if an update has left films to describe.")
def describe(resume: bool) -> None:
    """Describe the remaining films from Wikidata and Wikipedia, beside any other job."""
    from ratefive.services.enriching import long_tail, publishing, updates

    site = this_site(must_exist=True)
    if not resume:
        updates.require_films(site)
        long_tail.set_wanted(site, True)
    if long_tail.is_wanted(site):
        with as_job("describe") as job:
            job.succeed(long_tail.describe_rest(job.site, job.report))
        with suppress(BusyError):  # then the server does it
            if publishing.is_due(site):
                click.get_current_context().invoke(publish)


@click.command()
def publish() -> None:
    """Publish a snapshot with the films and facts as they are now, without training."""
    from ratefive.services.enriching import retraining

    with as_job("publish", must_exist=True) as job:
        job.succeed(retraining.publish(job.site, job.report))


@click.command()
@click.option("--due", is_flag=True, help="Only the accounts whose turn it is.")
def sync(due: bool) -> None:
    """Bring in what members' Jellyfin, Plex and Letterboxd accounts say, beside any other job."""
    from ratefive.services.connections import syncing

    with as_job("sync", must_exist=True) as job:
        synced = syncing.sync_all(job.site, job.report, only_due=due)
        job.succeed(str(synced))  # a failed job would make the schedule hold back every link
    if synced.failed:
        raise RateFiveError("Not every account is up to date; see the admin's Connections page.")


def _fetch(name: str, work: Callable[[Site, Report], str]) -> None:
    """The job, and then the long tail that it leaves, even if one of its steps failed."""
    from ratefive.services.enriching.from_wikimedia import StepsFailedError

    def describe_rest() -> None:
        try:
            click.get_current_context().invoke(describe, resume=True)
        except BusyError:
            click.echo("The remaining films are being described in the background.", err=True)

    try:
        with as_job(name) as job:
            job.succeed(work(job.site, job.report))
    except StepsFailedError:
        try:
            describe_rest()
        except RateFiveError as error:  # it must not hide the first failure
            click.echo(error, err=True)
        raise
    describe_rest()


def _say_skipped(sentence: str) -> None:
    click.echo(f"Skipped {sentence}", err=True)
