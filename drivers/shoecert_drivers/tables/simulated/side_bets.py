"""How a sound table settles side bets. Each method is one rule that a fault may replace."""

from fractions import Fraction

from .cards import is_natural
from .conditions import UNKNOWN_SUIT, Conditions, Shown
from .layout import NOTHING, Seat, SideBet
from .paytables import Line, Paytable
from .rules import Rules


class SideBetRules(Conditions, Rules):
    def dealer_plays(self) -> bool:
        return self.has_bet_on_dealer() or super().dealer_plays()

    def has_bet_on_dealer(self) -> bool:
        return any(bet.paytable.cards == "dealer" for seat in self.seats for bet in seat.side_bets)

    # What a bet is on

    def cards_for(self, seat: Seat, paytable: Paytable) -> list[str]:
        if paytable.cards == "dealer":
            return self.dealer
        return seat.opening if paytable.cards == "seat" else [*seat.opening, self.dealer[0]]

    def shown(self, seat: Seat, paytable: Paytable) -> Shown:
        cards = self.cards_for(seat, paytable)
        ranks = "".join(card[0] for card in cards)
        suits = "".join(card[1:] or UNKNOWN_SUIT for card in cards)
        return Shown(ranks, suits, is_natural(seat.opening), self.dealer_has_blackjack())

    # Paying

    def line_return(self, line: Line, stake: Fraction) -> Fraction:
        return self.paid_at(line.odds, stake)

    def paytable_return(self, paytable: Paytable, shown: Shown, stake: Fraction) -> Fraction:
        line = self.line_paid(paytable, shown)
        return NOTHING if line is None else self.line_return(line, stake)

    def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
        return self.paytable_return(bet.paytable, self.shown(seat, bet.paytable), bet.stake)

    def settle_side_bets(self, seat: Seat) -> None:
        for bet in seat.side_bets:
            bet.returned = self.side_bet_due(seat, bet)

    def settle(self) -> None:
        super().settle()
        for seat in self.seats:
            self.settle_side_bets(seat)
