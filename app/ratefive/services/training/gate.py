"""Keeps a snapshot that is clearly worse from going live without the admin's word."""

from ratefive.services.site import Site
from ratefive.services.training import snapshots
from ratefive.services.training.snapshots import Record

# All lie well past what a new seed or a few more visitors change. Tighter would hold back
# harmless retrains.
RMSE_MARGIN = 0.015
DUDS_MARGIN = 0.05  # a list; about three standard errors on the starter data
STANDARD_ERRORS = 2

WORDINGS = {
    "rmse": "its held-out RMSE is {:.3f}, against {:.3f}",
    "loved": "people love {:.2f} of its five picks, against {:.2f}",
    "duds": "people find {:.2f} of its five picks a dud, against {:.2f}",
}


def reason_to_hold_back(site: Site, new: Record) -> str | None:
    if (serving := snapshots.in_service(site)) is None:
        return None  # any model is better than none
    old = serving.record
    if (old.data_set_key, old.held_out) != (new.data_set_key, new.held_out):
        return None
    for score, wording in WORDINGS.items():
        if score in old.scores and score in new.scores and _is_clearly_worse(score, old, new):
            now, was = new.scores[score], old.scores[score]
            return f"{wording.format(now, was)} for snapshot {serving.number}."
    return None


def _is_clearly_worse(score: str, old: Record, new: Record) -> bool:
    rise = new.scores[score] - old.scores[score]
    if score == "loved":
        return -rise > STANDARD_ERRORS * old.scores["loved_error"]
    return rise > (RMSE_MARGIN if score == "rmse" else DUDS_MARGIN)
