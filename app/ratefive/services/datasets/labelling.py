"""Stores the labels as facts, and the films that come with them: at a load, or after an upgrade."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from ratefive import starter
from ratefive.domain.films import Film, OutsideId, Source, outside_ids
from ratefive.services.matching.labelled import label_films, mended
from ratefive.services.site import Site, adding_films
from ratefive.starter import labels
from ratefive.store import films, library, site_values
from ratefive.store.data_sets import DataSet
from ratefive.store.database import Connection, in_batches
from ratefive.store.site_values import Name


@dataclass(frozen=True)
class Additions:
    """What the labels change in the catalogue. It waits for the switch to a data set."""

    film_ids: Sequence[int] = ()
    mended_films: Sequence[Film] = ()
    new_aliases: Sequence[tuple[OutsideId, int]] = ()

    def apply(self, connection: Connection) -> None:
        films.rewrite(connection, self.mended_films)
        films.add_missing_aliases(connection, self.new_aliases)
        films.add_to_catalogue(connection, set(self.film_ids) - films.added(connection))
        if self.film_ids:
            site_values.put(connection, Name.HAS_LABELLED_ADDITIONS, True)
        site_values.count_up(connection, Name.CATALOGUE_REVISION)


def store_labels(
    site: Site, data_set: DataSet, listed: Collection[int], revised: Mapping[int, Film]
) -> Additions:
    """`listed` are the data set's films, and `revised` those that it is about to change."""
    if data_set.item_noun != "film":
        return Additions()
    with adding_films(site):
        with site.database.reading() as connection:
            stored = films.all_without_facts(connection, "film")
            aliases, next_id = films.all_aliases(connection), films.next_id(connection)
            earlier = films.facts_from(connection, Source.LABELS, (film.id for film in stored))
            had_additions = site_values.get(connection, Name.HAS_LABELLED_ADDITIONS)
            private = library.private_films(connection)
        known = {film.id: revised.get(film.id, film) for film in stored}
        first_new_id = next_id if had_additions or data_set.name == starter.NAME else None
        found = label_films(
            labels.read_labels(), list(known.values()), aliases, earlier, first_new_id
        )

        for new_films in in_batches([film for film in found.added if film.id not in known]):
            with site.database.writing() as connection:
                films.add(connection, new_films, "film")
                films.add_aliases(connection, _aliases(new_films))
    changed = [each for each in found.facts.items() if each[1] != earlier.get(each[0])]
    for batch in in_batches(changed):
        with site.database.writing() as connection:
            films.put_facts(connection, Source.LABELS, dict(batch))
    for withdrawn in in_batches(list(earlier.keys() - found.facts.keys())):
        with site.database.writing() as connection:
            films.remove_facts(connection, Source.LABELS, withdrawn)

    # A data set's word on its own films stands.
    unlisted = (film for film in found.added if film.id in known and film.id not in listed)
    mends = []
    for labelled in unlisted:
        film = known[labelled.id]
        # What a media server called a film must not turn public with it.
        kept = replace(film, title=labelled.title) if film.id in private else film
        if (new := mended(kept, labelled)) != film:
            mends.append(new)
    new_aliases = sorted(set(_aliases(mends)).difference(aliases))
    return Additions([film.id for film in found.added], mends, new_aliases)


def note_up_to_date(connection: Connection) -> None:
    site_values.put(connection, Name.LABELS_DIGEST, labels.digest())


def _aliases(named: Sequence[Film]) -> list[tuple[OutsideId, int]]:
    return [(alias, film.id) for film in named for alias in outside_ids(film)]
