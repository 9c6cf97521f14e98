from ratefive.outside import media_servers
from ratefive.settings import Settings
from tests.support.stand_ins import PNG, many_movies


def test_a_member_links_and_lists_their_films(media_server):
    media_server.films += many_movies(7)
    media_server.page_cap = 3
    client = media_servers.client(
        media_server.service, media_server.url, Settings(**media_server.settings), "device"
    )
    server = client.identify()
    assert server == media_server.server
    handshake = client.begin_link(server)
    assert client.finish_link(server, handshake) is None
    media_server.approve(handshake.code, media_server.add_user("ann", watched={2}))
    account = client.finish_link(server, handshake)
    films = list(client.films(account))
    assert [film.is_watched for film in films] == [False, True, *[False] * 5]
    assert client.poster(account, films[0].item_id, films[0].poster) == (PNG, "image/png")
