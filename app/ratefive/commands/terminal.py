"""Shows a job's progress on standard error, and tables of results on standard output."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn
from rich.table import Column, Table

from ratefive.services.jobs.progress import Report, time_left

SHARE_BETWEEN_LINES = 0.1  # in a log, where a bar can't be redrawn


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(Column(header[0], no_wrap=True), *header[1:], box=None)
    for row in rows:
        table.add_row(*row)
    Console().print(table)


def figure(value: float | None, digits: int) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


@contextmanager
def progress_display() -> Iterator[Report]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _Lines(console).report
        return
    started = time.monotonic()
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), "{task.fields[left]}")
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Starting", total=1, left="")
        yield lambda stage, share: progress.update(
            task, description=stage, completed=share, left=_left_since(started, share)
        )


def _left_since(started: float, share: float) -> str:
    left = time_left(time.monotonic() - started, share)
    return left and f" ({left})"


class _Lines:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._started = time.monotonic()
        self._stage = ""
        self._share = 0.0

    def report(self, stage: str, share: float) -> None:
        if stage != self._stage or share - self._share >= SHARE_BETWEEN_LINES:
            self._stage, self._share = stage, share
            left = _left_since(self._started, share)
            self._console.out(f"{share:4.0%} {stage}{left}", highlight=False)
