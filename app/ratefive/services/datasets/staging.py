"""A data set that is stored beside the active one, and the transaction that switches to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ratefive.domain.films import Facts, Film, OutsideId, Source
from ratefive.services.datasets import labelling
from ratefive.store import data_sets, films, site_values
from ratefive.store.data_sets import DataSet
from ratefive.store.database import Connection, in_batches


@dataclass(frozen=True)
class Staged:
    """What it changes in films that the site already has waits here, by id, until the switch."""

    data_set: DataSet
    fetchable: str | None  # the starter's or a release's name, if it is one
    changed_films: Mapping[int, Film]
    changed_facts: Mapping[int, Facts]
    new_aliases: Sequence[tuple[OutsideId, int]]
    additions: labelling.Additions

    def revised(self, film: Film) -> Film:
        """The film as this data set describes it."""
        facts = film.facts.updated(self.changed_facts.get(film.id, Facts()))
        return replace(self.changed_films.get(film.id, film), facts=facts)

    def activate(self, connection: Connection) -> None:
        films.rewrite(connection, list(self.changed_films.values()))
        films.add_missing_aliases(connection, self.new_aliases)
        for batch in in_batches(list(self.changed_facts.items())):
            films.put_facts(connection, Source.DATA_SET, dict(batch))
        self.additions.apply(connection)
        labelling.note_up_to_date(connection)
        data_sets.activate(connection, self.data_set.id)
        site_values.put(connection, site_values.Name.FETCHABLE_DATA_SET, self.fetchable)
