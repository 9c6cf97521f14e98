"""Cache alignment and prefetching: the kernel reads rows at random, so memory is its bottleneck."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from ratefive_models.data import Floats

LINE_BYTES = 64
LINE_FLOATS = LINE_BYTES // np.dtype(np.float32).itemsize


def in_whole_lines(rows: Floats) -> Floats:
    """A copy in which each row fills whole cache lines, padded with zeros.

    A factor that is zero in every vector stays zero, so padding changes no result.
    """
    return on_a_line(np.pad(rows, ((0, 0), (0, -rows.shape[1] % LINE_FLOATS))))


def on_a_line(values: Floats) -> Floats:
    """A copy that starts where a cache line does."""
    room = np.empty(values.size + LINE_FLOATS, np.float32)
    first = -room.ctypes.data % LINE_BYTES // room.itemsize
    aligned = room[first : first + values.size].reshape(values.shape)
    aligned[...] = values
    return aligned


def _define_prefetch(_typing: Any, table: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(table)(context, builder, arguments[0])
        cell = cgutils.get_item_pointer(context, builder, table, array, arguments[1:])  # type: ignore[no-untyped-call]
        address, flag = cgutils.voidptr_t, cgutils.int32_t
        function_type = ir.FunctionType(ir.VoidType(), [address, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address], function_type)
        for_writing, keep_closest, is_data = flag(1), flag(3), flag(1)
        builder.call(function, [builder.bitcast(cell, address), for_writing, keep_closest, is_data])

    return numba.void(table, numba.intp, numba.intp), generate


# In compiled code, prefetch(table, row, column) starts loading that cell's cache line.
prefetch = cast("Callable[[Floats, int, int], None]", intrinsic(_define_prefetch))
