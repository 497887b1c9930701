"""How a long run says how far it is, without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int | None], AbstractContextManager[Callable[[], object]]]
"""Given what is counted and how many there are, gives the function to call for each one done."""


@contextmanager
def _silent(what: str, total: int | None) -> Iterator[Callable[[], object]]:
    yield lambda: None


SILENT: Progress = _silent
