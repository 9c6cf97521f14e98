"""Picks, and the films to ask about. Both come from a person's answers as they stand now."""

import zlib
from collections.abc import Collection, Sequence

import numpy as np

from ratefive.domain.entries import Answers, Kind
from ratefive.domain.films import Film
from ratefive.domain.profiles import NOBODY, Profile
from ratefive.services.catalogue.films import films_in_order
from ratefive.services.recommending.favourite_cards import awaiting_stars
from ratefive.services.recommending.reasons import Pick, with_reasons
from ratefive.services.recommending.steering import (
    UNSTEERED,
    Steering,
    allowed_films,
    open_to_picks,
    tilt,
    wanted_moods,
)
from ratefive.services.site import Site, once_per_request
from ratefive.services.training.model import as_arrays
from ratefive.services.training.snapshots import model_in_service
from ratefive_models.features.interface import Query

MOST_PICKS = 100


def picks(
    site: Site,
    answers: Answers,
    count: int = 5,
    keeping: Sequence[int] = (),
    steering: Steering = UNSTEERED,
    profile: Profile = NOBODY,
    made_from: str | None = None,
    resting: Sequence[int] = (),
    standing: Sequence[int] = (),
) -> list[Pick]:
    """Best first. Fewer than `count` only when no more films are left.

    `keeping` has the ids of a list on screen, and `made_from` its `fingerprint`. If that still
    holds, those that are still good picks stay. Any that stay keep their places.

    The films of `resting` are left out. If too few others are left, its first ones come back.
    A full list that is `standing` stays as it is, however its films rank now.
    """
    model = model_in_service(site)
    is_current = bool(keeping) and made_from == fingerprint(answers, keeping)
    kept = model.known_rows(keeping[:count] if is_current else ())
    allowed = allowed_films(model, answers, steering)
    query = _query(site, open_to_picks(answers, steering), profile)
    history, leaning = query.history, tilt(model, steering)
    if standing and np.count_nonzero(allowed[model.known_rows(standing)]) == count:
        allowed, keeping, kept = model.among(standing), standing, model.known_rows(standing)
    elif resting:
        allowed = model.recommender.without(history, count, allowed, model.known_rows(resting))
    chosen = model.recommender.picks(query, count, allowed, kept, leaning)
    by_id = dict(zip(model.ids_of(pick.film for pick in chosen), chosen, strict=True))
    placed = [by_id[each] for each in _in_their_places(list(by_id), keeping[:count])]
    return list(with_reasons(site, model, answers, history, placed, moods=leaning.moods))


def favourites(
    site: Site,
    answers: Answers,
    count: int = 6,
    steering: Steering = UNSTEERED,
    profile: Profile = NOBODY,
    besides: Collection[int] = (),
    keeping: Sequence[int] = (),
) -> list[Film]:
    """Films that the picks leave out because the person has probably seen them.

    Those of `keeping` that are still unanswered keep their places.
    """
    if not steering.new_to_me or steering.from_watchlist:
        return []
    model = model_in_service(site)
    allowed = allowed_films(model, answers, steering) & ~model.among([*answers, *besides])
    on_screen = model.known_rows(keeping[:count])
    kept = on_screen[allowed[on_screen]]
    allowed[kept] = False
    query, moods = _query(site, answers, profile), wanted_moods(model, steering)
    new = model.recommender.favourites(query, count, allowed, moods)
    placed = _in_their_places(model.ids_of((*kept, *new[: count - len(kept)])), keeping[:count])
    return films_in_order(site, placed)


def fingerprint(answers: Answers, shown: Collection[int]) -> str:
    """Of the ratings and the "not seen" answers behind a list, apart from its own films'."""
    unseen, own_films = Kind.UNSEEN, set(shown)
    said = sorted(
        film_id * 11 + (own.stars or 0) * 2
        for film_id, own in answers.items()
        if (own.stars or own.kind is unseen) and film_id not in own_films
    )
    return f"{zlib.crc32(np.array(said, np.float64).tobytes()):08x}"


def rating_count(site: Site, answers: Answers) -> int:
    """Of those that picks are made from."""
    film_ids, stars = as_arrays(answers)
    return len(model_in_service(site).known_rows(film_ids[stars > 0]))


def start_from_profile(site: Site, answers: Answers, profile: Profile) -> bool:
    kindred = model_in_service(site).recommender.features.kindred
    return bool(profile) and kindred.head_starts(_query(site, answers, profile).history) is not None


def cards(site: Site, answers: Answers, count: int, keeping: Sequence[int] = ()) -> list[Film]:
    """Films to offer for rating. Those of `keeping` that are still unanswered keep their places."""
    model = model_in_service(site)
    allowed = model.listed & ~model.among(answers)
    on_screen = model.known_rows(keeping[:count])
    first = awaiting_stars(site, model, answers, keeping)
    kept = on_screen[allowed[on_screen] | np.isin(on_screen, first)]
    kept = np.concatenate((kept, first[~np.isin(first, kept)]))[:count]
    new = model.recommender.cards(model.history(answers), count - len(kept), allowed, kept)
    return films_in_order(site, _in_their_places(model.ids_of((*kept, *new)), keeping[:count]))


def _query(site: Site, answers: Answers, profile: Profile) -> Query:
    """A page's picks and favourites share one, so that the person is folded in only once."""
    asked = _asked(site)
    for own_answers, own_profile, query in asked:
        if own_answers is answers and own_profile == profile:
            return query
    model = model_in_service(site)
    query = model.recommender.query(model.history(answers, profile))
    asked.append((answers, profile, query))
    return query


@once_per_request
def _asked(_site: Site) -> list[tuple[Answers, Profile, Query]]:
    return []


def _in_their_places(film_ids: list[int], places: Sequence[int]) -> list[int]:
    """Newcomers take the places of the films that have gone, and then follow at the end."""
    newcomers = (each for each in film_ids if each not in places)
    placed = [each if each in film_ids else next(newcomers, None) for each in dict.fromkeys(places)]
    return [each for each in (*placed, *newcomers) if each is not None]
