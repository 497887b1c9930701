"""Counts only the time spent waiting for input."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

LAST_READS = 64
"""How many reads take in what had arrived by Ctrl-C. A source that never pauses must not hold the run."""


class ListeningClock:
    """Leaves out time in which the program was held up, as by a busy machine or a frozen terminal.

    By the wall clock, that time could end a run as idle while its input waits unread.
    """

    def __init__(self) -> None:
        self.seconds = 0.0

    @contextmanager
    def waiting(self, at_most: float) -> Iterator[None]:
        began = time.monotonic()
        yield
        self.seconds += min(time.monotonic() - began, at_most)
