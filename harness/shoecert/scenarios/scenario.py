"""A compiled scenario, and the ways in which running one can stop."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from shoecert_engine.topics import TOPICS

LABELS = ("play", "betting", "engine")


class Step(NamedTuple):
    keyword: str
    text: str
    line: int

    def __str__(self) -> str:
        return f"{self.keyword} {self.text}"


@dataclass(frozen=True, slots=True)
class Scenario:
    """One scenario, or one row of an outline, with its background steps in front."""

    name: str
    path: Path
    line: int
    """Of the scenario, or of the outline's row."""
    tags: tuple[str, ...]
    """Without the @, inherited tags included."""
    steps: tuple[Step, ...]
    title: str
    """The name as the file has it, before an outline's row is filled in."""
    example: tuple[tuple[str, str], ...] = ()
    clauses: tuple[str, ...] = field(default=(), compare=False)
    """The clauses that it tests: as tagged, until `clauses.traced` has given it a rulebook's own ids."""

    @property
    def topics(self) -> tuple[str, ...]:
        """Empty if it is tagged with clauses: it is then written for one rulebook, and other tags are labels."""
        return () if clause_tags(self.tags) else tuple(tag for tag in self.tags if tag in TOPICS)

    @property
    def is_betting(self) -> bool:
        return "betting" in self.tags

    @property
    def engine_only(self) -> bool:
        """It pins a choice of the reference engine that no clause settles, so no table is held to it."""
        return "engine" in self.tags


def clause_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """The tags that must be clause ids: those that are no topic and have a capital or a digit."""
    return tuple(
        tag for tag in tags if tag not in TOPICS and any(sign.isupper() or sign.isdigit() for sign in tag)
    )


class StepFailed(Exception):
    """The scenario is not true, or not complete. `step` is the one to look at."""

    def __init__(self, step: Step | None, message: str) -> None:
        super().__init__(message)
        self.step = step
        self.message = message


class NotApplicable(Exception):
    """The scenario needs a setting that the profile does not have."""
