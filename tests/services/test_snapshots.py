import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from ratefive.domain.errors import BadInputError, RateFiveError
from ratefive.services.jobs.preparing import prepare
from ratefive.services.jobs.readiness import is_ready
from ratefive.services.ratings import entries
from ratefive.services.recommending.picks import picks
from ratefive.services.training import snapshots
from ratefive.services.training.trainer import train
from ratefive.store.tables import movies
from ratefive_models import training
from ratefive_models.persist import take_apart
from tests.support.data_sets import film_id, quietly


def serving(site):
    return [snapshot.number for snapshot in snapshots.history(site) if snapshot.in_service]


def test_a_running_site_picks_up_a_new_snapshot_and_can_go_back(camps_site, site_at):
    first = snapshots.model_in_service(camps_site)
    train(site_at(camps_site.settings.home), {}, quietly)
    assert serving(camps_site) == [2]
    assert snapshots.model_in_service(camps_site) is not first

    snapshots.put_in_service(camps_site, 1)
    assert serving(camps_site) == [1]


def test_visitors_teach_the_model_but_leave_no_row_in_it(camps_site):
    def trained():
        train(camps_site, {}, quietly)
        model = snapshots.model_in_service(camps_site)
        stars = model.recommender.predict(model.history({}), model.rows_of([film]))[0]
        shapes = {name: array.shape for name, array in take_apart(model.recommender)[0].items()}
        # The star model's width follows the films' traits, of which the audience is one.
        width = len(model.recommender.features.stars.model.penalties)
        return stars, {
            name: [n for n in shape if n - width not in (0, 1)] for name, shape in shapes.items()
        }

    film = film_id(camps_site, 5)
    stars_before, shapes_before = trained()
    for visitor in range(15):
        for movielens_id, stars in {1: 5, 2: 5, 3: 5, 4: 4.5, 5: 0.5, 11: 1}.items():
            entries.rate(camps_site, f"visitor {visitor}", film_id(camps_site, movielens_id), stars)
    stars_after, shapes_after = trained()

    assert stars_after < stars_before - 0.05
    assert shapes_after == shapes_before


def test_a_run_that_diverges_is_not_published(camps_site):
    with pytest.raises(RateFiveError, match="Nothing was published"):
        train(camps_site, {"learning_rate": 10}, quietly)
    assert [snapshot.number for snapshot in snapshots.history(camps_site)] == [1]


def flip_a_byte(folder):
    path = max((folder / "model").glob("*.npy"), key=lambda file: file.stat().st_size)
    content = bytearray(path.read_bytes())
    content[-1] ^= 0xFF
    path.write_bytes(content)


def make_older(folder):
    record = json.loads((folder / "record.json").read_text())
    (folder / "record.json").write_text(json.dumps(record | {"format": 0}))


@pytest.mark.parametrize(
    "damage",
    [
        flip_a_byte,
        make_older,
        shutil.rmtree,
        lambda folder: next((folder / "model").glob("*.npy")).unlink(),
        lambda folder: (folder / "record.json").write_text("{"),
        lambda folder: (folder.parent / "in-service").write_text(""),
    ],
)
def test_an_unusable_snapshot_is_trained_again(camps_site, damage):
    damage(camps_site.snapshots.path / "000001")
    assert not is_ready(camps_site)
    prepare(camps_site, quietly)
    assert is_ready(camps_site)


def test_old_snapshots_lose_their_arrays_but_stay_in_the_history(camps_site, monkeypatch):
    monkeypatch.setattr(snapshots, "KEPT_FOR_ROLL_BACK", 2)
    train(camps_site, {}, quietly)
    train(camps_site, {}, quietly)
    assert [each.can_serve for each in snapshots.history(camps_site)] == [True, True, False]
    with pytest.raises(BadInputError, match="pruned"):
        snapshots.put_in_service(camps_site, 1)


def test_the_snapshot_in_service_is_never_pruned(camps_site, monkeypatch):
    monkeypatch.setattr(snapshots, "KEPT_FOR_ROLL_BACK", 2)
    model, (first,) = snapshots.model_in_service(camps_site), snapshots.history(camps_site)
    for _ in range(3):
        snapshots.publish(camps_site, model, replace(first.record, held_back="it is worse."))
    assert [each.can_serve for each in snapshots.history(camps_site)] == [True, True, False, True]
    assert serving(camps_site) == [1]
    assert is_ready(camps_site)


def test_a_retrain_learns_the_ranking_anew_only_with_other_settings(town_site):
    def stages_and_scores(**options):
        stages = set()
        snapshot = train(town_site, options, lambda stage, _share: stages.add(stage))
        return "Learning what makes a good pick" in stages, snapshot.record.scores

    learned, scores = stages_and_scores(factors=7)
    snapshots.put_in_service(town_site, snapshots.history(town_site)[0].number)

    assert learned
    assert "loved" in scores
    assert stages_and_scores(factors=7) == (False, scores)


def test_a_retrain_reads_the_facts_anew_only_when_they_changed(camps_site, monkeypatch):
    before = picks(camps_site, {}, 10)
    with monkeypatch.context() as patch:
        patch.setattr(training, "fit_content", None)
        train(camps_site, {}, quietly)
    assert picks(camps_site, {}, 10) == before

    film = film_id(camps_site, 3)
    with camps_site.database.writing() as connection:
        connection.execute(movies.update().where(movies.c.id == film).values(year=1931))
    train(camps_site, {}, quietly)
    assert np.nanmin(snapshots.model_in_service(camps_site).facets.years) == 1931
