"""What a row is about while no film in the catalogue answers to it."""

from collections.abc import Hashable, Sequence

from ratefive.films import outside_ids
from ratefive.imports import ImportedRow
from ratefive.personal import PersonalRow
from ratefive.precedence import overrides
from ratefive.sameness import film_keys, with_ids_of
from ratefive.services.catalogue.names import name_key


def subject(row: PersonalRow) -> Hashable:
    """Equal for rows that name their film in the same way, in whichever file."""
    ids = outside_ids(row)
    return ids[0] if ids else (_simplified(row.title), row.year, row.is_film)


def those_that_count(rows: Sequence[ImportedRow]) -> list[PersonalRow]:
    """One for each film, among one visitor's unmatched rows."""
    counting: dict[int, ImportedRow] = {}
    for film, row in zip(film_keys([row.said for row in rows], _simplified), rows, strict=True):
        if film not in counting or overrides(row.claim, counting[film].claim):
            counting[film] = row
    return [with_ids_of(rows[film].said, row.said) for film, row in counting.items()]


def _simplified(title: str) -> str:
    return name_key(title, keep_article=True)
