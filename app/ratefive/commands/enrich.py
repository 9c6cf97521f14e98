"""Descriptions and newer films."""

from pathlib import Path

import click

from ratefive.commands.running import run_job
from ratefive.services.datasets import uploads
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
def enrich(files: tuple[Path, ...]) -> None:
    """Describe the films from Kaggle's FILES or, with none, from Wikidata and Wikipedia."""

    def work(site: Site, report: Report) -> str:
        from ratefive.services.enriching import from_files, from_wikimedia

        if not files:
            return from_wikimedia.enrich_from_wikimedia(site, report)
        try:
            return from_files.enrich_from_files(site, files, report, _say_skipped)
        finally:
            uploads.clear(site)

    run_job("enrich", work)


@click.command()
def update() -> None:
    """Get newer films and descriptions: load ml-32m, train, enrich and match imports again."""

    def work(site: Site, report: Report) -> str:
        from ratefive.services.enriching import from_wikimedia

        return from_wikimedia.update(site, report)

    run_job("update", work)


def _say_skipped(sentence: str) -> None:
    click.echo(f"Skipped {sentence}", err=True)
