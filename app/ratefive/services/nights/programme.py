"""What a visitor may see of a night. Nobody's ratings, age or key leave this module."""

import hmac
from dataclasses import dataclass
from datetime import datetime

from ratefive.domain.errors import BadInputError
from ratefive.services.nights.membership import open_night
from ratefive.services.ratings.entries import RATINGS_FOR_PICKS, rating_count
from ratefive.services.recommending.group_picks import GroupPick, group_picks
from ratefive.services.recommending.steering import UNSTEERED, Steering, allowed_films
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service
from ratefive.store import entries, nights
from ratefive.store.database import Connection
from ratefive.store.nights import Night

PICKS = 5


@dataclass(frozen=True)
class Invitation:
    """All that the link alone shows."""

    token: str
    host_name: str
    head_count: int
    started_at: datetime


@dataclass(frozen=True)
class Person:
    seat_id: int
    name: str
    is_host: bool
    is_you: bool
    counts: bool  # has rated enough to be picked for


@dataclass(frozen=True)
class Programme:
    people: list[Person]
    picks: list[GroupPick]  # with stars for each person who counts, in the order of `people`
    steering: Steering
    version: str


def invitation(site: Site, token: str) -> Invitation:
    with site.database.reading() as connection:
        return _invitation(open_night(connection, token))


def nights_of(site: Site, visitor: str) -> list[Invitation]:
    """The visitor's open nights, the one joined last first."""
    with site.database.reading() as connection:
        tokens = nights.tokens_of(connection, visitor)
        return [_invitation(open_night(connection, token)) for token in tokens]


def programme(site: Site, visitor: str, token: str) -> Programme | None:
    """The same films for all who have joined. None for anyone else."""
    with site.database.reading() as connection:
        night = open_night(connection, token)
        if not night.seat_of(visitor):
            return None
        answers = {seat: entries.current_answers(connection, seat.visitor) for seat in night.seats}
        shown_version = _version(site, connection, night)
    counted = {seat: own for seat, own in answers.items() if rating_count(own) >= RATINGS_FOR_PICKS}
    people = [
        Person(seat.id, seat.name, seat.is_host, seat.visitor == visitor, seat in counted)
        for seat in night.seats
    ]
    steering = _steering(site, night)
    site = site.limited_to(
        *(seat.age_limit for seat in night.seats)
    )  # even if they don't count yet
    picks = group_picks(site, list(counted.values()), PICKS, steering) if counted else []
    return Programme(people, picks, steering, shown_version)


def version(site: Site, visitor: str, token: str) -> str | None:
    """Changes when the programme may have, and is cheap. None once there is none to see."""
    with site.database.reading() as connection:
        night = nights.find(connection, token)
        return _version(site, connection, night) if night and night.seat_of(visitor) else None


def _version(site: Site, connection: Connection, night: Night) -> str:
    state = (night, nights.entries_stamp(connection, night.id), site.snapshots.in_service())
    return hmac.digest(site.secret_key.encode(), repr(state).encode(), "sha256").hex()


def _invitation(night: Night) -> Invitation:
    return Invitation(night.token, night.host.name, len(night.seats), night.started_at)


def _steering(site: Site, night: Night) -> Steering:
    steering = Steering(**night.steering)
    try:
        allowed_films(model_in_service(site), {}, steering)
    except BadInputError:
        return UNSTEERED  # a new data set lacks the genre or language that the host chose
    return steering
