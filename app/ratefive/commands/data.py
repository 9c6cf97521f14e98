"""Bringing data in: ratings, descriptions and newer films."""

from pathlib import Path

import click

from ratefive.commands.running import run_job, with_options
from ratefive.domain.errors import BadInputError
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

    def work(site: Site, report: Report) -> str:
        from ratefive.services.datasets import replacing

        load_it = replacing.load_and_train if then_train else replacing.load_for_later_training
        try:
            told = load_it(site, given, report, pair)
        finally:
            uploads.clear(site)
        table_form.clear(site)
        return told

    run_job("load", work)


def _name_or_path(source: str) -> str | Path:
    path = Path(source)
    return path if path.exists() or path.stem != source else source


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
