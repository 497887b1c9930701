"""Faults that need many rounds, or many chips, to show."""

from collections import Counter
from fractions import Fraction
from functools import cached_property

from ...betting import Betting, BettingSeat
from ...layout import Seat
from .registry import protocol_fault

_LEDGER_ROUNDS = 50
_STREAK = 4
_STACK_HEIGHT = 8


@protocol_fault(
    "fiftieth-round-not-booked", "Every 50th round since the reset leaves the balances as they were."
)
class FiftiethRoundNotBooked(Betting):
    def pay(self, seat: Seat) -> None:
        if (self.rounds_settled + 1) % _LEDGER_ROUNDS:
            super().pay(seat)


@protocol_fault("fourth-win-in-a-row-withheld", "A seat's fourth win in a row brings back only the stake.")
class FourthWinInARowWithheld(Betting):
    @cached_property
    def _streaks(self) -> Counter[tuple[int, str | None]]:
        return Counter()

    def pay(self, seat: Seat) -> None:
        key = seat.number, seat.player
        self._streaks[key] = self._streaks[key] + 1 if seat.returned > seat.staked else 0
        if self._streaks[key] != _STREAK:
            super().pay(seat)


@protocol_fault("ninth-chip-drops-the-first", "A seat holds eight chips, and one more pushes the oldest off.")
class NinthChipDropsTheFirst(Betting):
    def lay(self, place: BettingSeat, amount: Fraction) -> None:
        super().lay(place, amount)
        if len(place.chips) > _STACK_HEIGHT:
            place.take_off(0)
