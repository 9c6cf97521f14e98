"""How much of the catalogue is described, and whether it can be."""

from dataclasses import dataclass

from ratefive.domain.errors import BadInputError
from ratefive.domain.films import Source
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.site import Site
from ratefive.store import data_sets, films
from ratefive.store.catalogue import catalogue_audiences


@dataclass(frozen=True)
class Coverage:
    films: int
    with_summary: int
    looked_up: int  # in Wikidata and Wikipedia, whatever the answer
    added: int


def coverage(site: Site) -> Coverage:
    with site.database.reading() as connection:
        data_set = data_sets.active(connection)
        listed = set(catalogue_audiences(connection, data_set) if data_set else ())
        return Coverage(
            len(listed),
            len(listed & films.with_summary(connection)),
            len(listed & films.looked_up_in(connection, Source.WIKIPEDIA)),
            len(listed & films.added(connection)),
        )


def require_films(site: Site) -> None:
    with site.database.reading() as connection:
        noun = active_data_set(connection).item_noun
    if noun != "film":
        raise BadInputError(f"This site recommends {noun}s, and this job is only for films.")
