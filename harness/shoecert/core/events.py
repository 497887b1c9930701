"""How a run tells what is happening, and asks the operator, without knowing who listens."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


class Event:
    """Something that happened in a run. Each kind of run declares its own beside these."""


@dataclass(frozen=True)
class Note(Event):
    """A sentence for the operator. An `alert` needs their attention, and `cards` are cards to draw."""

    text: str
    tone: Literal["plain", "heading", "cards", "alert"] = "plain"


Emit = Callable[[Event], object]
Ask = Callable[[str], str]
"""Gives the operator's answer to a question. Raises KeyboardInterrupt once they have left."""
