"""Real posters, where the admin has chosen them."""

from flask import g

from ratefive.services.enriching import posters
from ratefive.web.context import site


def shows_posters() -> bool:
    if "shows_posters" not in g:
        g.shows_posters = posters.are_shown(site())
    return bool(g.shows_posters)
