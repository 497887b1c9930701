"""Lines that ask for a blackjack, and get the wrong answer."""

from ...cards import best_total, is_natural, low_total, pips
from ...conditions import Shown
from ...layout import Seat
from ...paytables import Line, Paytable
from ...round import Round
from ...settings import Settings
from ..registry import Condition, fault
from .deals import Deal
from .main_hand import Happens, can_split, is_played
from .reach import misreading, reaches, sets


def _matters(condition: str, happens: Happens) -> Condition:
    """Where the other answer to the condition changes the return on a deal on which this happens."""

    def other(deal: Deal) -> Deal:
        if condition == "seat_blackjack":
            return deal._replace(seat_blackjack=not deal.seat_blackjack)
        return deal._replace(dealer_blackjack=not deal.dealer_blackjack)

    return lambda s: any(
        happens(s, deal) and reach.returns(deal) != reach.returns(other(deal))
        for reach in reaches(s, touched=sets(condition))
        for deal in reach.deals
    )


def _dealer_can_draw_21(settings: Settings, deal: Deal) -> bool:
    if deal.is_on_dealer:
        return len(deal.dealer) > 2 and best_total(deal.dealer) == 21
    has_other_cause = settings.seats > 1 or any(each.cards == "dealer" for each in settings.paytables)
    draws = not deal.seat_blackjack or settings.dealer_draws == "always" or has_other_cause
    return draws and not deal.dealer_blackjack


def _can_draw_21(settings: Settings, deal: Deal) -> bool:
    is_in_reach = settings.max_cards != 3 or low_total(deal.opening) >= 10 or "A" in deal.opening
    return is_played(settings, deal) and is_in_reach


def _can_split_to_21(settings: Settings, deal: Deal) -> bool:
    is_any_pair = deal.is_on_dealer  # A bet on the dealer is tried with few openings.
    return can_split(settings, deal) and (is_any_pair or pips(deal.opening) in (1, 10))


@misreading(
    "side-bet-needs-no-dealer-blackjack",
    "A line that asks for a dealer blackjack is paid without one.",
    sets("dealer_blackjack"),
)
class NeedsNoDealerBlackjack(Round):
    def holds(self, line: Line, shown: Shown) -> bool:
        return super().holds(line, shown._replace(dealer_blackjack=True) if line.dealer_blackjack else shown)


@fault(
    "side-bet-misses-blackjack-under-ten",
    "A side bet sees a dealer blackjack only under an ace.",
    _matters("dealer_blackjack", lambda _, deal: deal.dealer_blackjack and deal.dealer[0] != "A"),
)
class MissesBlackjackUnderTen(Round):
    def shown(self, seat: Seat, paytable: Paytable) -> Shown:
        shown = super().shown(seat, paytable)
        return shown if self.dealer[0][0] == "A" else shown._replace(dealer_blackjack=False)


@fault(
    "side-bet-dealer-21-is-blackjack",
    "A side bet takes the dealer's drawn 21 for a blackjack.",
    _matters("dealer_blackjack", _dealer_can_draw_21),
)
class Dealer21IsBlackjack(Round):
    def shown(self, seat: Seat, paytable: Paytable) -> Shown:
        shown = super().shown(seat, paytable)
        return shown._replace(dealer_blackjack=True) if self.dealer_total() == 21 else shown


@fault(
    "side-bet-drawn-21-is-blackjack",
    "A side bet takes an unsplit hand's drawn 21 for a blackjack.",
    _matters("seat_blackjack", _can_draw_21),
)
class Drawn21IsBlackjack(Round):
    def shown(self, seat: Seat, paytable: Paytable) -> Shown:
        shown, is_21 = super().shown(seat, paytable), self.total(seat.hands[0]) == 21
        return shown._replace(seat_blackjack=True) if is_21 and len(seat.hands) == 1 else shown


@fault(
    "side-bet-split-21-is-blackjack",
    "A side bet takes a split hand's two-card 21 for the seat's blackjack.",
    _matters("seat_blackjack", _can_split_to_21),
)
class Split21IsBlackjack(Round):
    def shown(self, seat: Seat, paytable: Paytable) -> Shown:
        shown = super().shown(seat, paytable)
        has_21 = any(is_natural(hand.cards) for hand in seat.hands)
        return shown._replace(seat_blackjack=True) if has_21 else shown


@fault(
    "side-bet-any-seats-blackjack",
    "A side bet takes a blackjack on any seat for its own seat's.",
    _matters("seat_blackjack", lambda s, deal: s.seats > 1 and not deal.seat_blackjack),
)
class AnySeatsBlackjack(Round):
    def shown(self, seat: Seat, paytable: Paytable) -> Shown:
        has_one = any(is_natural(each.opening) for each in self.seats)
        return super().shown(seat, paytable)._replace(seat_blackjack=has_one)
