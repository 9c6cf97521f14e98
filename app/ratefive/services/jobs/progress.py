"""How long work says where it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

# Called often, with a stage in plain words and the share done, from 0 to 1. It raises to cancel.
Report = Callable[[str, float], None]

# Until both are past, the pace so far says too little about the rest.
SECONDS_BEFORE_ESTIMATE, SHARE_BEFORE_ESTIMATE = 10, 0.03


def part(report: Report, start: float, end: float) -> Report:
    """For a step that fills the stretch from `start` to `end` of the whole."""
    return lambda stage, share: report(stage, start + share * (end - start))


def time_left(seconds_so_far: float, share: float) -> str:
    """In words as rough as the estimate is. Empty while it is too early to say."""
    if seconds_so_far < SECONDS_BEFORE_ESTIMATE or share < SHARE_BEFORE_ESTIMATE:
        return ""
    minutes = seconds_so_far * (1 - share) / share / 60
    if minutes < 1.5:
        return "less than a minute left" if minutes < 0.75 else "about a minute left"
    return f"about {minutes:.0f} minutes left"


@contextmanager
def without_library_threads() -> Iterator[None]:
    """BLAS and OpenMP gain little here, and their threads spin while visitors want the cores."""
    with threadpool_limits(1):
        yield
