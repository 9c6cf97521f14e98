"""Backing up, restoring, and moving to another database."""

from pathlib import Path

import click

from ratefive.commands.running import as_job, this_site
from ratefive.domain.errors import BadInputError
from ratefive.services.backups import backups, restoring
from ratefive.services.jobs import runner
from ratefive.settings import Settings


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--daily", is_flag=True, help="Make the daily backup if it is due, as `serve` does.")
def backup(file: Path | None, daily: bool) -> None:
    """Write the whole site to one zip file, while it is in use, and print the file's path.

    Without FILE, it goes to backups/ in the data folder.
    """
    if daily and file:
        raise BadInputError("Daily backups stay in the data folder; give FILE or --daily.")
    site = this_site(must_exist=True)
    if not daily:
        click.echo(backups.back_up(site, file))
        return
    with runner.running(site, "backup") as job:
        if path := backups.back_up_if_due(site):
            click.echo(path)
        job.succeed("The daily backup is up to date.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def restore(file: Path) -> None:
    """Make a site of a backup, in a data folder that holds none."""
    settings = Settings.from_environment()
    has_data_set = restoring.restore(settings, file)
    then = "" if has_data_set else ", which fetches the data set again and trains"
    click.echo(f"Restored to {settings.home}. Next, run `ratefive serve`{then}.", err=True)


@click.command()
@click.argument("url")
def move(url: str) -> None:
    """Move this SQLite site to the empty PostgreSQL database at URL.

    Leave the password out of URL and set PGPASSWORD: other users can see a command's arguments.
    """
    with as_job("move", must_exist=True) as job:
        rows = restoring.move(job.site, url, job.report)
        job.succeed(
            f"Moved {rows:,} rows. Set RATEFIVE_DATABASE_URL to that URL, and restart the site."
        )
