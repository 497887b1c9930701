"""Side bets that are judged rightly, and then skipped, mixed up or left over."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from ...layout import NOTHING, Seat, SideBet
from ...round import Round
from ...service import Service
from ...settings import Settings
from ..registry import fault
from .reach import LOST, pays, reaches

_PAYS = pays()


def _pays_one_of_several(settings: Settings) -> bool:
    return len(settings.paytables) > 1 and _PAYS(settings)


def _can_be_lost(settings: Settings) -> bool:
    return any(LOST in reach.possible(deal) for reach in reaches(settings) for deal in reach.deals)


def _can_pay_and_be_lost(settings: Settings) -> bool:
    return any(
        reach.lines_paid and any(LOST in reach.possible(deal) for deal in reach.deals)
        for reach in reaches(settings)
    )


@fault("side-bet-only-first-settled", "Of a seat's side bets, only the first is paid.", _pays_one_of_several)
class OnlyFirstSettled(Round):
    def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
        is_first = bet.paytable is seat.side_bets[0].paytable
        return super().side_bet_due(seat, bet) if is_first else NOTHING


@fault(
    "side-bet-only-first-seat-settled",
    "Only the first seat that has side bets is paid on them.",
    lambda s: s.seats > 1 and _PAYS(s),
)
class OnlyFirstSeatSettled(Round):
    def settle_side_bets(self, seat: Seat) -> None:
        if seat is next((each for each in self.seats if each.side_bets), None):
            super().settle_side_bets(seat)


@fault(
    "side-bet-paid-on-first-stake",
    "All of a seat's side bets are paid on the stake of its first.",
    _pays_one_of_several,
)
class PaidOnFirstStake(Round):
    def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
        return super().side_bet_due(seat, replace(bet, stake=seat.side_bets[0].stake))


@fault(
    "side-bet-returns-swapped", "A seat's first two side bets get each other's returns.", _pays_one_of_several
)
class ReturnsSwapped(Round):
    def settle_side_bets(self, seat: Seat) -> None:
        super().settle_side_bets(seat)
        if len(seat.side_bets) > 1:
            one, other = seat.side_bets[:2]
            one.returned, other.returned = other.returned, one.returned


@fault(
    "side-bet-also-paid-on-the-hand",
    "What side bets return is added to the first hand's return as well.",
    _PAYS,
)
class AlsoPaidOnTheHand(Round):
    def settle_side_bets(self, seat: Seat) -> None:
        super().settle_side_bets(seat)
        seat.hands[0].returned += sum(bet.returned for bet in seat.side_bets)


@fault("side-bet-lost-is-not-recorded", "A lost side bet is left out of the record.", _can_be_lost)
class LostIsNotRecorded(Round):
    def settle_side_bets(self, seat: Seat) -> None:
        super().settle_side_bets(seat)
        seat.side_bets = [bet for bet in seat.side_bets if bet.returned]


@fault(
    "side-bet-result-carried-over",
    "A lost side bet returns what the same bet did on that seat in the round before.",
    _can_pay_and_be_lost,
)
class ResultCarriedOver(Service):
    _returned_before: tuple[tuple[tuple[int, str], Fraction], ...] = ()

    def record(self) -> dict[str, Any]:
        assert self.round is not None
        bets = {(seat.number, bet.paytable.name): bet for seat in self.round.seats for bet in seat.side_bets}
        before = dict(self._returned_before)
        self._returned_before = tuple((key, bet.returned) for key, bet in bets.items())
        for key, bet in bets.items():
            bet.returned = bet.returned or before.get(key, NOTHING)
        return super().record()


@fault(
    "side-bet-stays-on",
    "A seat that places no side bet plays those that it placed in the round before.",
    lambda s: bool(s.paytables),
)
class StaysOn(Service):
    _placed_before: tuple[Seat, ...] = ()

    def record(self) -> dict[str, Any]:
        assert self.round is not None
        before = {seat.number: seat.side_bets for seat in self._placed_before}
        self._placed_before = tuple(seat.before_the_deal() for seat in self.round.seats)
        for seat in self.round.seats:
            if not seat.side_bets and before.get(seat.number):
                seat.side_bets = before[seat.number]
                self.round.settle_side_bets(seat)
        return super().record()
