"""A round's side bets, and which of them the statistics can use."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.cards import total
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Rules

from .catalogue import lines_of, needs_of

UNDEFINED, TOO_VAGUE = "undefined", "too vague"


class Placed(NamedTuple):
    bet: int
    """Its place among the profile's side bets."""
    seat: int
    """Its seat's place in playing order."""
    line: int
    stake: Decimal
    returned: Decimal | None
    currency: str | None


class LeftOut(NamedTuple):
    why: str
    name: str


class BetReader:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._known = {
            bet.name: (place, lines_of(bet), *needs_of(bet)) for place, bet in enumerate(rules.side_bets)
        }

    def bets(self, deal: Deal, record: RoundRecord) -> Iterator[Placed | LeftOut]:
        """Which are used depends on how the log writes cards, and not on what was dealt.

        Without suits a lost bet can often be settled and a won one cannot, and those alone would seem rigged.
        """
        logged, dealer = {seat.seat: seat for seat in record.seats}, deal.dealer
        has_suits = len("".join(deal.drawn)) == 2 * len(deal.drawn)
        for place, seat in enumerate(deal.seats):
            for told in logged[seat.number].side_bets:
                if not told.stake:
                    continue
                if (bet := self._rules.side_bet(told.name)) is None:
                    yield LeftOut(UNDEFINED, told.name)
                    continue
                number, lines, suits, faces = self._known[bet.name]
                # A ten with no suit may be any ten-value card.
                if ((suits or faces) and not has_suits) or (faces and record.any_ten):
                    yield LeftOut(TOO_VAGUE, bet.name)
                    continue
                cards = bet.cards_of(seat.opening, dealer.cards)
                line = lines.index(bet.line_on(cards, total(seat.opening) == 21, dealer.blackjack))
                yield Placed(number, place, line, told.stake, told.returned, told.currency or seat.currency)
