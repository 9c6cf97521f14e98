"""The compare and tune jobs. Both use the data set's ratings alone, never the visitors'."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

import numpy as np

from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.services.comparing.options import SERVED
from ratefive.services.comparing.reports import (
    COMPARISONS,
    TUNINGS,
    ComparisonReport,
    Run,
    TuningReport,
    as_person_id,
)
from ratefive.services.jobs.progress import Report, part, without_library_threads
from ratefive.services.site import Site
from ratefive.services.training import kept_settings
from ratefive.services.training.training_data import Gathered, gather
from ratefive_models.data import Rows
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.comparing import comparison, splits, tuning
from ratefive_models.lab.methods.table import METHODS

READ = 0.1  # of the job's time, at most


@dataclass(frozen=True)
class _Prepared:
    run: Run
    splits: list[splits.Split]
    film_ids: Rows
    person_ids: list[str]


def compare(
    site: Site,
    options: Mapping[str, Any],
    report: Report,
    only: Collection[str] = (),
    person_ids: Collection[str] = (),
) -> ComparisonReport:
    """The people of `person_ids` are sure to get top tens.

    With `only`, just those methods are scored, and the stored table stays as it is.
    """
    prepared = _prepare(site, options["folds"], options["seed"], person_ids, report)
    methods = METHODS | {SERVED: partial(METHODS[SERVED], **kept_settings.in_force(site))}
    chosen = {name: method for name, method in methods.items() if name in only or not only}
    with without_library_threads():
        compared = comparison.compare(
            chosen, prepared.splits, options["beta"], part(report, READ, 1)
        )
    if not compared.methods:
        raise BadInputError(f"Nothing could be compared. {' '.join(compared.left_out.values())}")
    listed = compared.top_tens.shape[1]
    result = ComparisonReport(
        prepared.run,
        options["seed"],
        options["beta"],
        compared,
        prepared.film_ids,
        prepared.person_ids[:listed],
        prepared.splits[0].hidden.first(listed),
    )
    if not only:
        COMPARISONS.keep(site, result)
    return result


def tune(site: Site, method: str, options: Mapping[str, Any], report: Report) -> TuningReport:
    prepared = _prepare(site, options["folds"], 0, (), report)
    space = tuning.SPACES[method]
    present = space.defaults() | (kept_settings.in_force(site) if method == SERVED else {})
    count = options["candidates"]
    try:
        with without_library_threads():
            candidates = tuning.search(
                space, present, prepared.splits, count, part(report, READ, 1)
            )
    except UnfitDataError as error:
        raise BadInputError(f"{error} Tune another method.") from error
    result = TuningReport(prepared.run, method, candidates)
    TUNINGS.keep(site, result)
    return result


def _prepare(
    site: Site, folds: int, seed: int, wanted: Collection[str], report: Report
) -> _Prepared:
    gathered = gather(site, part(report, 0, READ), with_visitors=False)
    people, films = splits.sample(gathered.data, _rows_of(gathered, wanted))
    data = gathered.data.of_people(people).of_films(films)
    count, source = len(data.ratings.stars), gathered.data_set
    is_sample = count < source.rating_count
    run = Run(
        datetime.now(UTC), source.name, source.fingerprint, count, len(people), is_sample, folds
    )
    try:
        parted = splits.splits(data, folds, seed)
    except UnfitDataError as error:
        raise BadInputError(f"{error} Load a larger data set.") from error
    return _Prepared(
        run, parted, gathered.film_ids[films], [gathered.person_ids[p] for p in people]
    )


def _rows_of(gathered: Gathered, person_ids: Collection[str]) -> Rows:
    wanted = dict.fromkeys(map(as_person_id, person_ids))
    if unknown := [each for each in wanted if each not in gathered.person_ids]:
        raise NotFoundError(f"The data set has no person {unknown[0][:40]!r}; give one of its ids.")
    return np.array([gathered.person_ids.index(each) for each in wanted], np.int32)
