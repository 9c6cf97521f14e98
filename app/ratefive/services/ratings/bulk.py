"""A member's ratings, many at a time, as a script reads and saves them."""

from ratefive.domain.entries import Answers, Entry
from ratefive.domain.errors import NotAllowedError
from ratefive.domain.films import Film
from ratefive.services.catalogue import films
from ratefive.services.site import Site
from ratefive.store import entries, visitors


def page(
    site: Site, visitor: str, after: int, count: int
) -> tuple[list[tuple[Film, Entry]], int | None]:
    """With the next page's `after`. By film id, so that a change between pages shifts no row."""
    with site.database.reading() as connection:
        found = entries.ratings_after(connection, visitor, after, count + 1)
    shown = found[:count]
    known = films.own_films(site, (entry.film_id for entry in shown))
    rows = [(known[entry.film_id], entry) for entry in shown]
    return rows, shown[-1].film_id if len(found) > count else None


def rate(site: Site, visitor: str, ratings: Answers) -> int:
    """In one transaction. Stars that a film has already add no entry. Returns how many did."""
    with site.database.writing() as connection:
        if (visitor_id := visitors.find(connection, visitor)) is None:
            raise NotAllowedError("The account has just been deleted.")
        answers = entries.current_answers(connection, visitor)
        had = {each: said.stars for each, said in answers.items()}
        news = {each: said for each, said in ratings.items() if said.stars != had.get(each)}
        entries.add_many(connection, visitor_id, news)
    return len(news)
