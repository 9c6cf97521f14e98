"""Starting, joining, leaving and ending a night, and who may do which.

`token` is the secret in a night's link, and `visitor` the secret in a person's cookie.
"""

import secrets

from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.domain.wording import wording_for
from ratefive.services.accounts import names
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.connections import library
from ratefive.services.recommending.group_picks import MOST_PEOPLE
from ratefive.services.recommending.steering import Steering, allowed_films
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service
from ratefive.store import nights
from ratefive.store.database import Connection
from ratefive.store.nights import Night

MOST_NIGHTS = 10  # for one visitor, hosted or joined


def start(site: Site, visitor: str, name: str) -> str:
    """Returns the night's token."""
    name = names.tidy(name)
    token = secrets.token_hex(16)  # chat apps cut a closing "-" or "_" off a link
    with site.database.writing() as connection:
        _check_room_for_a_night(connection, visitor)
        nights.add_seat(connection, nights.add_night(connection, token, visitor), visitor, name)
    return token


def join(site: Site, visitor: str, token: str, name: str) -> None:
    name = names.tidy(name)
    with site.database.writing() as connection:
        night = open_night(connection, token)
        if night.seat_of(visitor):
            return  # a double click
        if len(night.seats) >= MOST_PEOPLE:
            raise BadInputError(
                f"This {_night(connection)} is full: it takes {MOST_PEOPLE} people."
            )
        if any(names.folded(seat.name) == names.folded(name) for seat in night.seats):
            raise BadInputError(f"Someone here is called {name} already; add an initial.")
        _check_room_for_a_night(connection, visitor)
        nights.add_seat(connection, night.id, visitor, name)


def leave(site: Site, visitor: str, token: str) -> None:
    with site.database.writing() as connection:
        if seat := open_night(connection, token).seat_of(visitor):
            if seat.is_host:
                raise BadInputError(f"The host can’t leave; end the {_night(connection)} instead.")
            nights.delete_seat(connection, seat.id)


def remove(site: Site, host: str, token: str, seat_id: int) -> str:
    """Returns the name of the person who was removed."""
    with site.database.writing() as connection:
        for seat in hosted_night(connection, host, token).seats:
            if seat.id == seat_id and not seat.is_host:
                nights.delete_seat(connection, seat.id)
                return seat.name
    raise NotFoundError("That person isn’t among the friends here.")


def steer(site: Site, host: str, token: str, steering: Steering) -> None:
    """The filters are kept with the night, so that everyone sees the same films."""
    steering = steering.changed(from_watchlist=False, passed_over=[])  # those are one person's
    model = model_in_service(library.as_seen_by(site, host))
    allowed_films(model, {}, steering)  # refuses a genre, language or library that the host lacks
    with site.database.writing() as connection:
        night = hosted_night(connection, host, token)
        nights.set_steering(connection, night.id, steering.model_dump())


def end(site: Site, host: str, token: str) -> None:
    """Erases the night, with its names and votes. Everyone keeps their ratings."""
    with site.database.writing() as connection:
        nights.delete_night(connection, hosted_night(connection, host, token).id)


def open_night(connection: Connection, token: str) -> Night:
    if night := nights.find(connection, token):
        return night
    raise NotFoundError(
        f"There is no {_night(connection)} here: it has ended, or the link is wrong."
    )


def hosted_night(connection: Connection, visitor: str, token: str) -> Night:
    night = open_night(connection, token)
    if night.host.visitor != visitor:
        raise NotFoundError("Only the host can do that.")
    return night


def _check_room_for_a_night(connection: Connection, visitor: str) -> None:
    if len(nights.tokens_of(connection, visitor)) >= MOST_NIGHTS:
        raise BadInputError(
            f"You are in {MOST_NIGHTS} {_night(connection)}s; leave or end one first."
        )


def _night(connection: Connection) -> str:
    return wording_for(active_data_set(connection).item_noun).night
