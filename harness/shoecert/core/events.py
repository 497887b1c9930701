"""How a run tells what is happening, and asks the operator, without knowing who listens."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias


class Event:
    """Something that happened in a run. Each kind of run declares its own beside these."""


@dataclass(frozen=True)
class Note(Event):
    """A sentence for the operator. An `alert` needs their attention, and `cards` are cards to draw."""

    text: str
    tone: Literal["plain", "heading", "cards", "alert"] = "plain"


class EndOfInput(KeyboardInterrupt):
    """No more answers can come, where after Ctrl-C the operator is still there."""


class Question(str):
    """As text it is a terminal's prompt. Its fields are for a screen that has buttons and no keyboard."""

    plain: str
    """The question alone, with no word of what to type."""
    choices: Mapping[str, str]
    """Each answer that can be picked, and its label."""
    takes: Literal["text", "file", "remarks"] | None
    """What may be given instead. `remarks` is a note or a file, which leave the question open."""

    def __new__(
        cls,
        plain: str,
        hint: str,
        choices: Mapping[str, str],
        takes: Literal["text", "file", "remarks"] | None = None,
    ) -> Self:
        question = super().__new__(cls, f"{plain} {hint}")
        question.plain, question.choices, question.takes = plain, choices, takes
        return question


YES_OR_NO = {"y": "Yes", "n": "No"}
Emit = Callable[[Event], object]
Ask = Callable[[str], str]
"""Gives the operator's answer to a question. Raises KeyboardInterrupt once they have left."""


def agrees(ask: Ask, question: str, hint: str = "y/n:") -> bool:
    """Asks until the answer is yes or no."""
    while (answer := ask(Question(question, hint, YES_OR_NO)).lower()) not in ("y", "yes", "n", "no"):
        pass
    return answer.startswith("y")


Progress: TypeAlias = Callable[[str, int | None], AbstractContextManager[Callable[[], object]]]
"""Given what is counted and how many there are, gives the function to call for each one done."""


@contextmanager
def _silent(what: str, total: int | None) -> Iterator[Callable[[], object]]:
    yield lambda: None


SILENT: Progress = _silent
