"""A progress bar on stderr."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from .console import console, say

_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(what: str, total: int | None) -> Iterator[Callable[[], object]]:
    """Where stderr is not a terminal, one plain line stands for the bar."""
    err = console(stderr=True)
    if not err.is_terminal:
        if total and total > 1:
            say(err, f"{total:,} {what}")
        yield lambda: None
        return
    count = "{task.completed:,}" + (f" of {total:,} " if total else " ")
    with Progress(
        BarColumn(), TextColumn(count + what), TimeElapsedColumn(), console=err, transient=True
    ) as bar:
        task, done, due = bar.add_task("", total=total), 0, 0.0

        def step() -> None:
            nonlocal done, due
            done += 1
            if time.monotonic() > due:
                due = time.monotonic() + _REDRAW_SECONDS
                bar.update(task, completed=done)

        yield step
