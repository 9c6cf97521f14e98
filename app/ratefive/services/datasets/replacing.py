"""Replaces the data set and its snapshot together, or leaves both as they are."""

from pathlib import Path

from ratefive.formats.records import TablePair
from ratefive.services.catalogue import films
from ratefive.services.datasets import loading
from ratefive.services.imports.rematching import match_again
from ratefive.services.jobs import runner
from ratefive.services.jobs.progress import Report, part
from ratefive.services.site import Site
from ratefive.services.training import snapshots, trainer


def load_and_train(
    site: Site, source: str | Path, report: Report, pair: TablePair | None = None
) -> str:
    """The arguments are those of `loading.stage`. Returns what was done, in sentences."""
    with loading.stage(site, source, part(report, 0, 0.4), pair) as staged:
        snapshot = trainer.train(site, {}, part(report, 0.4, 1), staged=staged)
        loaded = loading.announcement(staged.data_set)
        runner.note_finished(site, f"{loaded} Trained snapshot {snapshot.number} on it.")
    match_again(site, part(report, 1, 1))
    return f"{loaded} {snapshot.outcome}"


def load_for_later_training(
    site: Site, source: str | Path, report: Report, pair: TablePair | None = None
) -> str:
    """The old snapshot goes on serving. One of films can't pick books, so that load trains now."""
    if films.item_noun(site) != (pair.noun if pair else "film") and snapshots.usable_model(site):
        return load_and_train(site, source, report, pair)
    loaded = loading.load(site, source, report, pair)
    return f"{loading.announcement(loaded)} Next, run `ratefive train`."
