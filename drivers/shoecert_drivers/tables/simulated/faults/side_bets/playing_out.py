"""A dealer who stops although a bet on the hand stands, or draws for a bet that is not on it."""

from ...round import Round
from ...settings import Settings
from ..registry import fault


def _bet_makes_dealer_draw(settings: Settings) -> bool:
    return settings.dealer_draws != "always" and any(each.cards == "dealer" for each in settings.paytables)


def _stops_when_no_hand_remains(settings: Settings) -> bool:
    return settings.dealer_draws == "if-hands-remain" and _bet_makes_dealer_draw(settings)


@fault(
    "side-bet-dealer-does-not-play-out",
    "A bet on the dealer's hand does not make the dealer draw.",
    _bet_makes_dealer_draw,
)
class DealerDoesNotPlayOut(Round):
    def has_bet_on_dealer(self) -> bool:
        return False


@fault(
    "side-bet-dealer-stops-for-blackjacks",
    "When every hand is a blackjack, the dealer does not draw for a side bet.",
    _bet_makes_dealer_draw,
)
class DealerStopsForBlackjacks(Round):
    def has_bet_on_dealer(self) -> bool:
        return not all(map(self.is_blackjack, self.hands)) and super().has_bet_on_dealer()


@fault(
    "side-bet-dealer-stops-for-busts",
    "When every hand has bust, the dealer does not draw for a side bet.",
    _stops_when_no_hand_remains,
)
class DealerStopsForBusts(Round):
    def has_bet_on_dealer(self) -> bool:
        return not all(map(self.is_bust, self.hands)) and super().has_bet_on_dealer()


@fault(
    "side-bet-dealer-stops-for-surrenders",
    "When every hand is surrendered, the dealer does not draw for a side bet.",
    lambda s: s.surrender != "none" and _stops_when_no_hand_remains(s),
)
class DealerStopsForSurrenders(Round):
    def has_bet_on_dealer(self) -> bool:
        return not all(hand.surrendered for hand in self.hands) and super().has_bet_on_dealer()


@fault(
    "side-bet-dealer-draws-for-first-seat",
    "Only a side bet of the first seat in play makes the dealer draw.",
    lambda s: s.seats > 1 and _bet_makes_dealer_draw(s),
)
class DealerDrawsForFirstSeat(Round):
    def has_bet_on_dealer(self) -> bool:
        return any(bet.paytable.cards == "dealer" for bet in self.seats[0].side_bets)


@fault(
    "side-bet-dealer-draws-for-any",
    "Any side bet makes the dealer draw, though it is not on the dealer's hand.",
    lambda s: s.dealer_draws != "always" and any(each.cards != "dealer" for each in s.paytables),
)
class DealerDrawsForAny(Round):
    def has_bet_on_dealer(self) -> bool:
        return any(seat.side_bets for seat in self.seats)
