"""Bringing data in."""

from pathlib import Path

import click

from ratefive.commands.model import train_and_tell
from ratefive.commands.options import with_options
from ratefive.commands.running import run_job
from ratefive.errors import BadInputError
from ratefive.services.catalogue import uploads
from ratefive.services.catalogue.table_options import OPTIONS, parse_pair
from ratefive.services.progress import Report, part
from ratefive.services.site import Site
from ratefive.wording import plural


@click.command()
@click.argument("source")
@click.option("--train", "then_train", is_flag=True, help="Train afterwards, in the same job.")
@click.option(
    "--items",
    type=click.Path(path_type=Path),
    help="A table of items. SOURCE is then their ratings, as the options below describe.",
)
@with_options(OPTIONS)
def load(source: str, then_train: bool, items: Path | None, **texts: str | None) -> None:
    """Make a data set the active one. Visitors' ratings stay.

    SOURCE is a MovieLens zip or folder, or the name of a release to download, such as ml-32m.
    """
    if items is None and any(texts.values()):
        raise BadInputError("Those options describe tables of your own; give --items too.")
    pair = items and parse_pair(items, texts)

    def work(site: Site, report: Report) -> str:
        from ratefive.services.catalogue import loading

        report_load = part(report, 0, 0.4) if then_train else report
        try:
            if pair:
                loaded = loading.load_tables(site, Path(source), pair, report_load)
            else:
                loaded = loading.load(site, _name_or_path(source), report_load)
        finally:
            uploads.clear(site)
        told = (
            f"Loaded {loaded.name}: {loaded.rating_count:,} ratings of {loaded.film_count:,} "
            f"{plural(loaded.item_noun)} by {loaded.person_count:,} people."
        )
        if then_train:
            return f"{told} {train_and_tell(site, {}, part(report, 0.4, 1))}"
        return f"{told} Next, run `ratefive train`."

    run_job("load", work)


def _name_or_path(source: str) -> str | Path:
    path = Path(source)
    return path if path.exists() or path.stem != source else source
