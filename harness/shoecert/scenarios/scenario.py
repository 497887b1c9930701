"""A compiled scenario, and the ways in which running one can stop."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from shoecert.core.profile import Profile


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

    @property
    def clauses(self) -> tuple[str, ...]:
        """The tags that are clause ids: those with a capital or a digit. The rest are labels."""
        return tuple(tag for tag in self.tags if any(sign.isupper() or sign.isdigit() for sign in tag))

    @property
    def engine_only(self) -> bool:
        """It pins a choice of the reference engine that no clause settles, so no table is held to it."""
        return "engine" in self.tags

    def belongs_to(self, profile: Profile) -> bool:
        return set(self.clauses) <= {clause.id for clause in profile.clauses}


class StepFailed(Exception):
    """The scenario is not true, or not complete. `step` is the one to look at."""

    def __init__(self, step: Step | None, message: str) -> None:
        super().__init__(message)
        self.step = step
        self.message = message


class NotApplicable(Exception):
    """The scenario needs a setting that the profile does not have."""
