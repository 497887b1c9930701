"""A compiled scenario, and the ways in which running one can stop."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from shoecert.core.result import ScenarioResult, ScenarioStatus
from shoecert_engine.errors import did_you_mean
from shoecert_engine.topics import TOPICS

MUST_HOLD = "must-hold"
SIDE_BETS = "side-bets"
PAYTABLE = "paytable"
"""On the plainest generated scenario of each line of a side bet, and on one that loses."""
PROCEDURE = "procedure"
"""On the scenarios that prove the audit of a dealer's procedure."""
LABELS = ("play", "betting", "engine", MUST_HOLD, PAYTABLE, PROCEDURE)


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
    feature: str = ""
    clauses: tuple[str, ...] = field(default=(), compare=False)
    """The clauses that it tests: as tagged, until `clauses.traced` has given it a rulebook's own ids."""

    @property
    def source(self) -> str:
        return place_in(self.path, self.line)

    def result(self, status: ScenarioStatus, message: str = "", reason: str | None = None) -> ScenarioResult:
        return ScenarioResult(
            name=self.name,
            source=self.source,
            clauses=self.clauses,
            status=status,
            message=message,
            reason=reason,
        )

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

    @property
    def must_hold(self) -> bool:
        """A table's software is held to what must hold under any rules, and not to the engine's outcomes."""
        return MUST_HOLD in self.tags


def place_in(path: Path, line: int | None) -> str:
    """It is the same from any working directory, and for the file's copy in an evidence folder."""
    return f"{Path(os.path.abspath(path)).parent.name}/{path.name}:{line}"  # noqa: PTH100 (links keep their names)


def clause_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """The tags that look like clause ids: those that are no topic and have a digit."""
    return tuple(tag for tag in tags if tag not in TOPICS and any(map(str.isdigit, tag)))


def meant_as_clauses(tags: Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    """Beside a known id, a tag with other letters than any id has is a label, as in `@LIVE-21 @JIRA-7`."""
    named = clause_tags(tags)
    if not any(tag in known for tag in named) or all(tag in known for tag in named):
        return named
    spellings = set(map(_letters, known))
    return tuple(tag for tag in named if _letters(tag) in spellings)


def _letters(tag: str) -> str:
    return "".join(filter(str.isalpha, tag)).lower()


class Form(NamedTuple):
    """One way to write a step, of a game or of firmware."""

    keyword: Literal["Given", "When", "Then"]
    """The keyword that suits it. Only a Then form checks anything."""
    pattern: str
    """Its named groups are passed to `run`: for a game, after the scenario's state."""
    example: str
    meaning: str
    run: Callable[..., Any]


def find_form(forms: Iterable[Form], text: str) -> tuple[Form, re.Match[str]] | None:
    """The form that a step's text, without its keyword, is written in."""
    text = " ".join(text.split())
    for form in forms:
        if found := _compiled(form.pattern).fullmatch(text):
            return form, found
    return None


_compiled = cache(re.compile)


def nearest_form(forms: Iterable[Form], text: str) -> str:
    return did_you_mean(text, [form.example for form in forms], nearness=0.5)


class StepFailed(Exception):
    """The scenario is not true, or not complete. `step` is the one to look at."""

    def __init__(self, step: Step | None, message: str) -> None:
        super().__init__(message)
        self.step = step
        self.message = message


class NotApplicable(Exception):
    """The scenario needs a setting that the profile does not have."""
