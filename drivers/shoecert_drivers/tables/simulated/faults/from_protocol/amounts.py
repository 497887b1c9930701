"""Amounts that get past a limit or the balance."""

from collections.abc import Mapping
from fractions import Fraction

from ...betting import Betting, BettingSeat, Player
from ...layout import Seat
from ...service import Service
from ..games import has_doubling, has_splitting
from .registry import (
    has_chip_under_minimum,
    has_extra_seats,
    has_insurance,
    has_several_seats_each,
    protocol_fault,
)


@protocol_fault(
    "negative-lower", "Lowering a bet by a negative amount raises it, past any limit.", has_extra_seats
)
class NegativeLower(Betting):
    def check_lowering(self, place: BettingSeat, amount: Fraction) -> None:
        if amount >= 0:
            super().check_lowering(place, amount)


@protocol_fault("zero-chip-lays-minimum", "A chip of 0 is taken for no amount given, and lays the minimum.")
class ZeroChipLaysMinimum(Betting):
    def chip(self, player: Player, number: int, amount: Fraction) -> None:
        super().chip(player, number, amount or min(self.settings.chips or [self.settings.min_bet]))


@protocol_fault(
    "any-amount-is-a-chip",
    "A chip of any size is accepted, even a part of the smallest.",
    lambda s: bool(s.chips),
)
class AnyAmountIsAChip(Betting):
    def is_chip(self, amount: Fraction) -> bool:
        return amount > 0 or super().is_chip(amount)


@protocol_fault(
    "under-minimum-bet-plays", "A bet under the minimum can be confirmed.", has_chip_under_minimum
)
class UnderMinimumBetPlays(Betting):
    def meets_minimum(self, bet: Fraction) -> bool:
        return bet > 0 or super().meets_minimum(bet)


@protocol_fault(
    "maximum-checked-by-chip",
    "The maximum is held against each chip, not the bet.",
    lambda s: s.max_bet is not None,
)
class MaximumCheckedByChip(Betting):
    def within_maximum(self, place: BettingSeat, bet: Fraction) -> bool:
        return super().within_maximum(place, bet - place.bet)


@protocol_fault("balance-checked-by-chip", "The balance is held against each chip, not the bets.")
class BalanceCheckedByChip(Betting):
    def covers(self, player: Player, new_bets: Mapping[BettingSeat, Fraction]) -> bool:
        return sum(bet - place.bet for place, bet in new_bets.items()) <= player.balance


@protocol_fault(
    "balance-checked-by-seat",
    "The balance is held against each seat's bet, not their sum.",
    has_several_seats_each,
)
class BalanceCheckedBySeat(Betting):
    def covers(self, player: Player, new_bets: Mapping[BettingSeat, Fraction]) -> bool:
        return max(new_bets.values()) <= player.balance


@protocol_fault("double-overdraws", "A double is taken whatever the balance.", has_doubling)
class DoubleOverdraws(Service):
    def affords(self, seat: Seat, action: str, cost: Fraction) -> bool:
        return action == "double" or super().affords(seat, action, cost)


@protocol_fault("insurance-overdraws", "Insurance is sold whatever the balance.", has_insurance)
class InsuranceOverdraws(Service):
    def affords(self, seat: Seat, action: str, cost: Fraction) -> bool:
        return action == "insure" or super().affords(seat, action, cost)


@protocol_fault(
    "cover-forgets-the-split",
    "After a split, the balance is checked as if the second stake were still in it.",
    lambda s: has_splitting(s) and (s.max_hands > 2 or (has_doubling(s) and s.double_after_split)),
)
class CoverForgetsTheSplit(Service):
    def affords(self, seat: Seat, action: str, cost: Fraction) -> bool:
        return super().affords(seat, action, cost - seat.stake * (len(seat.hands) - 1))
