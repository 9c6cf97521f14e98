"""Bringing data in."""

from pathlib import Path

import click

from ratefive.commands.options import with_options
from ratefive.commands.running import run_job
from ratefive.errors import BadInputError
from ratefive.formats.records import TablePair
from ratefive.services.catalogue import table_drafts, uploads
from ratefive.services.catalogue.table_options import OPTIONS, parse_pair
from ratefive.services.progress import Report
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
@with_options(OPTIONS)
def load(source: str, then_train: bool, items: Path | None, **texts: str | None) -> None:
    """Make a data set the active one. Visitors' ratings stay.

    SOURCE is a MovieLens zip or folder, the name of a release to download, such as ml-32m, or
    `starter` for the data that a new site starts with.
    """
    if items is None and any(texts.values()):
        raise BadInputError("Those options describe tables of your own; give --items too.")
    pair = items and parse_pair(items, texts)

    def work(site: Site, report: Report) -> str:
        try:
            told = _load(
                site, Path(source) if pair else _name_or_path(source), pair, then_train, report
            )
        finally:
            uploads.clear(site)
        table_drafts.clear(site)
        return told

    run_job("load", work)


def _load(
    site: Site, source: str | Path, pair: TablePair | None, then_train: bool, report: Report
) -> str:
    from ratefive.services.catalogue import films, loading
    from ratefive.services.modelling import snapshots

    # The old snapshot serves until the next training, but one of films can't pick books.
    changes_noun = films.item_noun(site) != (pair.noun if pair else "film")
    if then_train or (changes_noun and snapshots.usable_model(site)):
        from ratefive.services.modelling.replacing import load_and_train

        return load_and_train(site, source, report, pair)
    loaded = loading.load(site, source, report, pair)
    return f"{loading.announcement(loaded)} Next, run `ratefive train`."


def _name_or_path(source: str) -> str | Path:
    path = Path(source)
    return path if path.exists() or path.stem != source else source
