"""Which rows of personal files mean one film, as far as they tell without a catalogue."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from ratefive.films import ID_KINDS, ids_conflict, outside_ids
from ratefive.personal import PersonalRow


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
