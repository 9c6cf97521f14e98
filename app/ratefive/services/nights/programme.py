"""What a visitor may see of a night. Nobody's ratings, age or key leave this module."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from ratefive.domain.films import Film
from ratefive.services.connections import library
from ratefive.services.nights.membership import open_night
from ratefive.services.nights.shortlist import PICKS, as_seen_at, offered, shortlist
from ratefive.services.recommending.group_picks import GroupPick
from ratefive.services.recommending.steering import Gaps, Steering, gaps_in_catalogue
from ratefive.services.site import Site
from ratefive.store import nights, votes
from ratefive.store.database import Connection
from ratefive.store.nights import Night
from ratefive.store.votes import Ballot, Winner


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
    has_voted: bool


@dataclass(frozen=True)
class Result:
    film: Film | None  # None while someone is here who is too young for it, or may not know of it
    vote_count: int
    was_tied: bool


@dataclass(frozen=True)
class Programme:
    people: list[Person]
    picks: list[GroupPick]  # with stars for each person who counts, in the order of `people`
    tally: Counter[int]  # by film id
    own_vote: int | None
    lost_vote: bool  # the film that the visitor voted for has left the list
    vetoed: list[Film]
    result: Result | None  # None while the vote is open
    library: frozenset[int]  # the films that everyone has
    steering: Steering  # as it is followed
    asked_for: Steering | None  # for the host alone: it may tell of a library
    without_library: list[str]  # for the host alone: those who can see no film in a library
    gaps: Gaps | None  # if the list is short
    version: str


def invitation(site: Site, token: str) -> Invitation:
    with site.database.reading() as connection:
        return _invitation(open_night(connection, token))


def nights_of(site: Site, visitor: str) -> list[Invitation]:
    """The visitor's open nights, the one joined last first."""
    with site.database.reading() as connection:
        tokens = nights.tokens_of(connection, visitor)
        return [_invitation(open_night(connection, token)) for token in tokens]


def is_decided(site: Site, token: str) -> bool:
    with site.database.reading() as connection:
        return votes.ballot(connection, open_night(connection, token).id).winner is not None


def programme(site: Site, visitor: str, token: str) -> Programme | None:
    """The same films for all who have joined. None for anyone else."""
    with site.database.reading() as connection:
        night = open_night(connection, token)
        if not (own := night.seat_of(visitor)):
            return None
        ballot = votes.ballot(connection, night.id)
        shown_version = _version(site, connection, night, ballot)
    site = as_seen_at(site, night)
    films = shortlist(site, night, ballot)
    people = [
        Person(
            seat.id,
            seat.name,
            seat.is_host,
            is_you=seat is own,
            counts=seat in films.counted,
            has_voted=seat.id in films.votes,
        )
        for seat in night.seats
    ]
    return Programme(
        people,
        films.picks,
        films.tally,
        own_vote=films.votes.get(own.id),
        lost_vote=own.id in ballot.votes and own.id not in films.votes,
        vetoed=sorted(offered(site, ballot.vetoes), key=lambda film: film.title),
        result=_result(site, ballot.winner) if ballot.winner else None,
        library=library.view(site).library or frozenset(),
        steering=films.steering,
        asked_for=Steering(**night.steering) if own.is_host else None,
        without_library=_without_library(site, night) if own.is_host else [],
        gaps=gaps_in_catalogue(site, {}, films.steering) if len(films.picks) < PICKS else None,
        version=shown_version,
    )


def version(site: Site, visitor: str, token: str) -> str | None:
    """Changes when the programme may have, and is cheap. None once there is none to see."""
    with site.database.reading() as connection:
        night = nights.find(connection, token)
        if not (night and night.seat_of(visitor)):
            return None
        return _version(site, connection, night, votes.ballot(connection, night.id))


def _version(site: Site, connection: Connection, night: Night, ballot: Ballot) -> str:
    in_common = library.view(as_seen_at(site, night)).library
    films = site.snapshots.in_service(), in_common and hash(in_common)  # alike in every worker
    state = (night, ballot, nights.entries_stamp(connection, night.id), films)
    return site.sign(f"night {state!r}").hex()


def _invitation(night: Night) -> Invitation:
    return Invitation(night.token, night.host.name, len(night.seats), night.started_at)


def _result(site: Site, winner: Winner) -> Result:
    film = next(iter(offered(site, [winner.film_id])), None)
    return Result(film, winner.vote_count, winner.was_tied)


def _without_library(site: Site, night: Night) -> list[str]:
    """A revoked link leaves an empty library."""
    if night.steering.get("in_library") is None or library.view(site).library:
        return []
    alone = ((seat, library.as_seen_by(site, seat.visitor)) for seat in night.seats)
    return [seat.name for seat, theirs in alone if not library.view(theirs).library]
