"""What the judge concluded about one round."""

from dataclasses import dataclass
from typing import NamedTuple

from shoecert.core.reasons import Reason, blocking
from shoecert_drivers.logs.records import LogEntry
from shoecert_engine.cards import Card

from .difference import Difference
from .rounds.replay import Replay

PASSED, FAILED, UNCHECKED, VOID = "passed", "failed", "unchecked", "void"
UNPROVEN_KINDS = ("record", "unresolved")
OTHER_TABLE = blocking(
    "other-table", "from another table than the shoe's", "Audit each table with --table and its own capture."
)


class StreamSpan(NamedTuple):
    """Where a round lies in the shoe's stream, in card numbers counted from the window's start."""

    before: range
    """The cards since the round before: burns and strays."""
    cards: list[int]


@dataclass(slots=True)
class RoundVerdict:
    entry: LogEntry
    replay: Replay | None
    differences: list[Difference]
    unchecked: Reason | None = None
    """Why the round, or its cards, could not be checked."""
    read: list[Card] | None = None
    """The cards as the shoe read them, where they are not simply the replay's."""
    witnessed: bool = False
    """Whether the round was found in the shoe's stream."""
    burns_marked: int = 0
    unplaced: bool = False
    """Whether the shoe's stream had cards to spare and the round was not among them."""
    scenario: str | None = None
    dealt_before: bool = False
    """Whether this is a resettlement, whose cards an earlier record drew."""
    place: StreamSpan | None = None
    """Only for a witnessed round that the aligner was asked to locate."""

    @property
    def drew_nothing(self) -> bool:
        """Whether its cards are not due in this shoe's stream."""
        return self.dealt_before or self.unchecked is OTHER_TABLE

    @property
    def status(self) -> str:
        if self.differences:
            proven = any(difference.kind not in UNPROVEN_KINDS for difference in self.differences)
            return FAILED if proven else UNCHECKED
        if self.unchecked is not None:
            return UNCHECKED
        # A round with no difference has an order of cards unless it is void or has no seats.
        return PASSED if self.replay is not None and self.replay.in_order else VOID
