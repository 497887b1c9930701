"""The right line of a side bet, paid wrongly."""

import math
from dataclasses import replace
from fractions import Fraction

from ...layout import NOTHING, Seat, SideBet
from ...paytables import Line
from ...round import Round
from ...rules import EVEN_MONEY
from ...settings import Settings
from ..registry import fault
from ..rounding import rounded_the_other_way
from .reach import pays

_HIGHEST_ODDS = Fraction(99)
_LARGEST_WIN = 5000
_CENT = Fraction(1, 100)
_WINS = pays(lambda line: line.odds > 0)
_PUSHES = pays(lambda line: not line.odds)
_HAS_UNEVEN_ODDS = pays(lambda line: line.odds.denominator > 1)


def _can_win_cents(settings: Settings) -> bool:
    """On a stake in whole cents, or in payout units if those are finer."""
    step = min(settings.payout_unit, _CENT)
    has_cents = pays(lambda line: (step * line.odds).denominator > 1)
    return settings.payout_unit.denominator > 1 and has_cents(settings)


@fault("side-bet-stake-kept", "A winning side bet returns no stake, so 25:1 is paid as 25 for 1.", _WINS)
class StakeKept(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        due = super().line_return(line, stake)
        return max(due - stake, NOTHING) if line.odds else due


@fault("side-bet-stake-returned-twice", "A winning side bet returns its stake twice.", _WINS)
class StakeReturnedTwice(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        return super().line_return(line, stake) + (stake if line.odds else NOTHING)


@fault("side-bet-push-lost", "A side bet that pushes is lost.", _PUSHES)
class PushLost(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        return super().line_return(line, stake) if line.odds else NOTHING


@fault("side-bet-push-paid", "A side bet that pushes is paid 1:1.", _PUSHES)
class PushPaid(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        return super().line_return(replace(line, odds=line.odds or EVEN_MONEY), stake)


@fault(
    "side-bet-odds-capped",
    "No side bet is paid more than 99:1.",
    pays(lambda line: line.odds > _HIGHEST_ODDS),
)
class OddsCapped(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        return super().line_return(replace(line, odds=min(line.odds, _HIGHEST_ODDS)), stake)


@fault("side-bet-win-capped", "No side bet wins more than 5,000.", _WINS)
class WinCapped(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        return min(super().line_return(line, stake), stake + _LARGEST_WIN)


@fault("side-bet-odds-cut-to-whole", "Odds such as 5:2 are paid as 2:1.", _HAS_UNEVEN_ODDS)
class OddsCutToWhole(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        return super().line_return(replace(line, odds=Fraction(math.floor(line.odds))), stake)


@fault("side-bet-odds-not-divided", "Odds such as 5:2 are paid as 5:1.", _HAS_UNEVEN_ODDS)
class OddsNotDivided(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        return super().line_return(replace(line, odds=Fraction(line.odds.numerator)), stake)


@fault(
    "side-bet-rounded-the-other-way",
    "Winnings at odds such as 5:2 are rounded the wrong way.",
    _HAS_UNEVEN_ODDS,
)
class RoundedTheOtherWay(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        if line.odds.denominator == 1:
            return super().line_return(line, stake)
        return stake + rounded_the_other_way(stake * line.odds, self.settings)


@fault(
    "side-bet-cents-dropped",
    "A side bet's winnings are cut to a whole number.",
    _can_win_cents,
)
class CentsDropped(Round):
    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        return stake + math.floor(super().line_return(line, stake) - stake)


@fault("side-bet-paid-on-main-stake", "A side bet's winnings are worked out on the seat's stake.", _WINS)
class PaidOnMainStake(Round):
    def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
        due = super().side_bet_due(seat, replace(bet, stake=seat.stake))
        return max(due - seat.stake, NOTHING) + bet.stake if due else NOTHING
