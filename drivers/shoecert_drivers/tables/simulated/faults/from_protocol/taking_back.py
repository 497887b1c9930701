"""Undo, cancel, lower and repeat gone wrong."""

from collections.abc import Mapping
from fractions import Fraction

from ...betting import Betting, BettingSeat, Player
from ...layout import Seat
from ..games import has_doubling
from .registry import has_extra_seats, protocol_fault


@protocol_fault("undo-takes-first-chip", "Undo takes back the first chip on the seat, not the last.")
class UndoTakesFirstChip(Betting):
    def take_chip_back(self, place: BettingSeat) -> None:
        place.take_off(0)


@protocol_fault("undo-refunds-unpaid-chip", "Undo credits the chip to a balance that it never left.")
class UndoRefundsUnpaidChip(Betting):
    def take_chip_back(self, place: BettingSeat) -> None:
        place.player.balance += place.chips[-1][1]
        super().take_chip_back(place)


@protocol_fault(
    "cancel-clears-extra-seats", "Cancel also takes the minimum off the extra seats.", has_extra_seats
)
class CancelClearsExtraSeats(Betting):
    def cancel(self, player: Player) -> None:
        super().cancel(player)
        for place in self.held_by(player):
            place.clear()


@protocol_fault(
    "lower-below-minimum", "An extra seat's bet can be lowered under the minimum.", has_extra_seats
)
class LowerBelowMinimum(Betting):
    def check_lowering(self, place: BettingSeat, amount: Fraction) -> None:
        if not 0 < amount < place.bet:
            super().check_lowering(place, amount)


@protocol_fault("repeat-overdraws", "Repeat puts back bets that the balance no longer covers.")
class RepeatOverdraws(Betting):
    _is_repeating = False

    def repeat(self, player: Player) -> None:
        self._is_repeating = True
        try:
            super().repeat(player)
        finally:
            self._is_repeating = False

    def covers(self, player: Player, new_bets: Mapping[BettingSeat, Fraction]) -> bool:
        return self._is_repeating or super().covers(player, new_bets)


@protocol_fault(
    "repeat-includes-the-double", "Repeat puts back a doubled stake, not the opening bet.", has_doubling
)
class RepeatIncludesTheDouble(Betting):
    def pay(self, seat: Seat) -> None:
        super().pay(seat)
        if "double" in seat.hands[0].actions:
            self.player(seat.player).last_bets[seat.number] = seat.hands[0].stake
