"""All that is kept of a group of rounds. It has a fixed size, and adds."""

from dataclasses import dataclass, field, fields
from decimal import Decimal

import numpy as np

from shoecert_engine.money import EXACT, ZERO

from .bounds import Floats
from .catalogue import WIDTH

RESIDUAL, VARIANCE, TRIALS, OBSERVED, EXPECTED, ALLOWED = range(6)
"""The rows of `Sums.measures`. `ALLOWED` is the drift that a fair game can have where the pack is not known."""


@dataclass(slots=True)
class Luck:
    """What chance gave the players, with the round as the unit: its seats share one dealer's hand."""

    total: float = 0.0
    squares: float = 0.0
    usual_squares: float = 0.0

    @property
    def variance(self) -> float:
        """A few quiet rounds must not pass for a quiet game."""
        return max(self.squares, self.usual_squares)

    def __add__(self, other: "Luck") -> "Luck":
        return Luck(
            self.total + other.total, self.squares + other.squares, self.usual_squares + other.usual_squares
        )


@dataclass(slots=True)
class Sums:
    measures: Floats = field(default_factory=lambda: np.zeros((6, WIDTH)))
    if_unshuffled: Floats = field(default_factory=lambda: np.zeros(WIDTH))
    """The residuals in `SINCE_LAST_SHUFFLE` of cards that the last pack could have given with no shuffle."""
    rounds: int = 0
    cards: int = 0
    lost: int = 0
    """Rounds, or cards of a capture, that could not be read in order."""
    off_rule: int = 0
    tens_drift: float = 0.0
    """How far each ten that a pack lacks moves the residuals of ten-value cards."""
    valued: int = 0
    staked: Decimal = ZERO
    net: Decimal = ZERO
    luck: Luck = field(default_factory=Luck)
    level_luck: Luck = field(default_factory=Luck)
    """The same, weighted to what a full pack would have given."""
    level_stakes: float = 0.0
    allowed_luck: float = 0.0

    def add(self, other: "Sums") -> None:
        for name in _NAMES:
            mine, theirs = getattr(self, name), getattr(other, name)
            setattr(self, name, EXACT.add(mine, theirs) if isinstance(mine, Decimal) else mine + theirs)


_NAMES = [each.name for each in fields(Sums)]
