"""Side bets judged on cards that they are not on."""

from collections.abc import Callable, Iterable

from ...cards import RANKS, is_natural
from ...conditions import Shown
from ...layout import Seat
from ...paytables import Paytable
from ...round import Round
from ...settings import Settings
from ..registry import Condition, fault
from .deals import Deal
from .main_hand import can_split, is_played
from .reach import reaches

_ON_THE_SEAT = ("seat", "seat+up")


def _differs(others: Callable[[Settings, Deal], Iterable[str]], *cards: str) -> Condition:
    """Where the ranks that a fault may judge in place of a deal's own can change the return."""
    return lambda s: any(
        reach.can_change(deal, ranks)
        for reach in reaches(s, *cards)
        for deal in reach.deals
        for ranks in others(s, deal)
    )


def _with_hole_card(settings: Settings, deal: Deal) -> list[str]:
    holes = (hole for hole in RANKS if is_natural(deal.dealer[0] + hole) == deal.dealer_blackjack)
    return [deal.opening + hole for hole in holes]


def _after_a_split(settings: Settings, deal: Deal) -> list[str]:
    return [deal.judged[0] + rank + deal.judged[2:] for rank in RANKS] if can_split(settings, deal) else []


def _after_a_hit(settings: Settings, deal: Deal) -> list[str]:
    return [deal.opening + rank + deal.judged[2:] for rank in RANKS] if is_played(settings, deal) else []


def _depends_on_the_seat(settings: Settings) -> bool:
    for reach in reaches(settings, *_ON_THE_SEAT):
        first = {deal.dealer: reach.returns(deal)[0] for deal in reach.deals}
        if any(each != first[deal.dealer] for deal in reach.deals for each in reach.possible(deal)):
            return True
    return False


@fault(
    "side-bet-on-hole-card",
    "The dealer's second card is judged in place of the up card.",
    _differs(_with_hole_card, "seat+up"),
)
class OnHoleCard(Round):
    def cards_for(self, seat: Seat, paytable: Paytable) -> list[str]:
        cards = super().cards_for(seat, paytable)
        return cards[:-1] + self.dealer[1:2] if paytable.cards == "seat+up" else cards


@fault(
    "side-bet-without-up-card",
    "A bet that takes in the up card is judged without it.",
    _differs(lambda _, deal: [deal.opening], "seat+up"),
)
class WithoutUpCard(Round):
    def cards_for(self, seat: Seat, paytable: Paytable) -> list[str]:
        return seat.opening if paytable.cards == "seat+up" else super().cards_for(seat, paytable)


@fault(
    "side-bet-judged-after-split",
    "After a split, a side bet is judged on the first hand's first two cards.",
    _differs(_after_a_split, *_ON_THE_SEAT),
)
class JudgedAfterSplit(Round):
    def cards_for(self, seat: Seat, paytable: Paytable) -> list[str]:
        cards = super().cards_for(seat, paytable)
        is_changed = paytable.cards != "dealer" and len(seat.hands) > 1
        return seat.hands[0].cards[:2] + cards[2:] if is_changed else cards


@fault(
    "side-bet-judged-after-hit",
    "The first card that an unsplit hand draws is judged with its opening cards.",
    _differs(_after_a_hit, *_ON_THE_SEAT),
)
class JudgedAfterHit(Round):
    def cards_for(self, seat: Seat, paytable: Paytable) -> list[str]:
        cards = super().cards_for(seat, paytable)
        is_changed = paytable.cards != "dealer" and len(seat.hands) == 1
        return seat.hands[0].cards[:3] + cards[2:] if is_changed else cards


@fault(
    "side-bet-on-neighbours-cards",
    "A bet on a seat's cards is judged on those of the seat that plays before it.",
    lambda s: s.seats > 1 and _depends_on_the_seat(s),
)
class OnNeighboursCards(Round):
    def shown(self, seat: Seat, paytable: Paytable) -> Shown:
        before = self.seats[max(self.seats.index(seat) - 1, 0)]
        return super().shown(seat if paytable.cards == "dealer" else before, paytable)


@fault(
    "side-bet-judged-before-dealer-draws",
    "A bet on the dealer's hand is judged on its first two cards.",
    _differs(lambda _, deal: [deal.dealer[:2]] if len(deal.dealer) > 2 else [], "dealer"),
)
class JudgedBeforeDealerDraws(Round):
    def cards_for(self, seat: Seat, paytable: Paytable) -> list[str]:
        cards = super().cards_for(seat, paytable)
        return cards[:2] if paytable.cards == "dealer" else cards
