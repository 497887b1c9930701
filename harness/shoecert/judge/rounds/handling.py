"""What a round shows of how its shoe was handled."""

from dataclasses import dataclass
from typing import NamedTuple

from .shoe_changes import ShoeInUse

NEW_SHOE, NEW_DEALER, NEW_SHOE_AND_DEALER, MID_SHOE = "new shoe", "new dealer", "both", "mid-shoe"


@dataclass(slots=True)
class Depth:
    """How far one shoe has been dealt. It goes on counting until the table has another."""

    shoe: ShoeInUse | None
    dealer_id: str | None = None
    """Of its latest round."""
    cards: int = 0
    """Burns included."""
    whole: bool = False
    """Whether the count began with the shoe and has missed nothing. Otherwise it is a lower bound."""
    ended: bool = False
    """Whether the log shows the next shoe's first round."""
    after_cut_card: int | None = None
    """The further rounds, once the cut card is out."""


class Handling(NamedTuple):
    """Only a round has one that begins a shoe or a dealer's turn, or has a burn."""

    depth: Depth | None
    occasion: str | None
    """None where the log does not show what the burn was for."""
    burned: int | None
    """Before the round. None if that is not known, and 0 in a log that records no burns."""
    recorded: bool
    """Whether the log or the capture has shown so far that it records burns."""
    unexplained: int
    """The cards burned before it that no new shoe or setting accounts for."""
    in_play: int
    """The cards burned between its first card and its last."""
