"""Even money wrongly offered, withheld or paid."""

from fractions import Fraction

from ..cards import pips
from ..layout import Hand, Seat
from ..round import Play, Round
from ..rules import EVEN_MONEY
from ..settings import Settings
from .registry import fault


def _has_even_money(settings: Settings) -> bool:
    return settings.even_money


def _differs_from_blackjack_odds(settings: Settings) -> bool:
    return settings.even_money and settings.blackjack_pays != EVEN_MONEY


@fault(
    "even-money-pays-blackjack-odds",
    "Even money is paid at blackjack odds when the dealer has no blackjack.",
    _differs_from_blackjack_odds,
)
class EvenMoneyPaysBlackjackOdds(Round):
    def even_money_return(self, hand: Hand) -> Fraction:
        if self.dealer_has_blackjack():
            return super().even_money_return(hand)
        return self.paid_at(self.blackjack_odds(), hand.stake)


@fault(
    "even-money-pushes-with-blackjack", "Even money only pushes against a dealer blackjack.", _has_even_money
)
class EvenMoneyPushesWithBlackjack(Round):
    def even_money_return(self, hand: Hand) -> Fraction:
        return self.push(hand) if self.dealer_has_blackjack() else super().even_money_return(hand)


@fault("even-money-stake-kept", "Even money returns the winnings, and not the stake.", _has_even_money)
class EvenMoneyStakeKept(Round):
    def even_money_return(self, hand: Hand) -> Fraction:
        return hand.stake


@fault(
    "even-money-paid-when-declined",
    "A winning blackjack that declined even money is paid 1:1.",
    _differs_from_blackjack_odds,
)
class EvenMoneyPaidWhenDeclined(Round):
    def due(self, hand: Hand) -> Fraction:
        was_asked = self.settings.even_money and self.dealer[0][0] == "A" and not hand.from_split
        return self.even_money_return(hand) if was_asked and self.is_blackjack(hand) else super().due(hand)


@fault(
    "even-money-taken-for-all",
    "When one seat takes even money, every later blackjack gets it unasked.",
    lambda s: s.even_money and s.seats > 1,
)
class EvenMoneyTakenForAll(Round):
    def offer_to_end_hand(self, seat: Seat, action: str) -> Play:
        if action == "even-money" and any(hand.took_even_money for hand in self.hands):
            self.apply(seat, seat.hands[0], action)
        else:
            yield from super().offer_to_end_hand(seat, action)


@fault("even-money-under-ten", "Even money is also offered under a ten-value card.", _has_even_money)
class EvenMoneyUnderTen(Round):
    def may_take_even_money(self, seat: Seat) -> bool:
        is_under_ten = self.settings.even_money and pips(self.dealer[0]) == 10
        return (is_under_ten and self.is_blackjack(seat.hands[0])) or super().may_take_even_money(seat)


@fault(
    "even-money-not-offered",
    "A blackjack under an ace is not offered even money.",
    _has_even_money,
    shows_in="offers",
)
class EvenMoneyNotOffered(Round):
    def may_take_even_money(self, seat: Seat) -> bool:
        return False


@fault(
    "even-money-needs-insurance",
    "Even money is not offered in a game that has no insurance.",
    lambda s: s.even_money and not s.insurance,
    shows_in="offers",
)
class EvenMoneyNeedsInsurance(Round):
    def may_take_even_money(self, seat: Seat) -> bool:
        return self.has_insurance() and super().may_take_even_money(seat)


@fault(
    "even-money-then-insurance",
    "A blackjack that declines even money is then offered insurance.",
    lambda s: s.even_money and s.insurance,
)
class EvenMoneyThenInsurance(Round):
    def offer_to_end_hand(self, seat: Seat, action: str) -> Play:
        yield from super().offer_to_end_hand(seat, action)
        if action == "even-money" and not seat.hands[0].took_even_money:
            yield from self.offer_insurance(seat)


@fault("forbidden-even-money", "Even money is offered in a game that has none.", lambda s: not s.even_money)
class ForbiddenEvenMoney(Round):
    def may_take_even_money(self, seat: Seat) -> bool:
        is_under_ace = self.dealer[0][0] == "A"
        return (is_under_ace and self.is_blackjack(seat.hands[0])) or super().may_take_even_money(seat)
