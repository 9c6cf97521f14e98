"""What Radarr and feed readers follow. They have no cookie: the secret in the address will do."""

import re

from flask import Blueprint, Response, jsonify, render_template

from ratefive.services.imports import feeds
from ratefive.services.imports.feeds import Feed
from ratefive.services.recommending import weekly_feed
from ratefive.web.context import site

blueprint = Blueprint("feeds", __name__, url_prefix="/lists/<token>")

# XML has no way to write these, and one in a title would make a reader refuse the whole feed.
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@blueprint.get("/weekly.atom")
def each_week(token: str) -> Response:
    feed = weekly_feed.read(*feeds.opened(site(), token))
    atom = NOT_IN_XML.sub("", render_template("picks/weekly.xml", feed=feed))
    return Response(atom, mimetype="application/atom+xml")


@blueprint.get("/<any(watchlist, picks):feed>/tmdb.json")
def by_tmdb_id(token: str, feed: str) -> Response:
    """For Radarr's "Custom Lists"."""
    films = feeds.films_on(site(), token, Feed(feed))
    return jsonify([{"id": film.tmdb_id} for film in films if film.tmdb_id])


@blueprint.get("/<any(watchlist, picks):feed>/imdb.json")
def by_imdb_id(token: str, feed: str) -> Response:
    """For Radarr's "StevenLu Custom"."""
    films = feeds.films_on(site(), token, Feed(feed))
    return jsonify(
        [{"title": film.title, "imdb_id": film.imdb_id} for film in films if film.imdb_id]
    )
