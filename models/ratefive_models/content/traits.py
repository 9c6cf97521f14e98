"""What a person may have a taste for beyond genre: each film's language, makers, moods and more."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from ratefive_models.data import Description, Floats, Rows

# Keeps a very rare trait from counting for much more than a rare one.
RAREST_SHARE = 0.005
ERA_YEARS = 8


def _equally(names: Iterable[object]) -> dict[object, float]:
    return dict.fromkeys(names, 1.0)


def _eras(film: Description) -> list[tuple[int, int]]:
    """Two that overlap, so that no year lies at an edge."""
    starts = (0, ERA_YEARS // 2)
    return [(start, (film.year + start) // ERA_YEARS) for start in starts if film.year]


# Each group gives one column of the ranker.
GROUPS: dict[str, Callable[[Description], Mapping[object, float]]] = {
    "language": lambda film: _equally(film.languages),
    "country": lambda film: _equally(film.countries[:1]),
    "director": lambda film: _equally(film.directors),
    "lead": lambda film: _equally(film.leads),
    "era": lambda film: _equally(_eras(film)),
    "mood": lambda film: dict(film.moods.items()),
    "fans": lambda film: _equally(film.loved_together),
}


@dataclass(frozen=True)
class Traits:
    matrix: csr_array  # (films, traits) of unit length in each group
    groups: Rows  # (traits,) places in `GROUPS`
    usual: Floats  # (traits,) the mean over all viewing
    rarities: Floats  # (traits,) a match counts by this


def find_traits(films: Sequence[Description], renown: Floats) -> Traits:
    parts = [_matrix([traits_of(film) for film in films]) for traits_of in GROUPS.values()]
    matrix = hstack(parts, format="csr").astype(np.float32)
    groups = np.repeat(np.arange(len(parts), dtype=np.int32), [each.shape[1] for each in parts])
    rarities = -np.log((matrix > 0).T @ renown + RAREST_SHARE).clip(max=0)
    return Traits(matrix, groups, matrix.T @ renown, rarities.astype(np.float32))


def _matrix(by_film: Sequence[Mapping[object, float]]) -> csr_array:
    """Without the traits that only one film has, as they match nothing."""
    numbers: dict[object, int] = {}
    columns = [numbers.setdefault(name, len(numbers)) for own in by_film for name in own]
    values = np.array([value for own in by_film for value in own.values()], np.float32)
    rows = np.repeat(np.arange(len(by_film)), [len(own) for own in by_film])
    values /= np.sqrt(np.bincount(rows, np.square(values)))[rows]
    matrix = csr_array((values, (rows, columns)), shape=(len(by_film), len(numbers)))
    shared: csr_array = matrix[:, np.flatnonzero(np.bincount(np.array(columns, np.intp)) > 1)]
    return shared
