"""The first start, and the first after an upgrade: whichever of loading and training is missing."""

from ratefive.services.catalogue.films import active_data_set
from ratefive.services.datasets import labelling
from ratefive.services.datasets.loading import load_missing
from ratefive.services.enriching.publishing import serving_snapshot
from ratefive.services.imports.rematching import match_again
from ratefive.services.jobs.progress import Report, part
from ratefive.services.jobs.readiness import has_data_set, lacks_labels
from ratefive.services.site import Site
from ratefive.services.training import snapshots
from ratefive.services.training.trainer import publish_facts, train
from ratefive.store import data_sets


def prepare(site: Site, report: Report) -> None:
    if not has_data_set(site):
        load_missing(site, part(report, 0, 0.2))
        report = part(report, 0.2, 1)
    elif lacks_labels(site):
        _take_in_labels(site, part(report, 0, 0.2))
        report = part(report, 0.2, 1)
    if snapshots.usable_model(site) is None:
        train(site, {}, report)


def _take_in_labels(site: Site, report: Report) -> None:
    report("Describing films", 0)
    with site.database.reading() as connection:
        data_set = active_data_set(connection)
        listed = data_sets.audiences(connection, data_set.id)
    additions = labelling.store_labels(site, data_set, listed, revised={})
    with site.database.writing() as connection:
        additions.apply(connection)
    match_again(site, part(report, 0.3, 0.5))
    if serving := serving_snapshot(site):
        publish_facts(site, serving, part(report, 0.5, 1))
    with site.database.writing() as connection:  # last, so that a killed job is done again
        labelling.note_up_to_date(connection)
