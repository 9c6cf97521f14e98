"""The first start: whichever of loading and training is still missing."""

from ratefive.services.catalogue.loading import load_missing
from ratefive.services.modelling.snapshots import usable_model
from ratefive.services.modelling.training import train
from ratefive.services.operations.readiness import has_data_set
from ratefive.services.progress import Report, part
from ratefive.services.site import Site


def prepare(site: Site, report: Report) -> None:
    if not has_data_set(site):
        load_missing(site, part(report, 0, 0.2))
        report = part(report, 0.2, 1)
    if usable_model(site) is None:
        train(site, {}, report)
