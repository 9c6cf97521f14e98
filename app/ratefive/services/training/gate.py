"""Keeps a snapshot that is clearly worse from going live without the admin's word."""

from ratefive.services.site import Site
from ratefive.services.training import snapshots
from ratefive.services.training.snapshots import Record

# All lie well past what a new seed or a few more visitors change. Tighter would hold back
# harmless retrains.
RMSE_MARGIN = 0.015
DUDS_MARGIN = 0.05  # a list; about three standard errors on the starter data
SEEN_MARGIN = 0.4  # a list
STANDARD_ERRORS = 2

WORDINGS = {
    "rmse": "its held-out RMSE is {:.3f}, against {:.3f}",
    "loved": "people love {:.2f} of its five picks, against {:.2f}",
    "duds": "people find {:.2f} of its five picks a dud, against {:.2f}",
    "seen": "people had already seen {:.2f} of its five new picks, against {:.2f}",
    "found": "people later loved {:.2f} of its five new picks, against {:.2f}",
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
    if score in ("loved", "found"):
        return -rise > STANDARD_ERRORS * old.scores[f"{score}_error"]
    return rise > {"rmse": RMSE_MARGIN, "duds": DUDS_MARGIN, "seen": SEEN_MARGIN}[score]
