from ratefive.outside import media_servers
from ratefive.settings import Settings
from tests.support.stand_ins import PNG, many_movies


def test_a_member_links_and_lists_their_films(jellyfin):
    jellyfin.films += many_movies(7)
    jellyfin.page_cap = 3
    client = media_servers.client(jellyfin.service, jellyfin.url, Settings(), "device")
    server = client.identify()
    assert server == jellyfin.server
    handshake = client.begin_link(server)
    assert client.finish_link(server, handshake) is None
    jellyfin.approve(handshake.code, jellyfin.add_user("ann", watched={2}))
    account = client.finish_link(server, handshake)
    films = list(client.films(account))
    assert [film.is_watched for film in films] == [False, True, *[False] * 5]
    assert client.poster(account, films[0].item_id, films[0].poster) == (PNG, "image/png")
