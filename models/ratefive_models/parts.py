"""Takes nested frozen dataclasses apart into plain arrays and JSON, and puts them together again.

A key is the path of field names that leads to its value, joined by dots.
"""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_type_hints

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Arrays = dict[str, NDArray[Any]]
Values = dict[str, Any]

_SPARSE_ARRAYS = ("data", "indices", "indptr")


def take_apart(model: Any) -> tuple[Arrays, Values]:
    leaves = dict(_leaves(model, ""))
    arrays = {key: leaf for key, leaf in leaves.items() if isinstance(leaf, np.ndarray)}
    return arrays, {key: leaf for key, leaf in leaves.items() if key not in arrays}


def put_together(kind: type, arrays: Mapping[str, NDArray[Any]], values: Mapping[str, Any]) -> Any:
    """Arrays are used where they lie, so memory maps stay shared. A missing part is a KeyError."""
    # A plain view of a memory map is much quicker to index than the map itself.
    return _build(kind, "", {**values, **{key: np.asarray(part) for key, part in arrays.items()}})


def _leaves(part: Any, path: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(part):
        for field in fields(part):
            yield from _leaves(getattr(part, field.name), _joined(path, field.name))
    elif isinstance(part, csr_array):
        yield from ((_joined(path, name), getattr(part, name)) for name in _SPARSE_ARRAYS)
        yield _joined(path, "shape"), [int(size) for size in part.shape]
    else:
        yield path, part.item() if isinstance(part, np.generic) else part


def _build(kind: Any, path: str, leaves: Mapping[str, Any]) -> Any:
    if path in leaves:
        return leaves[path]
    if isinstance(kind, type) and is_dataclass(kind):
        kinds = get_type_hints(kind)
        names = [field.name for field in fields(kind)]
        return kind(**{name: _build(kinds[name], _joined(path, name), leaves) for name in names})
    data, indices, starts = (leaves[_joined(path, name)] for name in _SPARSE_ARRAYS)
    return csr_array((data, indices, starts), shape=tuple(leaves[_joined(path, "shape")]))


def _joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
