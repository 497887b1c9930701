"""A hand at the card cap paid wrongly, where it should win even against a blackjack, and the reverse."""

from fractions import Fraction

from ..layout import Hand, Seat
from ..round import Round
from ..rules import EVEN_MONEY
from ..settings import Settings
from .games import can_play_into_blackjack, can_reach_the_cap, has_doubling, has_splitting, lowest_total
from .registry import fault

_MOST_CARDS_IN_HARD_11 = 5


def _always_wins(settings: Settings) -> bool:
    return settings.at_max_cards == "win-always" and can_reach_the_cap(settings)


def _can_beat_a_blackjack(settings: Settings) -> bool:
    return _always_wins(settings) and can_play_into_blackjack(settings)


def _can_lose_to_a_blackjack(settings: Settings) -> bool:
    return (
        settings.at_max_cards == "win" and can_reach_the_cap(settings) and can_play_into_blackjack(settings)
    )


def _can_come_one_short(settings: Settings, highest: int) -> bool:
    is_in_reach = settings.max_cards > 0 and lowest_total(settings, settings.max_cards - 1) <= highest
    return settings.at_max_cards == "win-always" and is_in_reach and can_play_into_blackjack(settings)


def _can_double_to_the_cap(settings: Settings) -> bool:
    is_allowed = settings.double_on == "any" or settings.max_cards - 1 <= _MOST_CARDS_IN_HARD_11
    return has_doubling(settings) and is_allowed and (settings.max_cards == 3 or settings.double_after_hit)


@fault(
    "cap-loses-to-blackjack",
    "A hand at the card cap does not beat a dealer blackjack.",
    _can_beat_a_blackjack,
)
class CapLosesToBlackjack(Round):
    def beats_dealer_blackjack(self, hand: Hand) -> bool:
        return False


@fault(
    "cap-pushes-with-blackjack",
    "A hand at the card cap only pushes with a dealer blackjack.",
    _can_beat_a_blackjack,
)
class CapPushesWithBlackjack(Round):
    def settle_against_blackjack(self, seat: Seat) -> None:
        super().settle_against_blackjack(seat)
        for hand in filter(self.beats_dealer_blackjack, seat.hands):
            hand.returned = self.push(hand)


@fault(
    "cap-beats-only-blackjack",
    "A hand at the card cap beats a dealer blackjack, and other hands only by its total.",
    _always_wins,
)
class CapBeatsOnlyBlackjack(Round):
    def wins_at_cap(self, hand: Hand) -> bool:
        return self.settings.at_max_cards != "win-always" and super().wins_at_cap(hand)


@fault(
    "cap-split-hand-loses-to-blackjack",
    "A split hand at the card cap does not beat a dealer blackjack.",
    lambda s: _can_beat_a_blackjack(s) and has_splitting(s),
)
class CapSplitHandLosesToBlackjack(Round):
    def beats_dealer_blackjack(self, hand: Hand) -> bool:
        return not hand.from_split and super().beats_dealer_blackjack(hand)


@fault(
    "cap-bust-beats-blackjack",
    "A hand that busts on the cap's last card beats a dealer blackjack.",
    lambda s: _can_come_one_short(s, 20 if s.stand_on_21 else 21),
)
class CapBustBeatsBlackjack(Round):
    def beats_dealer_blackjack(self, hand: Hand) -> bool:
        return (
            self.settings.at_max_cards == "win-always" and self.is_full(hand)
        ) or super().beats_dealer_blackjack(hand)


@fault(
    "cap-a-card-early-beats-blackjack",
    "A hand one card short of the cap beats a dealer blackjack.",
    lambda s: s.max_cards > 3 and _can_come_one_short(s, 21),
)
class CapACardEarlyBeatsBlackjack(Round):
    def beats_dealer_blackjack(self, hand: Hand) -> bool:
        is_one_short = 2 < len(hand.cards) == self.settings.max_cards - 1 and not self.is_bust(hand)
        return (
            self.settings.at_max_cards == "win-always" and is_one_short
        ) or super().beats_dealer_blackjack(hand)


@fault(
    "cap-pays-blackjack-odds",
    "A hand at the card cap that always wins is paid as a blackjack.",
    lambda s: _always_wins(s) and s.blackjack_pays != EVEN_MONEY,
)
class CapPaysBlackjackOdds(Round):
    def win(self, hand: Hand) -> Fraction:
        if self.beats_dealer_blackjack(hand):
            return self.paid_at(self.blackjack_odds(), hand.stake)
        return super().win(hand)


@fault(
    "cap-double-wins-one-stake",
    "Against a dealer blackjack, a doubled hand at the cap wins on half its stake.",
    lambda s: _can_beat_a_blackjack(s) and _can_double_to_the_cap(s),
)
class CapDoubleWinsOneStake(Round):
    def win(self, hand: Hand) -> Fraction:
        if "double" in hand.actions and self.dealer_has_blackjack():
            return hand.stake + self.rounded(hand.stake / 2)
        return super().win(hand)


@fault(
    "cap-beats-blackjack",
    "A hand at the card cap beats a dealer blackjack, where it should lose.",
    _can_lose_to_a_blackjack,
)
class CapBeatsBlackjack(Round):
    def beats_dealer_blackjack(self, hand: Hand) -> bool:
        return self.wins_at_cap(hand) and not self.is_bust(hand)
