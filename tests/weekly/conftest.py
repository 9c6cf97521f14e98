import pytest

from tests.support.aged_films import fill
from tests.support.clock import Clock
from tests.support.pages import rate


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture(scope="module")
def original(prepared_once, tmp_path_factory):
    return prepared_once("ages", lambda site: fill(site, tmp_path_factory.mktemp("data")))


@pytest.fixture
def app(original, app_on_a_copy):
    return app_on_a_copy(original)


@pytest.fixture
def site(app):
    return app.extensions["site"]


@pytest.fixture
def ada(app):
    """A guest who has rated five films."""
    client = app.test_client()
    rate(client, dict.fromkeys((2, 5, 7, 10, 12), 5))
    return client
