"""A movie night's votes, its vetoes ("Not tonight") and its winner."""

from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select

from ratefive.store.tables import seats, votes, winners


@dataclass(frozen=True)
class Winner:
    film_id: int
    vote_count: int
    was_tied: bool


@dataclass(frozen=True)
class Ballot:
    votes: dict[int, int]  # the film's id, by seat id
    vetoes: dict[int, int]  # the seat's id, by film id
    winner: Winner | None  # None while the vote is open


def ballot(connection: Connection, night_id: int) -> Ballot:
    query = select(votes).join(seats).filter_by(night_id=night_id).order_by(*votes.c)
    cast = connection.execute(query).all()
    result = select(winners.c.movie_id, winners.c.vote_count, winners.c.was_tied)
    won = connection.execute(result.filter_by(night_id=night_id)).one_or_none()
    return Ballot(
        {each.seat_id: each.movie_id for each in cast if each.is_for},
        {each.movie_id: each.seat_id for each in cast if not each.is_for},
        Winner(*won) if won else None,
    )


def put_vote(connection: Connection, seat_id: int, film_id: int) -> None:
    connection.execute(delete(votes).filter_by(seat_id=seat_id, is_for=True))
    connection.execute(insert(votes).values(seat_id=seat_id, movie_id=film_id, is_for=True))


def add_veto(connection: Connection, seat_id: int, film_id: int) -> None:
    connection.execute(insert(votes).values(seat_id=seat_id, movie_id=film_id, is_for=False))


def delete_veto(connection: Connection, night_id: int, film_id: int) -> None:
    is_theirs = votes.c.seat_id.in_(select(seats.c.id).filter_by(night_id=night_id))
    connection.execute(delete(votes).filter_by(movie_id=film_id, is_for=False).where(is_theirs))


def add_winner(connection: Connection, night_id: int, winner: Winner) -> None:
    result = {"vote_count": winner.vote_count, "was_tied": winner.was_tied}
    connection.execute(insert(winners).values(night_id=night_id, movie_id=winner.film_id, **result))


def delete_winner(connection: Connection, night_id: int) -> None:
    connection.execute(delete(winners).filter_by(night_id=night_id))
