"""What the judge concluded about one round."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shoecert.core.reasons import Reason, blocking
from shoecert_drivers.logs.records import LogEntry
from shoecert_engine.cards import Card

from .difference import Difference
from .rounds.handling import Handling
from .rounds.replay import Replay
from .rounds.shoe_changes import ShoeInUse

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
    burned: Sequence[Card] = ()
    """The cards that the shoe saw burned just before it."""
    shoe: ShoeInUse | None = None
    unplaced: bool = False
    """Whether the shoe's stream had cards to spare and the round was not among them."""
    scenario: str | None = None
    dealt_before: bool = False
    """Whether this is a resettlement that has not been joined to its round, as in a live view."""
    place: StreamSpan | None = None
    """Only for a witnessed round that the aligner was asked to locate."""
    judged_in_part: bool = False
    """Whether a difference kept the rest of the round from being judged."""
    handling: Handling | None = None

    @property
    def as_played(self) -> LogEntry:
        """The entry as the engine took it: its hands in playing order, with the decisions that its cards imply."""
        return (self.replay and self.replay.as_played) or self.entry

    @property
    def drew_nothing(self) -> bool:
        """Whether its cards are not due in this shoe's stream."""
        return self.dealt_before or self.unchecked is OTHER_TABLE

    @property
    def why_unchecked(self) -> Reason | None:
        return self.unchecked or (self.replay.doubt if self.replay else None)

    @property
    def status(self) -> str:
        if self.differences:
            proven = any(difference.kind not in UNPROVEN_KINDS for difference in self.differences)
            return FAILED if proven else UNCHECKED
        replay = self.replay
        if self.unchecked is not None or (replay is not None and replay.doubt is not None):
            return UNCHECKED
        # A round with no difference has an order of cards unless it is void or has no seats.
        return PASSED if replay is not None and replay.in_order and not replay.voided_later else VOID
