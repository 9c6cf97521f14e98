"""Fixtures: the household's other services, each on a free loopback port."""

import pytest

from tests.support.jellyfin import Jellyfin
from tests.support.letterboxd import Letterboxd
from tests.support.plex import Plex


@pytest.fixture
def jellyfin():
    with Jellyfin().running() as stand_in:
        yield stand_in


@pytest.fixture
def plex():
    with Plex().running() as stand_in:
        yield stand_in


@pytest.fixture(params=["jellyfin", "plex"])
def media_server(request):
    """Runs a test with each. Give the site `**media_server.settings`."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def letterboxd():
    with Letterboxd().running() as stand_in:
        yield stand_in
