"""Replaces the data set and its snapshot together, or leaves both as they are."""

from pathlib import Path

from ratefive.formats.records import TablePair
from ratefive.services.catalogue import films, loading
from ratefive.services.imports.rematching import match_again
from ratefive.services.modelling import snapshots, training
from ratefive.services.operations import jobs
from ratefive.services.progress import Report, part
from ratefive.services.site import Site


def load_and_train(
    site: Site, source: str | Path, report: Report, pair: TablePair | None = None
) -> str:
    """The arguments are those of `loading.stage`. Returns what was done, in sentences."""
    with loading.stage(site, source, part(report, 0, 0.4), pair) as staged:
        snapshot = training.train(site, {}, part(report, 0.4, 1), staged=staged)
        loaded = loading.announcement(staged.data_set)
        jobs.note_finished(site, f"{loaded} Trained snapshot {snapshot.number} on it.")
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
