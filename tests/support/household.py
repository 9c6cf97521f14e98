"""Fixtures: the household's other services, each on a free loopback port."""

import pytest

from tests.support.jellyfin import Jellyfin


@pytest.fixture
def jellyfin():
    with Jellyfin().running() as stand_in:
        yield stand_in
