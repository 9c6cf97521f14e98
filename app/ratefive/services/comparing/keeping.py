"""Keeping the winner of a search for later retrains."""

from ratefive.domain.errors import BadInputError
from ratefive.services.catalogue.films import is_active
from ratefive.services.comparing.options import SERVED
from ratefive.services.comparing.reports import TUNINGS, TuningReport
from ratefive.services.site import Site
from ratefive.services.training import kept_settings


def can_keep(site: Site, report: TuningReport) -> bool:
    has_winner = report.method == SERVED and report.ranking[0].rmse is not None
    return has_winner and is_active(site, report.run.fingerprint)


def keep_winner(site: Site) -> None:
    report = TUNINGS.latest(site)
    if not (report and can_keep(site, report)):
        raise BadInputError("There is no winner to keep; tune `served` on this data set first.")
    kept_settings.keep(site, report.run.fingerprint, report.ranking[0].settings)
