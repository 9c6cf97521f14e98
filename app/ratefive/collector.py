"""Python's collector of reference cycles, tuned for work that makes many short-lived objects."""

import gc

# At the default of 700, a request with 2,000 ratings often paid for a walk over the whole heap.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_seldom() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
