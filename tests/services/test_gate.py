from dataclasses import replace

import pytest

from ratefive.services.training import snapshots
from ratefive.services.training.gate import reason_to_hold_back
from ratefive.services.training.trainer import train
from tests.support.data_sets import quietly
from tests.support.processes import ratefive


def test_a_clearly_worse_snapshot_waits_for_the_admins_word(starter_home, site_at):
    site = site_at(starter_home)
    worse = train(site, {"factors": 1, "epochs": 1, "learning_rate": 1e-5}, quietly)
    assert "RMSE" in worse.record.held_back
    assert site.snapshots.in_service() == 1

    assert ratefive(starter_home, "use", worse.number).returncode == 0
    assert site.snapshots.in_service() == worse.number


@pytest.mark.parametrize(
    ("score", "change", "held_out", "is_held"),
    [
        ("rmse", 0.005, None, False),
        ("rmse", 0.05, None, True),
        ("rmse", 0.05, "other people", False),
        ("loved", -0.02, None, False),
        ("loved", -0.5, None, True),
        ("duds", 0.02, None, False),
        ("duds", -0.08, None, False),
        ("duds", 0.1, None, True),
        ("seen", 0.1, None, False),
        ("seen", 0.6, None, True),
        ("found", -0.02, None, False),
        ("found", -0.3, None, True),
    ],
)
def test_only_a_clear_loss_on_the_same_people_counts(
    starter_site, score, change, held_out, is_held
):
    old = snapshots.history(starter_site)[0].record
    scores = old.scores | {score: old.scores[score] + change}
    new = replace(old, scores=scores, held_out=held_out or old.held_out)
    assert bool(reason_to_hold_back(starter_site, new)) == is_held
