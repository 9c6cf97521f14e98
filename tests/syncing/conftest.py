import pytest


@pytest.fixture
def site(site_at, camps_home, plex, letterboxd):
    """The two camps, with every outside address pointing at a stand-in."""
    return site_at(camps_home, **plex.settings, **letterboxd.settings)
