"""Favourites from a member's media server that still lack stars: the best films to ask about."""

from collections.abc import Sequence

from ratefive.domain.entries import Answers, Kind
from ratefive.services.connections import library
from ratefive.services.site import Site
from ratefive.services.training.model import Model
from ratefive_models.data import Rows

# They can't be skipped as unseen, so they must leave room for other cards.
MOST_AT_ONCE = 6


def awaiting_stars(site: Site, model: Model, answers: Answers, showing: Sequence[int]) -> Rows:
    """Their rows, with those that are `showing` first. An unwatched favourite is only a wish."""
    watched = (
        each
        for each in library.favourites(site)
        if each in answers and answers[each].kind is Kind.SEEN
    )
    rows = model.known_rows(sorted(watched, key=lambda each: each not in showing))
    listed: Rows = rows[model.listed[rows]][:MOST_AT_ONCE]
    return listed
