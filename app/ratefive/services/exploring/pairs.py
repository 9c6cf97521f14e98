"""The films that go with one film: what its fans loved."""

from collections.abc import Collection

from ratefive.domain.films import Film
from ratefive.services.catalogue.films import films_in_order
from ratefive.services.exploring.results import Exploration
from ratefive.services.recommending.similar import similar_titles
from ratefive.services.site import Site
from ratefive_models.topk import NO_FILM

FEWEST_FANS = 15  # with fewer, the labels know better than the ratings
SIMILAR_TITLES_ASKED = 60  # whether their fans love a film; more is slower, and finds few more


def fans_loved(
    site: Site, explored: Exploration | None, film: Film, count: int, shown: Collection[Film] = ()
) -> list[Film]:
    """Loved by the same people, then rated alike. Films that are `shown` already come last."""
    by_ratings, fans = [], 0
    if explored and (row := explored.rows_of([film.id])[0]) >= 0:
        fans = explored.rules.lovers[row]
        for partners in (explored.rules.partners[row], explored.rated_alike.partners[row]):
            by_ratings += explored.ids_of(partners[partners != NO_FILM])
    if fans >= FEWEST_FANS:
        film_ids = [*by_ratings, *film.facts.fans_love]
    else:
        film_ids = list(film.facts.fans_love) or [*_whose_fans_love(site, film), *by_ratings]
    films = filter(site.offers, films_in_order(site, list(dict.fromkeys(film_ids))))
    return sorted(films, key=lambda each: each in shown)[:count]


def _whose_fans_love(site: Site, film: Film) -> list[int]:
    alike = similar_titles(site, film.id, SIMILAR_TITLES_ASKED)
    return [each.id for each in alike if film.id in each.facts.fans_love]
