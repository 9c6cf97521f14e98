"""The `ratefive` command. Results go to standard output, and all else to standard error.

Commands import their service when they run, so that none waits for another's libraries.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import click

from ratefive.errors import explain
from ratefive.services.modelling.options import OPTIONS, parse_options
from ratefive.services.operations import jobs
from ratefive.services.progress import Report
from ratefive.services.site import Site, open_site
from ratefive.settings import Settings, help_by_variable
from ratefive.terminal import progress_display


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except Exception as error:
            if sentence := explain(error):
                raise click.ClickException(sentence) from error
            raise

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Settings, as environment variables"):
            formatter.write_dl(list(help_by_variable().items()))


def _site() -> Site:
    return open_site(Settings.from_environment())


def _run_job(name: str, work: Callable[[Site, Report], str]) -> None:
    """`work` returns the sentence that says how it went."""
    site = _site()
    with jobs.running(site, name) as job, progress_display() as show:

        def report(stage: str, share: float) -> None:
            job.report(stage, share)
            show(stage, share)

        job.end(jobs.State.DONE, work(site, report))
    click.echo(job.status.message, err=True)


def _training_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        command = click.option(option.flag, metavar="NUMBER", help=option.help)(command)
    return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ratefive")
def main() -> None:
    """Rate five films, and get five that you will love."""


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets others in.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1, 64))
def serve(host: str, port: int, workers: int) -> None:
    """Serve the site, loading the starter data and training first if need be."""
    from ratefive.web.server import Server

    site = _site()
    site.database.close()  # workers are forked, and must open their own connections
    server = Server(site.settings, host, port, workers)
    click.echo(f"Rate Five is at {server.url}  (data: {site.settings.home})", err=True)
    server.run()


@main.command()
def prepare() -> None:
    """Load the starter data and train, as far as either is missing. `serve` does this itself."""

    def work(site: Site, report: Report) -> str:
        from ratefive.services.operations import preparing

        preparing.prepare(site, report)
        return "Ready."

    _run_job("prepare", work)


@main.command()
@click.argument("source", type=click.Path(path_type=Path))
def load(source: Path) -> None:
    """Make a MovieLens zip or folder the active data set. Visitors' ratings stay."""

    def work(site: Site, report: Report) -> str:
        from ratefive.services.catalogue import loading

        loaded = loading.load(site, source, report)
        return (
            f"Loaded {loaded.name}: {loaded.rating_count:,} ratings of {loaded.film_count:,} "
            f"films by {loaded.person_count:,} people. Next, run `ratefive train`."
        )

    _run_job("load", work)


@main.command()
@_training_options
def train(**texts: str | None) -> None:
    """Train, score and publish a snapshot. Running servers pick it up."""
    options = parse_options(texts)

    def work(site: Site, report: Report) -> str:
        from ratefive.services.modelling import training

        snapshot = training.train(site, options, report)
        if snapshot.record.held_back:
            return (
                f"Snapshot {snapshot.number} waits for your word: {snapshot.record.held_back} "
                f"Put it in service on the admin page, or with `ratefive use {snapshot.number}`."
            )
        rmse = snapshot.record.scores.get("rmse")
        scored = f", with a held-out RMSE of {rmse:.3f}" if rmse is not None else ""
        return f"Snapshot {snapshot.number} is in service{scored}."

    _run_job("train", work)


@main.command()
@click.argument("number", type=int)
def use(number: int) -> None:
    """Put a snapshot in service: an earlier one, or one that was held back."""
    from ratefive.services.modelling import snapshots

    snapshots.put_in_service(_site(), number)
    click.echo(f"Snapshot {number} is in service.", err=True)


@main.command()
@click.argument("pairs", type=click.File("rb"))
def predict(pairs: IO[bytes]) -> None:
    """Add a predicted rating to each row of a userId,movieId table."""
    from ratefive.services.recommending import predicting

    result = predicting.predict(_site(), pairs.read())
    click.echo(result.table, nl=False)
    click.echo(
        f"Predicted {result.row_count:,} rows: {result.unknown_people:,} with an unknown person, "
        f"{result.unknown_films:,} with an unknown film.",
        err=True,
    )


@main.command()
def passwd() -> None:
    """Set the admin's password, and sign the admin out everywhere."""
    from ratefive.services.operations import admin_access

    site = _site()
    if site.settings.admin_password:
        raise click.ClickException("RATEFIVE_ADMIN_PASSWORD is set, and wins; change or unset it.")
    if sys.stdin.isatty():
        password = click.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    admin_access.set_password(site, password)
    click.echo("The admin password is set. Sign in at /admin/.", err=True)
