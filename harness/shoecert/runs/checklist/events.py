"""What a checklist tells its listeners."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from shoecert.core.events import Event
from shoecert.core.profile import Profile
from shoecert.core.result import Finding
from shoecert.scenarios.checklist.items import Item

from .answers import Answers


@dataclass(frozen=True)
class Started(Event):
    """`answers` goes on changing as they are given."""

    profile: Profile
    folder: Path
    items: Sequence[Item]
    answers: Answers


@dataclass(frozen=True)
class ItemDue(Event):
    number: int
    of: int
    item: Item

    @property
    def title(self) -> str:
        return f"Item {self.number} of {self.of}: {self.item.name} ({', '.join(self.item.clauses)})"

    def rows(self) -> Iterator[tuple[str, str, bool]]:
        """Each line's step number, its words, and whether it is a check."""
        place = 0
        for line in self.item.lines:
            place += line.step is not None
            is_check = line.role == "check"
            yield f"{place}." if line.step else "", "CHECK " * is_check + line.text, is_check

    def __str__(self) -> str:
        return "\n".join([self.title, *(f"{step} {words}".strip() for step, words, _ in self.rows())])


@dataclass(frozen=True)
class AnsweredNo(Event):
    findings: Sequence[Finding]


class ListAsked(Event):
    """The operator is to see every item with its answer."""


class HelpAsked(Event):
    """The operator is to see what they can type."""
