"""Similar titles: for one film, and in rows for a person's favourites."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ratefive.entries import Entry, Kind
from ratefive.films import Film
from ratefive.services.catalogue.films import film, films_in_order
from ratefive.services.modelling.snapshots import model_in_service
from ratefive.services.site import Site
from ratefive_models.data import LOVED_STARS

MOST_ROWS = 3
FAVOURITES_TRIED = 12  # bounds the work when many favourites have nothing left that is like them


@dataclass(frozen=True)
class MoreLike:
    favourite: Film
    films: list[Film]


def similar_titles(site: Site, film_id: int, count: int = 10) -> list[Film]:
    """Best first. Empty when too little is known about the film to say."""
    film(site, film_id)
    model = model_in_service(site)
    (row,) = model.rows_of([film_id]).tolist()
    if row < 0:
        return []
    return films_in_order(
        site, model.ids_of(model.recommender.similar.to(row, count, model.listed))
    )


def more_like_favourites(
    site: Site, entries: Mapping[int, Entry], count: int, without: Iterable[int] = ()
) -> list[MoreLike]:
    """Rows of `count` films. No film comes twice, or is one that was seen or dismissed."""
    model = model_in_service(site)
    done_with = model.having(entries, Kind.RATED, Kind.SEEN, Kind.DISMISSED)
    allowed = model.listed & ~done_with & ~model.among(without)
    loved = [entry for entry in entries.values() if (entry.stars or 0) >= LOVED_STARS]
    loved.sort(key=lambda entry: (entry.stars, entry.given_at), reverse=True)

    found: list[MoreLike] = []
    for row in model.known_rows(entry.film_id for entry in loved)[:FAVOURITES_TRIED].tolist():
        alike = model.recommender.similar.to(row, count, allowed)
        allowed[alike] = False
        if len(alike):
            favourite, *films = films_in_order(site, model.ids_of([row, *alike]))
            found.append(MoreLike(favourite, films))
        if len(found) == MOST_ROWS:
            break
    return found
