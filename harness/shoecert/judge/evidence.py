"""What a run has to judge. It can be judged again and again, under other rules."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from shoecert.core.reasons import Reason
from shoecert_engine.settings import Rules

from .verdict import RoundVerdict


@dataclass
class Remarks:
    """What a pass over the evidence found beside its rounds."""

    reasons: list[Reason] = field(default_factory=list)
    settings_used: set[str] = field(default_factory=set)


class Evidence(Protocol):
    def judge(self, rules: Rules, remarks: Remarks) -> Iterator[RoundVerdict]:
        """The same rounds in the same order each time. `remarks` is complete when they run out."""

    def retry(self, verdict: RoundVerdict, rules: Rules) -> tuple[Hashable, ...] | None:
        """What is still wrong with one failed round under other rules, or None if no rules can explain it."""
