"""Real PySpark on local[2]. The tests share one Java."""

import numpy as np
import pytest

from ratefive.domain.errors import RateFiveError
from ratefive.services.jobs.runner import CancelledError
from ratefive.services.training.trainer import train
from tests.models.planted import rated, ratings_of, rows, two_camps, untitled
from tests.support.data_sets import quietly
from tests.support.forms import sign_in_as_admin

pytestmark = pytest.mark.usefixtures("spark")

QUICK = {"factors": 2, "epochs": 2}


@pytest.fixture
def cluster(spark, tmp_path):
    from ratefive_models.lab.als.cluster import connect

    folder = tmp_path / "my films [1], 100%"
    folder.mkdir()
    with connect("local[2]", folder, tmp_path / "spark.log") as connected:
        yield connected


def test_the_site_serves_what_spark_trained(camps_site, client):
    shares = []
    snapshot = train(camps_site, QUICK, lambda _, share: shares.append(share), "local[2]")

    assert snapshot.record.scores["rmse"] < snapshot.record.scores["baseline_rmse"] / 2
    assert shares == sorted(shares)
    assert not (camps_site.settings.home / "spark").exists()

    camps_site.snapshots.put_in_service(snapshot.number)  # the gate may prefer SVD++'s
    ratings = [{"movielens_id": film, "stars": 5 if film < 10 else 1} for film in (1, 2, 11, 12)]
    picks = client.post("/api/v1/picks", json={"ratings": ratings}).json["picks"]
    assert [pick["film"]["movielens_id"] <= 10 for pick in picks] == [True] * 5
    assert "Spark ALS" in sign_in_as_admin(client).get("/admin/").text


def test_factors_are_those_of_als_and_follow_the_seed(cluster, monkeypatch):
    from ratefive_models.lab.als import factors

    monkeypatch.setattr(factors, "RATINGS_IN_A_PART", 250)  # which splits a person in two
    people = [{}, *({film: stars - 3 for film, stars in own.items()} for own in two_camps())]
    ratings = ratings_of(people, 21)

    def fit(seed):
        settings = factors.AlsSettings(factors=2, epochs=2, seed=seed)
        return factors.fit_factors(cluster, ratings, settings, lambda _: None)

    vectors = fit(seed=1)
    np.testing.assert_allclose(vectors[:10], -vectors[10:20], atol=1e-5)
    assert np.linalg.norm(vectors[:20], axis=1).min() > 0.5
    assert not vectors[20].any()
    np.testing.assert_allclose(fit(seed=1), vectors, atol=1e-6)
    assert not np.allclose(fit(seed=2), vectors, atol=1e-2)


def test_visitors_ratings_teach_baselines_and_never_reach_the_cluster(cluster):
    from ratefive_models.lab.als.factors import AlsSettings
    from ratefive_models.lab.als.training import fit_stars

    ratings = ratings_of([*two_camps(), *[{0: 3, 20: 5}] * 10], 22)
    written = set()

    def read_parts(_share):
        for part in cluster.folder.rglob("*.csv"):
            written.update(tuple(line.split(",")[:2]) for line in part.read_text().split())

    model = fit_stars(cluster, AlsSettings(**QUICK), ratings, 20, untitled(22), read_parts)

    assert written == {(str(person), str(film)) for person in range(20) for film in range(20)}
    taste = model.fold_in(rated({1: 5, 2: 5, 3: 5, 11: 1, 12: 1, 13: 1}))
    loved, hated, praised, unseen = model.predict(taste, rows(4, 14, 20, 21))
    assert hated < 2.5 < unseen < 3.5 < min(loved, praised)


def test_a_run_cancelled_while_spark_works_leaves_nothing(camps_site):
    folder = camps_site.settings.home / "spark"

    def cancel_at_the_first_checkpoint(_stage, _share):
        if any(folder.glob("checkpoints/*/rdd-*")):
            raise CancelledError("The job was cancelled.")

    with pytest.raises(CancelledError):
        train(camps_site, {"epochs": 5000}, cancel_at_the_first_checkpoint, "local[2]")
    assert not folder.exists()
    assert camps_site.snapshots.numbers() == [1]


def test_a_master_that_is_no_address_is_named(camps_site):
    with pytest.raises(RateFiveError, match="couldn't start on local2"):
        train(camps_site, QUICK, quietly, "local2")
    assert "local2" in (camps_site.settings.home / "spark.log").read_text()
