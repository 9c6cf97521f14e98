"""What visitors have said about films. A visitor's key reaches only that visitor's rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select, update

from ratefive.domain.entries import SITE, Answer, Answers, Entry, Kind, Removal, answer
from ratefive.domain.precedence import weigh
from ratefive.store.database import in_batches
from ratefive.store.tables import LARGEST_ID, entries, imported_rows, imports, movies, visitors
from ratefive.store.visitors import find, find_or_create, id_of

STEPS_OF_UNDO = 10  # for each film and kind, so changing one's mind all day takes no more room

# Built once: most requests run some of these, and building takes longer than running.
IS_CURRENT_RATING = (entries.c.kind == Kind.RATED) & entries.c.counts
_THEIRS = entries.c.visitor_id == (
    select(visitors.c.id).where(visitors.c.key == bindparam("key")).scalar_subquery()
)
_AMONG = entries.c.movie_id.in_(bindparam("films", expanding=True))
_ANSWERS = (
    select(entries.c.movie_id, entries.c.kind, entries.c.stars)
    .where(_THEIRS, entries.c.counts)
    .order_by(entries.c.given_at, entries.c.id)
)
_SOME_ANSWERS = _ANSWERS.where(_AMONG)
ROW_ARRIVAL = func.coalesce(imported_rows.c.arrived_at, imports.c.imported_at).label("imported_at")
# Two outer joins, as SQLite would read every imported row of the site for a nested one.
_ENTRIES = (
    select(entries, imported_rows.c.date, imported_rows.c.outcome, ROW_ARRIVAL)
    .select_from(entries.outerjoin(imported_rows).outerjoin(imports))
    .where(entries.c.visitor_id == bindparam("visitor"))
    .order_by(entries.c.id)
)
_SOME_ENTRIES = _ENTRIES.where(_AMONG)
_RATED = (
    select(entries.c.movie_id)
    .join(movies)
    .where(_THEIRS, IS_CURRENT_RATING, movies.c.item_noun == bindparam("noun"))
)
_LATEST_RATED = _RATED.order_by(entries.c.id.desc()).limit(bindparam("most"))
_COUNT_RATED = select(func.count()).select_from(_RATED.limit(bindparam("most")).subquery())
_ADD = insert(entries).returning(entries.c.id)


def current_answers(
    connection: Connection, key: str, among: Iterable[int] | None = None
) -> dict[int, Answer]:
    """For all films or for a few, by film id, the oldest first."""
    if among is None:
        rows = connection.execute(_ANSWERS, {"key": key}).all()
    else:
        rows = connection.execute(_SOME_ANSWERS, {"key": key, "films": list(among)}).all()
    found: dict[int, Answer] = {}
    for film_id, kind, stars in rows:
        said = answer(kind, stars)
        found[film_id] = found[film_id].joined(said) if film_id in found else said
    return found


def all_ratings(connection: Connection, item_noun: str) -> list[tuple[int, int, float]]:
    """Everyone's current ratings, as (visitor id, film id, stars)."""
    columns = (entries.c.visitor_id, entries.c.movie_id, entries.c.stars)
    query = (
        select(*columns)
        .join(movies)
        .where(IS_CURRENT_RATING, movies.c.item_noun == item_noun)
        .order_by(*columns)
    )
    return [(row.visitor_id, row.movie_id, row.stars) for row in connection.execute(query)]


def count_raters_and_ratings(connection: Connection) -> tuple[int, int]:
    query = select(func.count(entries.c.visitor_id.distinct()), func.count())
    raters, ratings = connection.execute(query.where(IS_CURRENT_RATING)).one()
    return raters, ratings


def counting(connection: Connection, key: str, kind: Kind | None = None) -> list[Entry]:
    query = _ENTRIES.where(entries.c.counts, *([entries.c.kind == kind] if kind else []))
    return list(map(_entry, connection.execute(query, {"visitor": find(connection, key)})))


def ratings_after(connection: Connection, key: str, film_id: int, most: int) -> list[Entry]:
    """The current ratings of the films whose ids come next."""
    later = _ENTRIES.where(IS_CURRENT_RATING, entries.c.movie_id > min(film_id, LARGEST_ID))
    query = later.order_by(None).order_by(entries.c.movie_id).limit(most)
    return list(map(_entry, connection.execute(query, {"visitor": find(connection, key)})))


def by_film(
    connection: Connection, key: str, among: Collection[int] | None = None
) -> dict[int, list[Entry]]:
    """Every entry, whether it counts or not."""
    films = _rows_by_film(connection, find(connection, key), among)
    return {film_id: list(map(_entry, rows)) for film_id, rows in films.items()}


def add(
    connection: Connection, key: str, film_id: int, said: Answer, removal: Removal | None = None
) -> int:
    """Store what was said on a page. Returns the entry's id."""
    visitor_id = find_or_create(connection, key)
    earlier = list(map(_entry, _rows_by_film(connection, visitor_id, [film_id])[film_id]))
    _delete(connection, _beyond_undo(earlier, said, removal))
    row = _new_row(visitor_id, film_id, earlier, said, removal)
    entry_id = int(connection.execute(_ADD, row).scalar_one())
    if earlier:
        recount(connection, visitor_id, [film_id])
    return entry_id


def add_many(connection: Connection, visitor_id: int, answers: Answers) -> None:
    """As `add` for each film, in a few statements."""
    for batch in in_batches(list(answers)):
        known = _rows_by_film(connection, visitor_id, batch)
        rows, outdated = [], []
        for film_id in batch:
            earlier = list(map(_entry, known.get(film_id, [])))
            outdated += _beyond_undo(earlier, answers[film_id])
            rows.append(_new_row(visitor_id, film_id, earlier, answers[film_id]))
        _delete(connection, outdated)
        connection.execute(insert(entries), rows)
        recount(connection, visitor_id, known.keys())


def _beyond_undo(earlier: list[Entry], said: Answer, removal: Removal | None = None) -> list[int]:
    own = [each for each in earlier if each.kind is said.kind and not each.row_id]
    # A removal is kept until another sums it up.
    clicks = [each.id for each in own if removal or not each.removal]
    return clicks[:-STEPS_OF_UNDO]


def _delete(connection: Connection, entry_ids: list[int]) -> None:
    for batch in in_batches(entry_ids):
        connection.execute(delete(entries).where(entries.c.id.in_(batch)))


def _new_row(
    visitor_id: int,
    film_id: int,
    earlier: list[Entry],
    said: Answer,
    removal: Removal | None = None,
) -> dict[str, Any]:
    # It must come last, even if the clock has been put back.
    after = (each.arrived_at + timedelta(microseconds=1) for each in earlier)
    return {
        "visitor_id": visitor_id,
        "movie_id": film_id,
        "kind": said.kind,
        "stars": said.stars,
        "given_at": max([datetime.now(UTC), *after]),
        "source": SITE,
        "removal": removal,
        "counts": True,
    }


def undo(connection: Connection, key: str, entry_id: int) -> int | None:
    """Returns the film that the entry was about, if the visitor gave such an entry on a page."""
    if not 0 < entry_id <= LARGEST_ID:
        return None
    query = delete(entries).filter_by(visitor_id=id_of(key), id=entry_id, imported_row_id=None)
    undone = connection.execute(query.returning(entries.c.visitor_id, entries.c.movie_id)).first()
    if undone is None:
        return None
    recount(connection, undone.visitor_id, [undone.movie_id])
    return int(undone.movie_id)


def recount(connection: Connection, visitor_id: int, film_ids: Collection[int]) -> None:
    """Note which entries count, and what became of imported rows. Every change ends with this."""
    flags, outcomes = [], []
    for rows in _rows_by_film(connection, visitor_id, film_ids).values():
        verdict = weigh(map(_entry, rows))
        counted = {entry.id for entry in verdict.counting}
        for row in rows:
            if row.counts != (row.id in counted):
                flags.append({"changed": row.id, "counts": not row.counts})
            if row.outcome != verdict.outcomes.get(row.id):
                outcomes.append(
                    {"changed": row.imported_row_id, "outcome": verdict.outcomes[row.id]}
                )
    for table, changes in ((entries, flags), (imported_rows, outcomes)):
        for batch in in_batches(changes):
            connection.execute(update(table).where(table.c.id == bindparam("changed")), batch)


def erase(connection: Connection, key: str) -> None:
    """Everything, with the imports."""
    connection.execute(delete(entries).where(entries.c.visitor_id == id_of(key)))
    connection.execute(delete(imports).where(imports.c.visitor_id == id_of(key)))


def latest_rated(connection: Connection, key: str, item_noun: str, most: int) -> list[int]:
    """Film ids, the newest first."""
    return list(connection.scalars(_LATEST_RATED, {"key": key, "noun": item_noun, "most": most}))


def count_rated(connection: Connection, key: str, item_noun: str, most: int | None) -> int:
    values = {"key": key, "noun": item_noun, "most": most or LARGEST_ID}
    return int(connection.execute(_COUNT_RATED, values).scalar_one())


def _rows_by_film(
    connection: Connection, visitor_id: int | None, film_ids: Collection[int] | None
) -> defaultdict[int, list[Row[*tuple[Any, ...]]]]:
    if film_ids is None:
        rows = list(connection.execute(_ENTRIES, {"visitor": visitor_id}))
    else:
        asked = ({"visitor": visitor_id, "films": batch} for batch in in_batches(list(film_ids)))
        rows = [row for each in asked for row in connection.execute(_SOME_ENTRIES, each)]
    films = defaultdict(list)
    for row in rows:
        films[row.movie_id].append(row)
    return films


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    is_imported = row.imported_row_id is not None
    return Entry(
        row.id,
        row.movie_id,
        Kind(row.kind),
        row.stars,
        date=row.date if is_imported else row.given_at,
        arrived_at=row.imported_at if is_imported else row.given_at,
        source=row.source,
        row_id=row.imported_row_id,
        removal=row.removal and Removal(*row.removal),
    )
