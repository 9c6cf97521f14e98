"""Which rows of personal files mean one film, as far as they tell without a catalogue."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from ratefive.domain.films import ID_KINDS, ids_conflict, outside_ids
from ratefive.domain.imports import ImportedRow
from ratefive.domain.personal import PersonalRow
from ratefive.domain.precedence import Verdict, weigh
from ratefive.domain.title_keys import name_key


def film_keys(rows: Sequence[PersonalRow], simplify: Callable[[str], str]) -> list[int]:
    """For each row, the place of the row with the most ids that means the same film.

    Rows are joined by an id, or else by a title and year that no two ids share.
    """
    ids = [outside_ids(row) for row in rows]
    keys = list(range(len(rows)))
    first: dict[Hashable, int] = {}
    shared: set[Hashable] = set()
    for place in sorted(keys, key=lambda each: -len(ids[each])):
        row = rows[place]
        titles = (row.title, row.other_title) if row.year or not ids[place] else ()
        names = [(simplify(title), row.year, row.is_film) for title in titles if title]
        own: Sequence[Hashable] = ids[place] or [("without ids", *names[:1])]
        by_id = (first[each] for each in own if each in first)
        by_name = (first[each] for each in names[:1] if each in first and each not in shared)
        same = [each for each in by_id if not ids_conflict(rows[each], row)]
        same = same or [each for each in by_name if not _any_id_differs(rows[each], row)]
        keys[place] = same[0] if same else place
        for handle in (*own, *names):
            if first.setdefault(handle, keys[place]) != keys[place]:
                shared.add(handle)
    return keys


def with_ids_of(other: PersonalRow, row: PersonalRow) -> PersonalRow:
    """So that no id is lost when the row without one counts."""
    lacking = {kind: getattr(other, kind) for kind in ID_KINDS if getattr(row, kind) is None}
    return replace(row, **lacking) if any(lacking.values()) else row


def _any_id_differs(one: PersonalRow, other: PersonalRow) -> bool:
    pairs = ((getattr(one, kind), getattr(other, kind)) for kind in ID_KINDS)
    return any(ours and theirs and ours != theirs for ours, theirs in pairs)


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
