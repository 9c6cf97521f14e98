"""Takes nested frozen dataclasses apart into plain arrays and JSON, and puts them together again.

A key is the path of field names that leads to its value, joined by dots. A part whose default is
None is optional: when it is None, it has no key.
"""

from collections.abc import Iterator, Mapping
from dataclasses import Field, fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python
from scipy.sparse import csr_array

Arrays = dict[str, NDArray[Any]]
Values = dict[str, Any]

_SPARSE_ARRAYS = ("data", "indices", "indptr")


def take_apart(model: Any) -> tuple[Arrays, Values]:
    leaves = dict(_leaves(model, ""))
    arrays = {key: leaf for key, leaf in leaves.items() if isinstance(leaf, np.ndarray)}
    values = {key: leaf for key, leaf in leaves.items() if key not in arrays}
    return arrays, to_jsonable_python(values, fallback=np.generic.item)


def put_together(kind: type, arrays: Mapping[str, NDArray[Any]], values: Mapping[str, Any]) -> Any:
    """Arrays are used where they lie, so memory maps stay shared.

    A missing part is a KeyError, and a value of another shape a ValueError.
    """
    # A plain view of a memory map is much quicker to index than the map itself.
    return _build(kind, "", {**values, **{key: np.asarray(part) for key, part in arrays.items()}})


def _leaves(part: Any, path: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(part):
        for field in fields(part):
            if (own := getattr(part, field.name)) is not None or field.default is not None:
                yield from _leaves(own, _joined(path, field.name))
    elif isinstance(part, csr_array):
        yield from ((_joined(path, name), getattr(part, name)) for name in _SPARSE_ARRAYS)
        yield _joined(path, "shape"), part.shape
    else:
        yield path, part


def _build(kind: Any, path: str, leaves: Mapping[str, Any]) -> Any:
    if path in leaves:
        leaf = leaves[path]
        return leaf if isinstance(leaf, np.ndarray) else TypeAdapter(kind).validate_python(leaf)
    if isinstance(kind, UnionType):
        kind, _none = get_args(kind)
    if isinstance(kind, type) and is_dataclass(kind):
        kinds = get_type_hints(kind)
        names = [each.name for each in fields(kind) if not _is_left_out(each, path, leaves)]
        return kind(**{name: _build(kinds[name], _joined(path, name), leaves) for name in names})
    data, indices, starts = (leaves[_joined(path, name)] for name in _SPARSE_ARRAYS)
    return csr_array((data, indices, starts), shape=tuple(leaves[_joined(path, "shape")]))


def _is_left_out(field: Field[Any], path: str, leaves: Mapping[str, Any]) -> bool:
    start = f"{_joined(path, field.name)}."
    return field.default is None and not any(f"{key}.".startswith(start) for key in leaves)


def _joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
