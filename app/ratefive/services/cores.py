"""How jobs share the machine."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def without_library_threads() -> Iterator[None]:
    """BLAS and OpenMP gain little here, and their threads spin while visitors want the cores."""
    with threadpool_limits(1):
        yield
