"""Memory management, tuned for work that makes many short-lived objects and arrays."""

import ctypes
import gc
import platform

# At the default of 700, a request with 2,000 ratings often paid for a walk over the whole heap.
OBJECTS_BETWEEN_COLLECTIONS = 50_000
LARGEST_SCRATCH_ARRAY = 16_000_000  # bytes
_M_ARENA_MAX = -8  # from glibc's malloc.h


def collect_seldom() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def reuse_scratch_memory() -> None:
    """Or each request gets its arrays afresh from the system, which takes an eighth of its time.

    glibc keeps freed memory up to twice the largest block that it has freed: see mallopt(3).
    """
    if platform.libc_ver()[0] == "glibc":  # or each thread would keep scratch memory of its own
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    bytes(LARGEST_SCRATCH_ARRAY)
