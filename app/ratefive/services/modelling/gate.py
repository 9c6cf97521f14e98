"""Keeps a snapshot that is clearly worse from going live without the admin's word."""

from ratefive.services.modelling import snapshots
from ratefive.services.modelling.snapshots import Record
from ratefive.services.site import Site

# Both lie well past what a new seed or a few more visitors change. Tighter would hold back
# harmless retrains.
RMSE_MARGIN = 0.015
STANDARD_ERRORS = 2


def reason_to_hold_back(site: Site, new: Record) -> str | None:
    serving = next((each for each in snapshots.history(site) if each.in_service), None)
    if serving is None or snapshots.usable_model(site) is None:
        return None  # any model is better than none
    old = serving.record
    if (old.data_set_name, old.held_out) != (new.data_set_name, new.held_out):
        return None
    was, now = old.scores, new.scores
    if "rmse" in was and "rmse" in now and now["rmse"] > was["rmse"] + RMSE_MARGIN:
        return (
            f"its held-out RMSE is {now['rmse']:.3f}, "
            f"against {was['rmse']:.3f} for snapshot {serving.number}."
        )
    if (
        "loved" in was
        and "loved" in now
        and now["loved"] < was["loved"] - STANDARD_ERRORS * was["loved_error"]
    ):
        return (
            f"people love {now['loved']:.2f} of its five picks, "
            f"against {was['loved']:.2f} for snapshot {serving.number}."
        )
    return None
