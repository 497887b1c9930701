"""How a run tells what is happening, and asks the operator, without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Literal, TypeAlias


class Event:
    """Something that happened in a run. Each kind of run declares its own beside these."""


@dataclass(frozen=True)
class Note(Event):
    """A sentence for the operator. An `alert` needs their attention, and `cards` are cards to draw."""

    text: str
    tone: Literal["plain", "heading", "cards", "alert"] = "plain"


class EndOfInput(KeyboardInterrupt):
    """No more answers can come, where after Ctrl-C the operator is still there."""


Emit = Callable[[Event], object]
Ask = Callable[[str], str]
"""Gives the operator's answer to a question. Raises KeyboardInterrupt once they have left."""


def agrees(ask: Ask, question: str) -> bool:
    """Asks until the answer is yes or no."""
    while (answer := ask(f"{question} y/n:").lower()) not in ("y", "yes", "n", "no"):
        pass
    return answer.startswith("y")


Progress: TypeAlias = Callable[[str, int | None], AbstractContextManager[Callable[[], object]]]
"""Given what is counted and how many there are, gives the function to call for each one done."""


@contextmanager
def _silent(what: str, total: int | None) -> Iterator[Callable[[], object]]:
    yield lambda: None


SILENT: Progress = _silent
