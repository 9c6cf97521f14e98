import pytest

from ratefive.outside import media_servers
from ratefive.settings import Settings


@pytest.fixture
def client_of():
    def client(stand_in, address=None, device_id="device-1"):
        settings = Settings(**stand_in.settings)
        return media_servers.client(stand_in.service, address or stand_in.url, settings, device_id)

    return client


@pytest.fixture
def link(client_of):
    """Takes a user through the handshake. Each step has a new client, as each web request has."""

    def through_handshake(stand_in, user):
        server = client_of(stand_in).identify()
        handshake = client_of(stand_in).begin_link(server)
        stand_in.approve(handshake.code, user)
        return client_of(stand_in).finish_link(server, handshake)

    return through_handshake


@pytest.fixture
def films_on(client_of):
    """What a new user, of whom this is true, finds on the stand-in."""

    def films(stand_in, **about):
        account = stand_in.account_of(stand_in.add_user("ann", **about))
        return list(client_of(stand_in).films(account))

    return films
