import csv
import io
import json

import pytest
from click.testing import CliRunner

from ratefive.cli import main
from ratefive.services.comparing.reports import COMPARISONS
from ratefive.services.datasets.loading import load
from ratefive.services.ratings import entries
from ratefive.services.training import kept_settings
from ratefive.services.training.trainer import train
from tests.support.data_sets import film_id, plain_films, quietly, two_camps, write_data_set


def run(site, *arguments):
    return CliRunner().invoke(main, arguments, env={"RATEFIVE_HOME": str(site.settings.home)})


def test_compare_needs_no_snapshot_and_names_what_it_leaves_out(empty_site, tmp_path):
    load(empty_site, write_data_set(tmp_path / "camps", plain_films(30), two_camps()), quietly)
    result = json.loads(run(empty_site, "compare", "--json").stdout)
    rmse = {each["model"]: each["rmse"] for each in result["models"]}
    assert rmse["served"] < 0.5 < 1.9 < rmse["mean"]
    assert list(rmse.values()) == sorted(rmse.values())
    reasons = {each["model"]: each["reason"] for each in result["left_out"]}
    assert "age, gender" in reasons["demographic"]
    assert len(rmse) + len(reasons) == 19


def test_cross_validation_is_seeded_and_blind_to_visitors(town_site):
    def rmse(*options):
        table = run(town_site, "compare", "--csv", "--method=biases", *options).stdout
        (row,) = csv.DictReader(io.StringIO(table))
        return row["rmse"]

    before = rmse("--folds=3")
    entries.rate(town_site, "ann", film_id(town_site, 1), 0.5)
    assert rmse("--folds=3") == before
    assert len({before, rmse(), rmse("--folds=3", "--seed=1")}) == 3


def test_the_plain_table_has_a_row_for_each_method(town_site):
    lines = run(town_site, "compare", "--method=mean", "--method=ALS").stdout.splitlines()
    assert [line.split()[0] for line in lines[:3]] == ["Method", "als", "mean"]
    assert len(COMPARISONS.latest(town_site).ranking) == 19  # a part doesn't replace the whole


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare --folds=0", "Folds must be a whole number from 1 to 10."),
        ("compare --person=nobody", "no person 'nobody'"),
        ("compare --method=demographic", "Nothing could be compared. The data set gives no age"),
        ("tune svdpp --keep", "Only the settings of `served`"),
        ("tune --candidates=1", "Candidates must be"),
    ],
)
def test_a_wrong_request_is_refused_in_a_sentence(camps_site, arguments, message):
    result = run(camps_site, *arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize("command", ["compare", "tune", "cluster"])
def test_a_tiny_data_set_is_refused(empty_site, tmp_path, command):
    load(empty_site, write_data_set(tmp_path / "tiny", plain_films(2), [(1, 1, 4)]), quietly)
    assert "Load a larger data set" in run(empty_site, command).stderr


def test_a_kept_winner_is_used_by_retrains_on_that_data_set_alone(town_site, tmp_path):
    printed = run(town_site, "tune", "--keep", "--json", "--candidates=5", "--folds=2").stdout
    winner, *others = json.loads(printed)["candidates"]
    assert winner["rmse"] < min(each["rmse"] for each in others)
    used = train(town_site, {"epochs": 3}, quietly).record.settings
    assert used.items() >= (winner["settings"] | {"epochs": 3}).items()

    load(
        town_site, write_data_set(tmp_path / "town", plain_films(30), two_camps()), quietly
    )  # a namesake
    assert kept_settings.in_force(town_site) == {}
