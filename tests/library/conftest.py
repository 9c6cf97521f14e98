import pytest

from tests.support import libraries
from tests.support.jellyfin import Jellyfin
from tests.support.stand_ins import Movie


@pytest.fixture(scope="session")
def library_original(prepared_once, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    return prepared_once("libraries", lambda site: libraries.fill(site, data))


@pytest.fixture
def app(library_original, app_on_a_copy, quick_hashes):
    return app_on_a_copy(library_original)


@pytest.fixture
def site(app):
    return app.extensions["site"]


@pytest.fixture
def attic():
    """A Jellyfin with a poster for every film, numbered by its id."""
    with Jellyfin(films=[Movie(n) for n in range(1, 113)]).running() as stand_in:
        yield stand_in


@pytest.fixture
def ann(app, attic):
    """Her library has all the private films, and the first thirty public ones."""
    return libraries.member_with(app, "Ann", attic, [*range(1, 31), *libraries.PRIVATE])
