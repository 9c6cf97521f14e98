"""Starting the site, and letting its admin in."""

import sys
from pathlib import Path

import click

from ratefive.commands.running import as_job, this_site
from ratefive.services.site import replace_lost_key
from ratefive.settings import Settings


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets others in.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1, 64))
def serve(host: str, port: int, workers: int) -> None:
    """Serve the site, loading the starter data and training first if need be."""
    from ratefive.services.accounts import admin_access
    from ratefive.web.server import Server

    site = this_site()
    needs_setup = not admin_access.has_password(site)
    site.database.close()  # workers are forked, and must open their own connections
    server = Server(site.settings, host, port, workers)
    click.echo(f"Rate Five is at {server.url}  (data: {site.settings.home})", err=True)
    if needs_setup:  # not through the log's handler, which hides tokens
        click.echo(
            "\nTo set the admin's password and get newer films, open this set-up link:\n\n"
            f"    {server.setup_url}\n\n"
            "Keep it to yourself. From another machine, put in the address that you use for the "
            "site.\n",
            err=True,
        )
    server.run()


@click.command()
@click.option(
    "--key-from",
    "backup",
    metavar="BACKUP",
    type=click.Path(path_type=Path),
    help="Take a lost secret key from this backup.",
)
@click.option(
    "--new-key", is_flag=True, help="Replace a lost secret key. Guests lose their ratings."
)
def prepare(backup: Path | None, new_key: bool) -> None:
    """Load the starter data and train, as far as either is missing. `serve` does this itself."""
    if backup and new_key:
        raise click.UsageError("Give --key-from or --new-key, not both.")
    if backup or new_key:
        replace_lost_key(Settings.from_environment(), backup)
    with as_job("prepare") as job:
        from ratefive.services.jobs import preparing

        preparing.prepare(job.site, job.report)
        job.succeed("Ready.")


@click.command()
def passwd() -> None:
    """Set the admin's password, and sign the admin out everywhere."""
    from ratefive.services.accounts import admin_access

    site = this_site()
    if site.settings.admin_password:
        raise click.ClickException("RATEFIVE_ADMIN_PASSWORD is set, and wins; change or unset it.")
    if sys.stdin.isatty():
        password = click.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    admin_access.set_password(site, password)
    click.echo("The admin password is set. Sign in at /admin/.", err=True)
