"""The first start: whichever of loading and training is still missing."""

from ratefive.services.datasets.loading import load_missing
from ratefive.services.jobs.progress import Report, part
from ratefive.services.jobs.readiness import has_data_set
from ratefive.services.site import Site
from ratefive.services.training.snapshots import usable_model
from ratefive.services.training.trainer import train


def prepare(site: Site, report: Report) -> None:
    if not has_data_set(site):
        load_missing(site, part(report, 0, 0.2))
        report = part(report, 0.2, 1)
    if usable_model(site) is None:
        train(site, {}, report)
