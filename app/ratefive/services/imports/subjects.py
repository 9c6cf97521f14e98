"""What a row is about while no film in the catalogue answers to it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from ratefive.films import outside_ids
from ratefive.imports import ImportedRow
from ratefive.personal import PersonalRow
from ratefive.precedence import Verdict, weigh
from ratefive.sameness import film_keys, with_ids_of
from ratefive.services.catalogue.names import name_key


def subject(row: PersonalRow) -> Hashable:
    """Equal for rows that name their film in the same way, in whichever file."""
    ids = outside_ids(row)
    return ids[0] if ids else (_simplified(row.title), row.year, row.is_film)


def weighed(rows: Sequence[ImportedRow]) -> Iterator[tuple[Verdict, dict[int, PersonalRow]]]:
    """For each film among one visitor's unmatched rows: what stands, and its rows by id."""
    films: defaultdict[int, list[ImportedRow]] = defaultdict(list)
    for film, row in zip(film_keys([row.said for row in rows], _simplified), rows, strict=True):
        films[film].append(row)
    for film, own in films.items():
        said = {row.id: with_ids_of(rows[film].said, row.said) for row in own}
        yield weigh(row.as_entry(film) for row in own), said


def _simplified(title: str) -> str:
    return name_key(title, keep_article=True)
