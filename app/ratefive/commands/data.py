"""Bringing data in."""

from pathlib import Path

import click

from ratefive.commands.running import run_job
from ratefive.services.progress import Report
from ratefive.services.site import Site


@click.command()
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

    run_job("load", work)
