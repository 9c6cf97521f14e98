"""The watchlist and the picks at a private address, for Radarr to follow."""

import secrets
from collections.abc import Sequence
from enum import StrEnum

from ratefive.domain.entries import Kind
from ratefive.domain.errors import NotFoundError
from ratefive.domain.films import Film
from ratefive.domain.personal import PersonalRow
from ratefive.services.accounts import age_limits, visits
from ratefive.services.catalogue.films import films_in_order, own_films
from ratefive.services.connections import library
from ratefive.services.imports.exporting import everything
from ratefive.services.ratings import entries, profiles
from ratefive.services.recommending.picks import picks
from ratefive.services.recommending.steering import watchlist
from ratefive.services.site import Site
from ratefive.services.training.snapshots import usable_model
from ratefive.store import feeds


class Feed(StrEnum):
    WATCHLIST = "watchlist"
    PICKS = "picks"


def token(site: Site, visitor: str) -> str | None:
    """The secret part of the visitor's address, if they have one."""
    with site.database.reading() as connection:
        return feeds.token_of(connection, visitor)


def renew(site: Site, visitor: str) -> None:
    """Give the visitor a new address. Any earlier one stops working."""
    with site.database.writing() as connection:
        feeds.remove(connection, visitor)
        feeds.add(connection, visitor, secrets.token_urlsafe(24))


def switch_off(site: Site, visitor: str) -> None:
    with site.database.writing() as connection:
        feeds.remove(connection, visitor)


def opened(site: Site, token: str) -> tuple[Site, str]:
    """The site as the address's owner sees it, and their key."""
    with site.database.reading() as connection:
        visitor = feeds.owner_of(connection, token)
    if visitor is None:
        raise NotFoundError("There is no list here; its address was replaced or switched off.")
    visits.note(site, [visitor])
    return library.as_seen_by(site, visitor).limited_to(age_limits.stored(site, visitor)), visitor


def films_on(site: Site, token: str, feed: Feed) -> Sequence[Film | PersonalRow]:
    return _films(*opened(site, token), feed)


def lacking_ids(site: Site, visitor: str, feed: Feed) -> list[Film | PersonalRow]:
    """The films that one type of list, or both, must leave out."""
    if feed is Feed.PICKS and not usable_model(site):
        return []
    return [film for film in _films(site, visitor, feed) if not (film.tmdb_id and film.imdb_id)]


def _films(site: Site, visitor: str, feed: Feed) -> Sequence[Film | PersonalRow]:
    if feed is Feed.PICKS:  # none rest: Radarr would download each week's, and might delete
        answers, profile = entries.answers(site, visitor), profiles.for_picks(site, visitor)
        return [pick.film for pick in picks(site, answers, profile=profile)]
    wanted = watchlist(entries.answers(site, visitor))
    if site.age_limit is not None:  # a film that the catalogue lacks has no known age
        return list(filter(site.offers, films_in_order(site, wanted)))
    hidden = {(f.imdb_id, f.tmdb_id) for f in own_films(site, wanted).values() if f.is_hidden}
    # With the imported films that the catalogue lacks: the newest are the most wanted.
    rows = (row for row in everything(site, visitor) if row.kind is Kind.WATCHLIST and row.is_film)
    return [row for row in rows if (row.imdb_id, row.tmdb_id) not in hidden]
