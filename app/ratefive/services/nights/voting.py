"""Voting, "Not tonight", and closing the vote.

The shortlist is worked out before each write, because other writers would have to wait for it.
The write then looks at the night again, so a vote that races the close is counted or refused.
"""

from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.domain.films import Film
from ratefive.services.catalogue.films import item_noun
from ratefive.services.nights.membership import hosted_night, open_night
from ratefive.services.nights.shortlist import Shortlist, shortlist
from ratefive.services.ratings import viewings
from ratefive.services.site import Site
from ratefive.store import viewings as stored_viewings
from ratefive.store import votes
from ratefive.store.database import Connection
from ratefive.store.nights import Night, Seat
from ratefive.store.votes import Ballot, Winner

MOST_VETOES = 30  # for each person; the page lists them all


def vote(site: Site, visitor: str, token: str, film_id: int) -> None:
    """It replaces the visitor's earlier vote."""
    with site.database.reading() as connection:
        night, ballot, _ = _open_vote(connection, visitor, token)
    _listed(site, night, ballot, film_id)
    with site.database.writing() as connection:
        _, _, seat = _open_vote(connection, visitor, token)
        votes.put_vote(connection, seat.id, film_id)


def veto(site: Site, visitor: str, token: str, film_id: int) -> Film:
    """Takes a film off this night's list. Its votes count again if it is put back."""
    with site.database.reading() as connection:
        night, ballot, _ = _open_vote(connection, visitor, token)
    film = _listed(site, night, ballot, film_id)
    with site.database.writing() as connection:
        _, ballot, seat = _open_vote(connection, visitor, token)
        if list(ballot.vetoes.values()).count(seat.id) >= MOST_VETOES:
            raise BadInputError(
                f"You can say “Not tonight” {MOST_VETOES} times. Put one back, or steer instead."
            )
        if film_id not in ballot.vetoes:
            votes.add_veto(connection, seat.id, film_id)
    return film


def put_back(site: Site, visitor: str, token: str, film_id: int) -> None:
    """Anyone at the night can undo anyone's veto."""
    with site.database.writing() as connection:
        night, ballot, _ = _open_vote(connection, visitor, token)
        if film_id in ballot.vetoes:
            votes.delete_veto(connection, night.id, film_id)


def close(site: Site, host: str, token: str) -> None:
    """Stores the winner. If the vote is closed already, its winner stays."""
    with site.database.reading() as connection:
        night = hosted_night(connection, host, token)
        ballot = votes.ballot(connection, night.id)
    while not ballot.winner:
        winner, counted = _winner(shortlist(site, night, ballot)), (night, ballot)
        with site.database.writing() as connection:
            night = hosted_night(connection, host, token)
            ballot = votes.ballot(connection, night.id)
            if (night, ballot) == counted:  # or someone got there first, so count again
                votes.add_winner(connection, night.id, winner)
                viewings.note(connection, [seat.visitor for seat in night.seats], winner.film_id)
                return


def reopen(site: Site, host: str, token: str) -> None:
    """The votes stay as they were, and nobody is asked how the winner was."""
    with site.database.writing() as connection:
        night = hosted_night(connection, host, token)
        if winner := votes.ballot(connection, night.id).winner:
            votes.delete_winner(connection, night.id)
            for seat in night.seats:
                stored_viewings.remove(connection, seat.visitor, winner.film_id)


def _winner(films: Shortlist) -> Winner:
    """The most votes win. Of equals, the first on the list does, even if nobody voted."""
    if not films.picks:
        raise BadInputError("There is nothing on the list yet, so the vote can’t be closed.")
    tally = films.tally
    most = max(tally.values(), default=0)
    first, *others = (pick.film.id for pick in films.picks if tally[pick.film.id] == most)
    return Winner(first, most, was_tied=bool(others))


def _open_vote(connection: Connection, visitor: str, token: str) -> tuple[Night, Ballot, Seat]:
    night = open_night(connection, token)
    if not (seat := night.seat_of(visitor)):
        raise NotFoundError("Only those who have joined can do that.")
    ballot = votes.ballot(connection, night.id)
    if ballot.winner:
        raise BadInputError("The vote has closed. The host can reopen it.")
    return night, ballot, seat


def _listed(site: Site, night: Night, ballot: Ballot, film_id: int) -> Film:
    for pick in shortlist(site, night, ballot).picks:
        if pick.film.id == film_id:
            return pick.film
    # The same words for any id, so that they tell nobody of a private film.
    raise BadInputError(f"That {item_noun(site)} isn’t on the list any more.")
