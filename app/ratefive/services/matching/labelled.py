"""Decides which film each label describes, and turns labels into facts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from ratefive.domain.films import Facts, Film, OutsideId, ids_conflict, outside_ids
from ratefive.domain.title_keys import name_key, respelt
from ratefive.starter.labels import FilmLabel


@dataclass(frozen=True)
class Labelled:
    facts: dict[int, Facts]  # by film id
    added: list[Film]  # as their labels name them, whether or not they were known


def label_films(
    labels: Sequence[FilmLabel],
    known: Sequence[Film],
    aliases: Iterable[tuple[OutsideId, int]] = (),
    earlier: Mapping[int, Facts] | None = None,
    first_new_id: int | None = None,
) -> Labelled:
    """`earlier` has the labels that films were given before. Films are added only if there is a
    `first_new_id` to number them from.
    """
    by_imdb_id = {each.value: film_id for each, film_id in aliases if each.kind == "imdb_id"}
    by_imdb_id |= {film.imdb_id: film.id for film in reversed(known) if film.imdb_id}
    film_ids = {
        row: by_imdb_id[label.imdb_id]
        for row, label in enumerate(labels)
        if label.imdb_id in by_imdb_id
    }
    film_ids |= _by_premise(labels, earlier or {}, film_ids)
    namesakes = _namesakes(labels, known, film_ids)
    claims = Counter(film_id for films in namesakes.values() for film_id in films)
    for row, (film_id, *rivals) in namesakes.items():
        if not rivals and claims[film_id] == 1:
            film_ids[row] = film_id

    added = []
    if first_new_id is not None:
        new_ids = count(first_new_id)
        for row, label in enumerate(labels):
            if label.added:
                film_ids[row] = film_ids.get(row) or next(new_ids)
                added.append(_film(film_ids[row], label))

    by_name: dict[str, int | None] = {
        f"{title} ({film.year})": film.id
        for film in reversed(known)
        for title in (*film.other_titles, film.title)
    }
    by_name |= {f"{each.title} ({each.year})": film_ids.get(row) for row, each in enumerate(labels)}
    return Labelled({film_ids[row]: _facts(labels[row], by_name) for row in film_ids}, added)


def mended(film: Film, as_labelled: Film) -> Film:
    """An added film follows its label, and keeps the names and ids that the label lacks."""
    ids = {each.kind: getattr(as_labelled, each.kind) for each in outside_ids(as_labelled)}
    renamed = replace(
        film, title=as_labelled.title, year=as_labelled.year, genres=as_labelled.genres, **ids
    )
    return renamed.also_called([film.title, *as_labelled.other_titles])


def _by_premise(
    labels: Sequence[FilmLabel], earlier: Mapping[int, Facts], found: Mapping[int, int]
) -> dict[int, int]:
    """An added film whose title, year or id was mended is still known by its premise."""
    taken = set(found.values())
    having = {facts.premise: each for each, facts in earlier.items() if each not in taken}
    return {
        row: having[label.premise]
        for row, label in enumerate(labels)
        if row not in found and label.added and label.premise and label.premise in having
    }


def _namesakes(
    labels: Sequence[FilmLabel], known: Sequence[Film], found: Mapping[int, int]
) -> dict[int, set[int]]:
    """For labels that have no film yet, the free films of that title and year."""
    taken = set(found.values())
    by_name: defaultdict[tuple[str, int | None], list[Film]] = defaultdict(list)
    for film in (film for film in known if film.id not in taken):
        for key in _keys(film):
            by_name[key, film.year].append(film)
    years = {year for _, year in by_name}
    possible = {
        row: {
            film.id
            for key in _keys(label)
            for film in by_name.get((key, label.year), ())
            if not ids_conflict(film, label)
        }
        for row, label in enumerate(labels)
        if row not in found and label.year in years
    }
    return {row: films for row, films in possible.items() if films}


def _keys(named: Film | FilmLabel) -> Collection[str]:
    titles = (named.title, *named.other_titles)
    return {name_key(respelt(title), keep_article=True) for title in titles}


def _film(film_id: int, label: FilmLabel) -> Film:
    film = Film(film_id, label.title, label.year, label.genres, label.other_titles)
    return replace(film, imdb_id=label.imdb_id, tmdb_id=label.tmdb_id)


def _facts(label: FilmLabel, by_name: Mapping[str, int | None]) -> Facts:
    return Facts(
        runtime=label.runtime,
        directors=label.directors,
        countries=(label.country,) if label.country else (),
        other_titles=(label.title, *label.other_titles),
        keywords=label.keywords,
        language=label.language,
        leads=label.leads,
        min_age=label.min_age,
        series=label.series,
        series_place=label.series_place,
        premise=label.premise,
        moods={str(mood): degree for mood, degree in label.moods.items()},
        motif=label.motif,
        seen=label.seen,
        regard=label.regard,
        fans_love=tuple(filter(None, map(by_name.get, label.fans_love))),
    )
