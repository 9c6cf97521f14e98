"""Moving the site to another database."""

import click

from ratefive.commands.running import run_job
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site


@click.command()
@click.argument("url")
def move(url: str) -> None:
    """Move this SQLite site to the empty PostgreSQL database at URL.

    Leave the password out of URL and set PGPASSWORD: other users can see a command's arguments.
    """

    def work(site: Site, report: Report) -> str:
        from ratefive.services.backups import moving

        rows = moving.move(site, url, report)
        return f"Moved {rows:,} rows. Set RATEFIVE_DATABASE_URL to that URL, and restart the site."

    run_job("move", work, must_exist=True)
