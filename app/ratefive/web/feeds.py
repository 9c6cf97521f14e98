"""Lists that Radarr follows. It has no cookie: the secret in the address is all that it needs."""

from flask import Blueprint, Response, jsonify

from ratefive.services.imports import feeds
from ratefive.services.imports.feeds import Feed
from ratefive.web.context import site

blueprint = Blueprint("feeds", __name__, url_prefix="/lists/<token>/<any(watchlist, picks):feed>")


@blueprint.get("/tmdb.json")
def by_tmdb_id(token: str, feed: str) -> Response:
    """For Radarr's "Custom Lists"."""
    films = feeds.films_on(site(), token, Feed(feed))
    return jsonify([{"id": film.tmdb_id} for film in films if film.tmdb_id])


@blueprint.get("/imdb.json")
def by_imdb_id(token: str, feed: str) -> Response:
    """For Radarr's "StevenLu Custom"."""
    films = feeds.films_on(site(), token, Feed(feed))
    return jsonify(
        [{"title": film.title, "imdb_id": film.imdb_id} for film in films if film.imdb_id]
    )
