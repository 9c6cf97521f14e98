import pytest

from ratefive.services.site import open_site
from ratefive.services.training.training_data import gather
from ratefive.settings import Settings
from ratefive_models.lab.comparing.splits import splits
from tests.support.data_sets import quietly


@pytest.fixture(scope="session")
def town_data(town_original):
    site = open_site(Settings(home=town_original))
    data = gather(site, quietly).data
    site.database.close()
    return data


@pytest.fixture(scope="session")
def town_split(town_data):
    return splits(town_data, folds=1, seed=0)[0]
