"""Side bets that depend on what the seat's hand then does."""

from collections.abc import Callable
from fractions import Fraction

from ...cards import best_total, is_natural, low_total, pips
from ...layout import NOTHING, Hand, Seat, SideBet
from ...round import Round
from ...settings import Settings
from ..games import has_doubling, has_splitting, peeks_under
from ..registry import Condition, fault
from .deals import Deal
from .reach import LOST, reaches

Happens = Callable[[Settings, Deal], bool]


def _ends_at_the_peek(settings: Settings, deal: Deal) -> bool:
    return deal.dealer_blackjack and peeks_under(settings, deal.dealer[0])


def is_played(settings: Settings, deal: Deal) -> bool:
    return not (deal.seat_blackjack or _ends_at_the_peek(settings, deal))


def can_split(settings: Settings, deal: Deal) -> bool:
    first, second = deal.opening[0], deal.opening[1]
    is_pair = first == second if settings.split_by == "rank" else pips(first) == pips(second)
    return is_pair and has_splitting(settings) and is_played(settings, deal)


def _can_double(settings: Settings, deal: Deal) -> bool:
    lowest = {"any": 0, "9-11": 9, "10-11": 10}.get(settings.double_on)
    if lowest is None or not is_played(settings, deal):
        return False
    return not lowest or lowest <= best_total(deal.opening) <= 11


def _can_bust(settings: Settings, deal: Deal) -> bool:
    return is_played(settings, deal) and (settings.max_cards != 3 or low_total(deal.opening) > 11)


def _can_surrender(settings: Settings, deal: Deal) -> bool:
    if settings.surrender == "early":
        return not deal.seat_blackjack
    return settings.surrender == "late" and is_played(settings, deal)


def _can_insure(settings: Settings, deal: Deal) -> bool:
    return settings.insurance and deal.dealer[0] == "A" and not (settings.even_money and deal.seat_blackjack)


def _can_lose(settings: Settings, deal: Deal) -> bool:
    if deal.is_on_dealer and best_total(deal.dealer) > 21:
        return _can_bust(settings, deal)
    return not deal.seat_blackjack


def _can_push(settings: Settings, deal: Deal) -> bool:
    if deal.seat_blackjack or deal.dealer_blackjack:
        return deal.seat_blackjack and deal.dealer_blackjack
    return best_total(deal.dealer) <= 21


def _pays_when(happens: Happens) -> Condition:
    return lambda s: any(happens(s, deal) for reach in reaches(s) for deal in reach.paying)


def _has_doubled(seat: Seat) -> bool:
    return seat.hands[0].actions[:1] == ["double"]


def _lose_when(name: str, words: str, happens: Happens, happened: Callable[[Round, Seat], bool]) -> None:
    @fault(f"side-bet-lost-{name}", f"A seat's side bets are lost {words}.", _pays_when(happens))
    class Lost(Round):
        def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
            return NOTHING if happened(self, seat) else super().side_bet_due(seat, bet)


_lose_when("on-split", "when it splits", can_split, lambda _, seat: len(seat.hands) > 1)
_lose_when("on-double", "when it doubles its opening cards", _can_double, lambda _, seat: _has_doubled(seat))
_lose_when(
    "on-bust",
    "when its only hand busts",
    _can_bust,
    lambda played, seat: len(seat.hands) == 1 and played.is_bust(seat.hands[0]),
)
_lose_when("on-surrender", "when it surrenders", _can_surrender, lambda _, seat: seat.hands[0].surrendered)
_lose_when("on-insurance", "when it insures", _can_insure, lambda _, seat: seat.insurance is not None)
_lose_when(
    "on-blackjack",
    "when it has a blackjack",
    lambda _, deal: deal.seat_blackjack,
    lambda _, seat: is_natural(seat.opening),
)
_lose_when(
    "on-even-money",
    "when it takes even money",
    lambda s, deal: s.even_money and deal.seat_blackjack and deal.dealer[0] == "A",
    lambda _, seat: seat.hands[0].took_even_money,
)
_lose_when(
    "on-time-out",
    "when a hand of its own times out",
    lambda s, deal: s.timeout_decision != "any" and is_played(s, deal),
    lambda _, seat: any(hand.timed_out for hand in seat.hands),
)
_lose_when(
    "with-the-hand",
    "when its only hand is lost whole",
    _can_lose,
    lambda _, seat: len(seat.hands) == 1 and not seat.hands[0].returned,
)
_lose_when(
    "at-the-peek",
    "when a peek finds a blackjack",
    _ends_at_the_peek,
    lambda played, _: played.peeks() and played.dealer_has_blackjack(),
)
_lose_when(
    "to-late-blackjack",
    "to a dealer blackjack that no peek found",
    lambda s, deal: deal.dealer_blackjack and not _ends_at_the_peek(s, deal),
    lambda played, _: played.dealer_has_blackjack() and not played.peeks(),
)


def _loses_when(happens: Happens) -> Condition:
    return lambda s: any(
        happens(s, deal) and LOST in reach.possible(deal) for reach in reaches(s) for deal in reach.deals
    )


@fault(
    "side-bet-refunded-at-the-peek",
    "When a peek finds a blackjack, a lost side bet is handed back.",
    _loses_when(_ends_at_the_peek),
)
class RefundedAtThePeek(Round):
    def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
        has_ended = self.peeks() and self.dealer_has_blackjack()
        return super().side_bet_due(seat, bet) or (bet.stake if has_ended else NOTHING)


@fault(
    "side-bet-pushes-with-the-hand",
    "A lost side bet is handed back when the seat's only hand pushes.",
    _loses_when(_can_push),
)
class PushesWithTheHand(Round):
    def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
        hand, *others = seat.hands
        has_pushed = not others and hand.returned == hand.stake
        return super().side_bet_due(seat, bet) or (bet.stake if has_pushed else NOTHING)


@fault(
    "side-bet-surrendered-too",
    "A surrender also brings back half of a lost side bet.",
    _loses_when(_can_surrender),
)
class SurrenderedToo(Round):
    def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
        return super().side_bet_due(seat, bet) or (bet.stake / 2 if seat.hands[0].surrendered else NOTHING)


@fault(
    "side-bet-paid-for-each-hand",
    "After a split, a side bet is paid once for each hand.",
    _pays_when(can_split),
)
class PaidForEachHand(Round):
    def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
        return super().side_bet_due(seat, bet) * len(seat.hands)


@fault(
    "side-bet-return-doubled",
    "Doubling the opening cards doubles what a side bet returns.",
    _pays_when(_can_double),
)
class ReturnDoubled(Round):
    def side_bet_due(self, seat: Seat, bet: SideBet) -> Fraction:
        return super().side_bet_due(seat, bet) * (2 if _has_doubled(seat) else 1)


@fault(
    "side-bet-stake-doubled",
    "A double also doubles the stakes of the seat's side bets.",
    lambda s: bool(s.paytables) and has_doubling(s),
)
class StakeDoubled(Round):
    def apply(self, seat: Seat, hand: Hand, action: str) -> None:
        super().apply(seat, hand, action)
        for bet in seat.side_bets if action == "double" else ():
            bet.stake *= 2
