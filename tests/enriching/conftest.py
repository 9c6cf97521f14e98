import pytest

from ratefive.services.enriching import wikimedia
from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support.processes import ADMIN_PASSWORD
from tests.support.wikimedia import standing_in


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(wikimedia, "PAUSES", (0, 0))
    with standing_in() as running:
        yield running


@pytest.fixture
def site(site_at, camps_home, stand_in):
    """The two camps, with every outside address pointing at the stand-in."""
    return site_at(camps_home, **stand_in.settings)


@pytest.fixture
def client(camps_home, stand_in, database_for):
    settings = {"database_url": database_for(camps_home), **stand_in.settings}
    app = create_app(Settings(home=camps_home, admin_password=ADMIN_PASSWORD, **settings))
    yield app.test_client()
    app.extensions["site"].database.close()
