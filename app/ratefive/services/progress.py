"""How long work says where it is."""

from collections.abc import Callable

# Called often, with a stage in plain words and the share done, from 0 to 1. It raises to cancel.
Report = Callable[[str, float], None]


def part(report: Report, start: float, end: float) -> Report:
    """For a step that fills the stretch from `start` to `end` of the whole."""
    return lambda stage, share: report(stage, start + share * (end - start))
