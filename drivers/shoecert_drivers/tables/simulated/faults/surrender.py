"""Early surrender offered at the wrong time, or paid as late surrender is, and the reverse."""

from fractions import Fraction

from ..cards import pips
from ..layout import NOTHING, Hand, Seat
from ..round import Play, Round
from ..settings import Settings
from .games import can_play_into_blackjack, peeks_under
from .registry import fault


def _is_early(settings: Settings) -> bool:
    return settings.surrender == "early"


def _comes_before_a_peek(settings: Settings) -> bool:
    return _is_early(settings) and peeks_under(settings, "A")


@fault(
    "early-surrender-after-peek",
    "Early surrender is offered only after the peek.",
    _comes_before_a_peek,
    shows_in="offers",
)
class EarlySurrenderAfterPeek(Round):
    def may_surrender_before_peek(self, seat: Seat) -> bool:
        return False


@fault("early-surrender-not-under-ace", "Under an ace there is no surrender.", _is_early, shows_in="offers")
class EarlySurrenderNotUnderAce(Round):
    def may_surrender_before_peek(self, seat: Seat) -> bool:
        return self.dealer[0][0] != "A" and super().may_surrender_before_peek(seat)

    def may_surrender(self, seat: Seat, hand: Hand) -> bool:
        is_barred = _is_early(self.settings) and self.dealer[0][0] == "A"
        return not is_barred and super().may_surrender(seat, hand)


@fault(
    "early-surrender-late-under-ten",
    "Under a ten-value card, surrender comes after the peek.",
    lambda s: _is_early(s) and peeks_under(s, "T"),
    shows_in="offers",
)
class EarlySurrenderLateUnderTen(Round):
    def may_surrender_before_peek(self, seat: Seat) -> bool:
        return pips(self.dealer[0]) != 10 and super().may_surrender_before_peek(seat)


@fault(
    "early-surrender-only-before-peek",
    "Under a card that brings no peek there is no surrender.",
    _is_early,
    shows_in="offers",
)
class EarlySurrenderOnlyBeforePeek(Round):
    def may_surrender(self, seat: Seat, hand: Hand) -> bool:
        return (self.peeks() or not _is_early(self.settings)) and super().may_surrender(seat, hand)


@fault(
    "early-surrender-not-when-insured",
    "An insured seat cannot surrender.",
    lambda s: _is_early(s) and s.insurance,
    shows_in="offers",
)
class EarlySurrenderNotWhenInsured(Round):
    def may_surrender_before_peek(self, seat: Seat) -> bool:
        return not seat.insurance and super().may_surrender_before_peek(seat)

    def may_surrender(self, seat: Seat, hand: Hand) -> bool:
        return not (seat.insurance and _is_early(self.settings)) and super().may_surrender(seat, hand)


@fault(
    "early-surrender-offered-again",
    "A seat that declined to surrender is asked again after the peek.",
    _comes_before_a_peek,
    shows_in="offers",
)
class EarlySurrenderOfferedAgain(Round):
    def offer_early_surrender(self, seat: Seat) -> Play:
        yield from super().offer_early_surrender(seat)
        seat.surrender_asked = False


@fault(
    "early-surrender-of-blackjack", "A blackjack is offered surrender before the peek.", _comes_before_a_peek
)
class EarlySurrenderOfBlackjack(Round):
    def may_surrender_before_peek(self, seat: Seat) -> bool:
        is_open = _is_early(self.settings) and self.peeks() and not seat.hands[0].closed
        return is_open or super().may_surrender_before_peek(seat)


@fault(
    "early-surrender-before-insurance",
    "Surrender is offered before insurance, and not after.",
    lambda s: _comes_before_a_peek(s) and (s.insurance or (s.even_money and s.seats > 1)),
    shows_in="offers",
)
class EarlySurrenderBeforeInsurance(Round):
    def ask_before_play(self) -> Play:
        for seat in self.seats:
            yield from self.offer_early_surrender(seat)
        for seat in self.seats:
            yield from self.offer_insurance_or_even_money(seat)


@fault(
    "early-surrender-lost-at-peek",
    "A surrendered hand loses all to a blackjack that the peek finds.",
    _comes_before_a_peek,
)
class EarlySurrenderLostAtPeek(Round):
    def surrender_holds_against_blackjack(self, hand: Hand) -> bool:
        return not self.peeks() and super().surrender_holds_against_blackjack(hand)


@fault(
    "early-surrender-lost-without-peek",
    "A surrendered hand loses all to a blackjack that no peek found.",
    lambda s: _is_early(s) and can_play_into_blackjack(s),
)
class EarlySurrenderLostWithoutPeek(Round):
    def surrender_holds_against_blackjack(self, hand: Hand) -> bool:
        return self.peeks() and super().surrender_holds_against_blackjack(hand)


@fault(
    "early-surrender-rounded", "The half stake of an early surrender is rounded as winnings are.", _is_early
)
class EarlySurrenderRounded(Round):
    def surrender_return(self, hand: Hand) -> Fraction:
        half = super().surrender_return(hand)
        return self.rounded(half) if _is_early(self.settings) else half


@fault(
    "early-surrender-loses-insurance",
    "The insurance of a seat that surrendered early is not paid.",
    lambda s: _is_early(s) and s.insurance,
)
class EarlySurrenderLosesInsurance(Round):
    def settle_against_blackjack(self, seat: Seat) -> None:
        super().settle_against_blackjack(seat)
        if seat.insurance and seat.hands[0].surrendered and _is_early(self.settings):
            seat.insurance.returned = NOTHING


@fault(
    "late-surrender-holds",
    "A late surrender returns half the stake against a dealer blackjack.",
    lambda s: s.surrender == "late" and can_play_into_blackjack(s),
)
class LateSurrenderHolds(Round):
    def surrender_holds_against_blackjack(self, hand: Hand) -> bool:
        return True
