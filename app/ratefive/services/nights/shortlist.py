"""The films that a night can vote for, which are the same for everyone at it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ratefive.domain.films import Film
from ratefive.services.catalogue.films import films_in_order
from ratefive.services.connections import library
from ratefive.services.ratings.entries import RATINGS_FOR_PICKS, rating_count
from ratefive.services.recommending.group_picks import GroupPick, forecasts, group_picks
from ratefive.services.recommending.steering import Steering, allowed_films, without_unknown_names
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service
from ratefive.store import entries
from ratefive.store.nights import Night, Seat
from ratefive.store.votes import Ballot

PICKS = 5


@dataclass(frozen=True)
class Shortlist:
    picks: list[GroupPick]  # with stars for each of `counted`
    counted: list[Seat]  # those who have rated enough to be picked for
    steering: Steering  # as much of the host's as can be followed
    votes: dict[int, int]  # by seat id; a vote counts only while its film is on the list

    @property
    def tally(self) -> Counter[int]:
        return Counter(self.votes.values())


def shortlist(site: Site, night: Night, ballot: Ballot) -> Shortlist:
    """The picks, then any films that only their votes keep. So a vote never moves a pick."""
    site = as_seen_at(site, night)
    with site.database.reading() as connection:
        answers = {seat: entries.current_answers(connection, seat.visitor) for seat in night.seats}
    counted = {seat: own for seat, own in answers.items() if rating_count(own) >= RATINGS_FOR_PICKS}
    people, steering = list(counted.values()), _steering(site, night)
    without_vetoed = steering.changed(passed_over=list(ballot.vetoes))
    picks = group_picks(site, people, PICKS, without_vetoed)
    dropped = {*ballot.votes.values()} - {*ballot.vetoes, *(pick.film.id for pick in picks)}
    if dropped:
        kept = forecasts(site, people, _fitting(site, steering, sorted(dropped)))
        picks += sorted(kept, key=lambda pick: -sum(pick.predicted_stars))
    listed = {pick.film.id for pick in picks}
    votes = {seat_id: film_id for seat_id, film_id in ballot.votes.items() if film_id in listed}
    return Shortlist(picks, list(counted), steering, votes)


def as_seen_at(site: Site, night: Night) -> Site:
    """With only what everyone may know of and is old enough for, even if they don't count yet."""
    everyone = library.as_seen_by(site, *(seat.visitor for seat in night.seats))
    return everyone.limited_to(*(seat.age_limit for seat in night.seats))


def offered(site: Site, film_ids: Iterable[int]) -> list[Film]:
    return list(filter(site.offers, films_in_order(site, list(film_ids))))


def _fitting(site: Site, steering: Steering, film_ids: list[int]) -> list[Film]:
    """A film that the model no longer lists isn't known to pass a filter, but may stay if none."""
    model = model_in_service(site)
    allowed = allowed_films(model, {}, steering)
    if (allowed != model.listed).any():
        film_ids = model.ids_of(row for row in model.known_rows(film_ids) if allowed[row])
    return offered(site, film_ids)


def _steering(site: Site, night: Night) -> Steering:
    steering = without_unknown_names(model_in_service(site).facets, Steering(**night.steering))
    return steering if library.has_library(site) else steering.changed(in_library=None)
