"""Addresses in the media servers' own web apps, for a member's browser. None holds a token."""

from urllib.parse import quote, urlencode

from ratefive.domain.connections import MediaServer, Service

PLEX_APP = "https://app.plex.tv/desktop"  # finds the server from anywhere


def play_link(server: MediaServer, item_id: str) -> str:
    if server.service is Service.JELLYFIN:
        return _jellyfin_page(server, "details", id=item_id, serverId=server.server_id)
    own = server.browser_address
    app = f"{own.rstrip('/')}/web/index.html" if own else PLEX_APP
    query = urlencode({"key": f"/library/metadata/{item_id}"})
    return f"{app}#!/server/{quote(server.server_id)}/details?{query}"


def quick_connect_link(server: MediaServer, code: str) -> str:
    return _jellyfin_page(server, "quickconnect", code=code)


def _jellyfin_page(server: MediaServer, page: str, **query: str) -> str:
    base = (server.browser_address or server.address).rstrip("/")
    return f"{base}/web/#/{page}?{urlencode(query)}"
