"""Choosing rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ratefive_models.data import Mask, Rows

NO_FILM = -1  # fills a list that has run out

Entries = tuple[NDArray[np.intp], NDArray[Any], NDArray[Any]]


def films_left(allowed: Mask, *excluded: Rows) -> Rows:
    left = allowed.copy()
    for films in excluded:
        left[films] = False
    return np.flatnonzero(left).astype(np.int32)


def entries(matrix: csr_array, rows: Rows) -> Entries:
    """The place in `rows`, the column and the value of each entry of these rows.

    SciPy's own indexing spends several times as long on its checks.
    """
    ends = matrix.indptr[1:].take(rows)
    lengths = ends - matrix.indptr.take(rows)
    at = (ends - lengths.cumsum()).repeat(lengths)
    at += np.arange(len(at))
    return np.arange(len(rows)).repeat(lengths), matrix.indices.take(at), matrix.data.take(at)


def union(parts: Iterable[Rows], size: int) -> Rows:
    """Of rows below `size`, in ascending order."""
    chosen = np.zeros(size, np.bool_)
    for part in parts:
        chosen[part] = True
    return np.flatnonzero(chosen).astype(np.int32)


def top(scores: NDArray[Any], count: int) -> NDArray[np.intp]:
    """The places of the `count` highest scores, in no order."""
    return scores.argpartition(-count)[-count:] if count < len(scores) else np.arange(len(scores))


def best(scores: NDArray[Any], films: Rows, count: int) -> Rows:
    """The `count` of `films` that score highest, best first; of equals, the earlier."""
    if 0 < count < len(films):
        own = scores[films]
        films = films[own >= np.partition(own, -count)[-count]]
    return films[np.argsort(-scores[films], kind="stable")[:count]]
