import numpy as np
import pandas as pd
import pytest
import surprise
from surprise.model_selection import GridSearchCV, KFold, cross_validate

from ratefive_models.surprise_compat import SVDpp

EACH_ITS_OWN = {
    "lr_bu": 0.002,
    "lr_bi": 0.004,
    "lr_pu": 0.008,
    "lr_qi": 0.016,
    "lr_yj": 0.012,
    "reg_bu": 0.5,
    "reg_bi": 0.4,
    "reg_pu": 0.3,
    "reg_qi": 0.2,
    "reg_yj": 0.1,
}


@pytest.fixture(scope="module")
def data():
    """A checkerboard of taste, with gaps, in no order."""
    random = np.random.default_rng(0)
    people, films = random.permutation(np.argwhere(random.random((30, 25)) < 0.6)).T
    stars = np.where((people + films) % 2, 4.5, 1.5)
    table = pd.DataFrame({"person": people, "film": films, "stars": stars})
    return surprise.Dataset.load_from_df(table, surprise.Reader(rating_scale=(0.5, 5)))


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"n_factors": 7, "n_epochs": 5, "lr_all": 0.02, "reg_all": 0.1, "cache_ratings": True},
        {"init_mean": 0.1, "init_std_dev": 0.3},
        {"n_factors": 0},
        {"n_epochs": 0},
        EACH_ITS_OWN,
    ],
)
def test_the_same_arguments_give_the_model_that_surprise_gives(data, arguments):
    trainset = data.build_full_trainset()
    ours = SVDpp(random_state=3, **arguments).fit(trainset)
    theirs = surprise.SVDpp(random_state=3, **arguments).fit(trainset)

    for name in ["bu", "bi", "pu", "qi", "yj"]:
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-4)
    for pair in [(0, 0), (4, 7), ("stranger", 7), (4, "unknown"), ("stranger", "unknown")]:
        assert ours.predict(*pair).est == pytest.approx(theirs.predict(*pair).est, abs=1e-4)


def test_cross_validation_scores_it_as_it_scores_surprise(data):
    def errors(algorithm):
        return cross_validate(algorithm, data, cv=KFold(3, random_state=0))["test_rmse"]

    expected = errors(surprise.SVDpp(random_state=0))
    np.testing.assert_allclose(errors(SVDpp(random_state=0)), expected, atol=1e-4)


def test_a_grid_search_in_two_processes_finds_the_better_setting(data):
    grid = {"n_epochs": [1, 60], "random_state": [0]}
    search = GridSearchCV(SVDpp, grid, cv=KFold(2, random_state=0), n_jobs=2, refit=True)
    search.fit(data)
    assert search.best_params["rmse"]["n_epochs"] == 60
    assert search.predict(0, 1).est == pytest.approx(4.5, abs=0.3)


def test_verbose_names_each_epoch(data, capsys):
    SVDpp(n_epochs=2, verbose=True).fit(data.build_full_trainset())
    assert capsys.readouterr().out == " processing epoch 0\n processing epoch 1\n"
