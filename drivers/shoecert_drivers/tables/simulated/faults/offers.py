"""Decisions wrongly offered, withheld or carried out."""

from ..layout import Hand, Seat
from ..round import Round
from ..settings import Settings
from .games import lowest_total
from .registry import fault


def _cap_can_stop_a_hand(settings: Settings) -> bool:
    return 0 < lowest_total(settings, settings.max_cards) <= (20 if settings.stand_on_21 else 21)


@fault(
    "no-insurance-on-natural",
    "A seat with blackjack is not offered insurance.",
    lambda s: s.insurance and not s.even_money,
    shows_in="offers",
)
class NoInsuranceOnNatural(Round):
    def may_insure(self, seat: Seat) -> bool:
        return not self.is_blackjack(seat.hands[0]) and super().may_insure(seat)


@fault(
    "split-after-hit",
    "A pair can still be split after it has been hit.",
    lambda s: s.max_hands > 1 and s.max_cards != 3,
)
class SplitAfterHit(Round):
    def is_pair(self, cards: list[str]) -> bool:
        return super().is_pair(cards[:2])


@fault(
    "split-needs-same-rank",
    "Ten-value cards of different ranks cannot be split.",
    lambda s: s.max_hands > 1 and s.split_by == "value",
    shows_in="offers",
)
class SplitNeedsSameRank(Round):
    def is_pair(self, cards: list[str]) -> bool:
        return super().is_pair(cards) and cards[0][0] == cards[1][0]


@fault("split-acts-as-double", "Asking to split doubles the hand.", lambda s: s.max_hands > 1)
class SplitActsAsDouble(Round):
    def split(self, seat: Seat, hand: Hand) -> None:
        self.double(hand)


@fault(
    "first-half-plays-first",
    "The half with the pair's first card plays first, where the other should.",
    lambda s: s.max_hands > 1 and s.split_plays == "second",
)
class FirstHalfPlaysFirst(Round):
    def second_half_plays_first(self) -> bool:
        return False


@fault("forbidden-insurance", "Insurance is offered in a game that has none.", lambda s: not s.insurance)
class ForbiddenInsurance(Round):
    def has_insurance(self) -> bool:
        return True


@fault("forbidden-double", "Doubling is offered in a game that has none.", lambda s: s.double_on == "none")
class ForbiddenDouble(Round):
    def doubles_on(self, total: int) -> bool:
        return self.settings.double_on == "none" or super().doubles_on(total)


@fault("ninth-card", "A hand at the card cap may take one card more.", _cap_can_stop_a_hand)
class NinthCard(Round):
    def has_room(self, hand: Hand) -> bool:
        return len(hand.cards) == self.settings.max_cards or super().has_room(hand)
