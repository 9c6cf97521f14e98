"""Films, their outside ids and their facts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    BindParameter,
    Connection,
    bindparam,
    delete,
    exists,
    func,
    insert,
    or_,
    select,
    update,
)

from ratefive.domain.films import Facts, Film, OutsideId, Source
from ratefive.store import site_values
from ratefive.store.database import in_batches
from ratefive.store.tables import (
    LARGEST_ID,
    additions,
    aliases,
    facts,
    library_films,
    listings,
    movies,
)

# Built once, as nearly every request runs them.
_IDS: BindParameter[int] = bindparam("ids", expanding=True)
_IS_RATED = exists().where(
    listings.c.data_set_id == site_values.ACTIVE_DATA_SET_ID,
    listings.c.movie_id == movies.c.id,
    listings.c.audience > 0,
)
# MovieLens has ever listed the film, the active data set does, or it was added to the site.
_IS_PUBLIC = or_(
    movies.c.movielens_id.is_not(None),
    exists().where(
        listings.c.data_set_id == site_values.ACTIVE_DATA_SET_ID, listings.c.movie_id == movies.c.id
    ),
    exists().where(additions.c.movie_id == movies.c.id),
)
IS_PRIVATE = exists().where(library_films.c.movie_id == movies.c.id) & ~_IS_PUBLIC
_FILMS = select(_IS_RATED, IS_PRIVATE, movies).where(movies.c.id.in_(_IDS))
_FACTS = select(facts).where(facts.c.movie_id.in_(_IDS))
_EXISTING = select(movies.c.id).where(movies.c.id.in_(_IDS))
_ALIASES = (
    select(aliases.c.value, aliases.c.movie_id)
    .where(aliases.c.kind == bindparam("kind"), aliases.c.value.in_(bindparam("ids")))
    .order_by(*aliases.primary_key)
)


def by_id(
    connection: Connection, film_ids: Iterable[int], turning_public: Collection[int] = ()
) -> dict[int, Film]:
    """The films that exist among these, with their facts."""
    found = {}
    for batch in _id_batches(film_ids):
        stated: defaultdict[int, dict[Source, Any]] = defaultdict(dict)
        for film_id, source, values in connection.execute(_FACTS, {"ids": batch}):
            stated[film_id][source] = values
        for is_rated, is_private, *columns in connection.execute(_FILMS, {"ids": batch}).all():
            film = _film(columns, unrated=not is_rated)
            if film.id in stated and (not is_private or film.id in turning_public):
                stated[film.id].pop(Source.LIBRARY, None)  # from when it was private
            found[film.id] = film.described_by(stated[film.id]) if stated.get(film.id) else film
    return found


def existing(connection: Connection, film_ids: Iterable[int]) -> list[int]:
    batches = (connection.scalars(_EXISTING, {"ids": ids}).all() for ids in _id_batches(film_ids))
    return [film_id for batch in batches for film_id in batch]


def all_without_facts(connection: Connection, item_noun: str) -> list[Film]:
    query = select(movies).where(movies.c.item_noun == item_noun).order_by(movies.c.id)
    return [_film(row) for row in connection.execute(query)]


def titles_in_facts(connection: Connection) -> dict[int, list[str]]:
    titles: defaultdict[int, list[str]] = defaultdict(list)
    query = select(facts.c.movie_id, facts.c.facts["other_titles"]).order_by(*facts.primary_key)
    for film_id, own in connection.execute(query.where(facts.c.source != Source.LIBRARY)):
        titles[film_id] += own or ()
    return dict(titles)


def seen_grades(connection: Connection) -> dict[int, int]:
    seen = facts.c.facts["seen"].as_integer()
    query = select(facts.c.movie_id, func.max(seen)).where(seen.is_not(None))
    return dict(connection.execute(query.group_by(facts.c.movie_id)).all())


def next_id(connection: Connection) -> int:
    """The ids from here on are the caller's own while it holds the lock of `adding_films`."""
    return (connection.scalar(select(func.max(movies.c.id))) or 0) + 1


def add(connection: Connection, films: Sequence[Film], item_noun: str) -> None:
    rows = [{"id": film.id, "item_noun": item_noun, **_columns(film)} for film in films]
    connection.execute(insert(movies), rows)


def rewrite(connection: Connection, films: Sequence[Film]) -> None:
    if films:
        connection.execute(
            update(movies).where(movies.c.id == bindparam("film_id")),
            [{"film_id": film.id, **_columns(film)} for film in films],
        )
        site_values.count_up(connection, site_values.Name.FILMS_REVISION)


def all_aliases(connection: Connection) -> list[tuple[OutsideId, int]]:
    rows = connection.execute(select(aliases).order_by(*aliases.primary_key))
    return [(OutsideId(kind, value), film_id) for kind, value, film_id in rows]


def by_alias(connection: Connection, wanted: Collection[OutsideId]) -> dict[OutsideId, list[int]]:
    """The ids of the films that have, or had, each outside id."""
    found: defaultdict[OutsideId, list[int]] = defaultdict(list)
    for kind in {outside_id.kind for outside_id in wanted}:
        for batch in in_batches([each.value for each in wanted if each.kind == kind]):
            for value, film_id in connection.execute(_ALIASES, {"kind": kind, "ids": batch}):
                found[OutsideId(kind, value)].append(film_id)
    return dict(found)


def add_aliases(connection: Connection, new: Sequence[tuple[OutsideId, int]]) -> None:
    if new:
        rows = [{**outside_id._asdict(), "movie_id": film_id} for outside_id, film_id in new]
        connection.execute(insert(aliases), rows)


def add_missing_aliases(connection: Connection, new: Sequence[tuple[OutsideId, int]]) -> None:
    """For aliases that were worked out earlier: a look-up may have added some since."""
    having = by_alias(connection, [alias for alias, _ in new])
    add_aliases(connection, [each for each in new if each[1] not in having.get(each[0], ())])


def put_facts(connection: Connection, source: Source, by_film: Mapping[int, Facts]) -> None:
    """Replace what this source says about these films."""
    remove_facts(connection, source, by_film)
    rows = [
        {
            "movie_id": film_id,
            "source": source,
            "facts": stated.known(),
        }
        for film_id, stated in by_film.items()
    ]
    connection.execute(insert(facts), rows)


def remove_facts(connection: Connection, source: Source, film_ids: Collection[int]) -> None:
    about_them = facts.c.movie_id.in_(film_ids)
    connection.execute(delete(facts).where(facts.c.source == source, about_them))
    site_values.count_up(connection, site_values.Name.FILMS_REVISION)


def facts_from(connection: Connection, source: Source, film_ids: Iterable[int]) -> dict[int, Facts]:
    stated = select(facts.c.movie_id, facts.c.facts).where(facts.c.source == source)
    return {
        film_id: Facts.from_json(values)
        for batch in _id_batches(film_ids)
        for film_id, values in connection.execute(stated.where(facts.c.movie_id.in_(batch)))
    }


def with_summary(connection: Connection) -> set[int]:
    has_summary = facts.c.facts["summary"].as_string().is_not(None)
    query = select(facts.c.movie_id).where(has_summary, facts.c.source != Source.LIBRARY)
    return set(connection.scalars(query))


def added(connection: Connection) -> set[int]:
    return set(connection.scalars(select(additions.c.movie_id)))


def add_to_catalogue(connection: Connection, film_ids: Collection[int]) -> None:
    if film_ids:
        connection.execute(insert(additions), [{"movie_id": each} for each in film_ids])
        site_values.count_up(connection, site_values.Name.FILMS_REVISION)  # one may turn public


def _id_batches(film_ids: Iterable[int]) -> Iterator[Sequence[int]]:
    return in_batches([each for each in set(film_ids) if 0 < each <= LARGEST_ID])


def _columns(film: Film) -> dict[str, object]:
    names = ("title", "year", "genres", "other_titles", "movielens_id", "imdb_id", "tmdb_id")
    return {name: getattr(film, name) for name in names}


def _film(row: Sequence[Any], *, unrated: bool = False) -> Film:
    film_id, _, title, year, genres, other_titles, movielens_id, imdb_id, tmdb_id = row
    ids = movielens_id, imdb_id, tmdb_id
    return Film(film_id, title, year, tuple(genres), tuple(other_titles), *ids, unrated=unrated)
