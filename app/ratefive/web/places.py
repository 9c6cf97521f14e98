"""Keeping films in their places on a page while one of them is replaced.

The page's address lists the films that it shows, and its forms lead back to that address. So the
same happens with and without the script, and undo needs only the address from before.
"""

from collections.abc import Iterable, Mapping

from flask import request, url_for

from ratefive.errors import BadInputError
from ratefive.films import Film
from ratefive.web.forms import whole_number


def showing(most: int) -> list[int]:
    text = request.args.get("showing")
    film_ids = [whole_number(each, "film id") for each in text.split("-")] if text else []
    if len(film_ids) > most:
        raise BadInputError(f"This page shows at most {most} films.")
    return list(dict.fromkeys(film_ids))


def address(endpoint: str, films: Iterable[Film]) -> str:
    return url_for(endpoint, showing="-".join(str(film.id) for film in films) or None)


def refill(places: list[int], kept: Mapping[int, Film], newcomers: Iterable[Film]) -> list[Film]:
    """Newcomers take the places of the films that weren't kept, and then follow at the end."""
    waiting = iter(newcomers)
    placed = [kept.get(film_id) or next(waiting, None) for film_id in places]
    return [each for each in (*placed, *waiting) if each is not None]
