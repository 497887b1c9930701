"""Wagers charged or paid wrongly."""

from fractions import Fraction

from ..cards import pips
from ..layout import NOTHING, Hand, Seat
from ..round import Round
from ..rules import EVEN_MONEY
from ..settings import Settings
from .registry import fault

_SIX_TO_FIVE = Fraction(6, 5)
_CENT = Fraction(1, 100)
_MISPLACED_CHIP = Fraction(1)


def _blackjack_can_beat_a_21(settings: Settings) -> bool:
    if settings.max_cards == 3 and settings.at_max_cards == "win-always":
        # Every drawn 21 wins. What is left is a split hand's 21, and the peek that is missed.
        has_split_21 = settings.max_hands > 1 and not settings.split_21_is_blackjack
        if not (has_split_21 or (settings.hole_card != "none" and settings.peek == "ace-and-ten")):
            return False
    return settings.dealer_blackjack_beats_21


@fault("natural-ties-drawn-21", "The dealer draws against a blackjack, and a drawn 21 pushes with it.")
class NaturalTiesDrawn21(Round):
    def dealer_plays(self) -> bool:
        return any(map(self.is_blackjack, self.hands)) or super().dealer_plays()

    def due(self, hand: Hand) -> Fraction:
        if self.is_blackjack(hand) and self.dealer_total() == 21:
            return self.push(hand)
        return super().due(hand)


@fault(
    "dealer-natural-ties-21",
    "A dealer blackjack goes unnoticed under a ten-value card, and pushes with a drawn 21.",
    _blackjack_can_beat_a_21,
)
class DealerNaturalTies21(Round):
    def peeks(self) -> bool:
        return pips(self.dealer[0]) != 10 and super().peeks()

    def ties_dealer_blackjack(self, hand: Hand) -> bool:
        return self.total(hand) == 21


@fault("both-naturals-player-wins", "A blackjack is paid in full against a dealer blackjack.")
class BothNaturalsPlayerWins(Round):
    def push(self, hand: Hand) -> Fraction:
        if self.is_blackjack(hand) and self.dealer_has_blackjack():
            return self.paid_at(self.blackjack_odds(), hand.stake)
        return super().push(hand)


@fault("both-naturals-dealer-wins", "A blackjack loses to a dealer blackjack.")
class BothNaturalsDealerWins(Round):
    def ties_dealer_blackjack(self, hand: Hand) -> bool:
        return not self.is_blackjack(hand) and super().ties_dealer_blackjack(hand)


@fault("natural-pays-even", "A blackjack is paid 1:1.", lambda s: s.blackjack_pays != EVEN_MONEY)
class NaturalPaysEven(Round):
    def blackjack_odds(self) -> Fraction:
        return EVEN_MONEY


@fault("blackjack-pays-6-to-5", "A blackjack is paid 6:5.", lambda s: s.blackjack_pays != _SIX_TO_FIVE)
class BlackjackPays6To5(Round):
    def blackjack_odds(self) -> Fraction:
        return _SIX_TO_FIVE


@fault("push-loses", "The table keeps the stake on a tie.")
class PushLoses(Round):
    def push(self, hand: Hand) -> Fraction:
        return NOTHING


@fault(
    "doubled-21-tie-wins",
    "A doubled 21 is paid as a win against the dealer's drawn 21.",
    lambda s: s.double_on != "none" and not (s.max_cards == 3 and s.at_max_cards != "stand"),
)
class Doubled21TieWins(Round):
    def due(self, hand: Hand) -> Fraction:
        return self.win(hand) if "double" in hand.actions and self.total(hand) == 21 else super().due(hand)


@fault("win-pays-half", "An ordinary win is paid 1:2.")
class WinPaysHalf(Round):
    def win(self, hand: Hand) -> Fraction:
        return self.paid_at(Fraction(1, 2), hand.stake)


@fault("stake-taken-twice", "The opening stake is charged twice, and paid on once.")
class StakeTakenTwice(Round):
    def settle_seat(self, seat: Seat) -> None:
        super().settle_seat(seat)
        seat.hands[0].stake += seat.stake


@fault(
    "insurance-pays-even", "Insurance is paid 1:1.", lambda s: s.insurance and s.insurance_pays != EVEN_MONEY
)
class InsurancePaysEven(Round):
    def insurance_odds(self) -> Fraction:
        return EVEN_MONEY


@fault(
    "split-21-pays-bonus",
    "A winning two-card 21 on a split hand is paid as a blackjack.",
    lambda s: s.max_hands > 1 and not s.split_21_is_blackjack and s.blackjack_pays != EVEN_MONEY,
)
class Split21PaysBonus(Round):
    def win(self, hand: Hand) -> Fraction:
        if hand.from_split and len(hand.cards) == 2 and self.total(hand) == 21:
            return self.paid_at(self.blackjack_odds(), hand.stake)
        return super().win(hand)


@fault(
    "split-stakes-on-first-hand",
    "All the stakes of a split ride on its first hand.",
    lambda s: s.max_hands > 1,
)
class SplitStakesOnFirstHand(Round):
    def settle_seat(self, seat: Seat) -> None:
        first, *others = seat.hands
        for hand in others:
            first.stake += hand.stake
            hand.stake = NOTHING
        super().settle_seat(seat)


@fault("payout-a-cent-short", "Every winning hand is paid 0.01 too little.")
class PayoutACentShort(Round):
    def due(self, hand: Hand) -> Fraction:
        due = super().due(hand)
        return max(due - _CENT, NOTHING) if due > hand.stake else due


@fault(
    "seats-payouts-swapped",
    "The first two seats in play get what was due on each other's first hand.",
    lambda s: s.seats > 1,
)
class SeatsPayoutsSwapped(Round):
    def settle(self) -> None:
        super().settle()
        if len(self.seats) > 1:
            one, other = (seat.hands[0] for seat in self.seats[:2])
            one.returned, other.returned = other.returned, one.returned


@fault(
    "errors-that-cancel",
    "One hand gets 1 too little and another 1 too much, so the round's total is right.",
    lambda s: s.seats > 1 or s.max_hands > 1,
)
class ErrorsThatCancel(Round):
    def settle(self) -> None:
        super().settle()
        *others, short = sorted(self.hands, key=lambda hand: hand.returned)
        if others:
            moved = min(_MISPLACED_CHIP, short.returned)
            short.returned -= moved
            others[0].returned += moved
