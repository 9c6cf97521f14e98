"""Ratings in Surprise's form."""

from collections import defaultdict

import surprise

from ratefive_models.data import HIGHEST_STARS, LOWEST_STARS, Ratings


def trainset_of(ratings: Ratings) -> surprise.Trainset:
    """Surprise's ids, raw and inner, are our row numbers, so its arrays line up with ours."""
    by_person, by_film = defaultdict(list), defaultdict(list)
    columns = ratings.people(), ratings.films, ratings.stars
    for person, film, stars in zip(*(column.tolist() for column in columns), strict=True):
        by_person[person].append((film, stars))
        by_film[film].append((person, stars))
    return surprise.Trainset(
        by_person,
        by_film,
        ratings.person_count,
        ratings.film_count,
        len(ratings.stars),
        (LOWEST_STARS, HIGHEST_STARS),
        {person: person for person in by_person},
        {film: film for film in by_film},
    )
