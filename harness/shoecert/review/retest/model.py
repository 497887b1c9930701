"""What `shoecert diff` gives."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from shoecert.core.reasons import counted
from shoecert.core.result import Verdict

Outcome = Literal["fixed", "broke", "changed", "still_failing", "not_retested"]
Subject = Literal["cause", "clause", "scenario", "round"]
TITLES: dict[Outcome, str] = {
    "fixed": "Fixed",
    "still_failing": "Still failing",
    "not_retested": "Not retested",
    "changed": "Failing in another way",
    "broke": "Broke",
}


class Fault(NamedTuple):
    """What the findings of one cause share."""

    kind: str
    clause: str | None
    cause: str

    def __str__(self) -> str:
        return (self.cause or self.kind) + (f" ({self.clause})" if self.clause else "")


class Retested(NamedTuple):
    """Whether the new run would have shown a failure, and the reason to say so."""

    enough: bool
    why: str


class Change(BaseModel):
    by: Subject
    name: str
    old: int = Field(description="How many findings the old run has on it. For a scenario or round, 1 or 0.")
    new: int
    why: str = ""

    def __str__(self) -> str:
        counts = f": {self.old:,} before, {self.new:,} now" if self.by == "cause" else ""
        return f"{self.by} {self.name}{counts}" + (f"; {self.why}" if self.why else "")


class Side(BaseModel):
    folder: str
    id: str
    command: str
    verdict: Verdict
    findings_total: int


class Retest(BaseModel):
    format: int = 1
    old: Side
    new: Side
    differences: list[str] = Field(description="Where settings, inputs and versions differ.")
    shared_rounds: int = Field(
        description="Rounds that both hold, with one id, deal and play. 0 if none failed."
    )
    counts: dict[Outcome, dict[Subject, int]] = {}
    fixed: list[Change] = []
    broke: list[Change] = Field(
        default=[], description="What fails only in the new run, checked before or not."
    )
    changed: list[Change] = Field(
        default=[], description="Scenarios and explored rounds that fail in both, now in another way."
    )
    still_failing: list[Change] = []
    not_retested: list[Change] = []
    not_checked: list[str] = Field(default=[], description="What rules out a PASS for the new run.")

    def add(self, outcome: Outcome, change: Change) -> None:
        getattr(self, outcome).append(change)
        self.count(outcome, change.by)

    def count(self, outcome: Outcome, by: Subject, more: int = 1) -> None:
        counts = self.counts.setdefault(outcome, {})
        counts[by] = counts.get(by, 0) + more

    @property
    def exit_code(self) -> int:
        return int(bool(self.broke or self.changed))

    @property
    def word(self) -> str:
        return "SOMETHING BROKE" if self.exit_code else "NOTHING BROKE"

    @property
    def standing(self) -> Verdict:
        """PASS only if nothing is left: exit 0 alone does not say that the table is sound."""
        clear = self.new.verdict == "PASS" and not self.not_retested
        return "FAIL" if self.exit_code else "PASS" if clear else "INCONCLUSIVE"

    @property
    def totals(self) -> list[str]:
        return [
            f"{title.lower()}: {', '.join(counted(count, by) for by, count in self.counts[outcome].items())}"
            for outcome, title in TITLES.items()
            if outcome in self.counts
        ]

    def named(self, outcome: Outcome, by: Subject, most: int) -> str:
        """How many there are, and the first few."""
        count = self.counts[outcome][by]
        names = [change.name for change in getattr(self, outcome) if change.by == by][:most]
        more = [f"and {count - len(names):,} more"] * (count > len(names))
        return f"{counted(count, by)}: {', '.join(names + more)}"
