"""The films that go with one film: what its fans loved."""

from collections.abc import Collection

from ratefive.domain.films import Film
from ratefive.services.catalogue.films import films_in_order
from ratefive.services.exploring.results import Exploration
from ratefive.services.site import Site
from ratefive_models.topk import NO_FILM

FEWEST_FANS = 15  # with fewer, the labels know better than the ratings


def fans_loved(
    site: Site, explored: Exploration | None, film: Film, count: int, shown: Collection[Film] = ()
) -> list[Film]:
    """Loved by the same people, then rated alike. Films that are `shown` already come last."""
    film_ids = list(film.facts.fans_love)
    if explored and (row := explored.rows_of([film.id])[0]) >= 0:
        loved, rated_alike = (
            explored.ids_of(partners[partners != NO_FILM])
            for partners in (explored.rules.partners[row], explored.rated_alike.partners[row])
        )
        if explored.rules.lovers[row] >= FEWEST_FANS:
            film_ids = [*loved, *rated_alike, *film_ids]
        elif not film_ids:
            film_ids = loved
    films = filter(site.offers, films_in_order(site, list(dict.fromkeys(film_ids))))
    return sorted(films, key=lambda each: each in shown)[:count]
