"""What a hand may do, and which rule forbids the rest."""

from typing import NamedTuple

from .cards import POINTS
from .hands import (
    CASH_OUT,
    DECLINE,
    DOUBLE,
    EVEN_MONEY,
    HAND_ACTIONS,
    HIT,
    INSURE,
    SPLIT,
    STAND,
    SURRENDER,
    Hand,
    Seat,
)
from .settings import Rules

PEEK = "peek"
# The turns that come before play. Only they offer `DECLINE`.
INSURANCE_OFFER = (INSURE, DECLINE)
EVEN_MONEY_OFFER = (EVEN_MONEY, DECLINE)
EARLY_SURRENDER_OFFER = (SURRENDER, DECLINE)


class Refusal(NamedTuple):
    topic: str
    reason: str
    setting: str | None = None
    """The setting that decides it, if one does."""


_CLOSED = {
    PEEK: Refusal("peek", "the peek finds the dealer's blackjack and ends the round", "peek"),
    STAND: Refusal("stand", "the hand has stood"),
    DOUBLE: Refusal("double", "a doubled hand takes one card and ends"),
    SURRENDER: Refusal("surrender", "the hand was surrendered"),
    EVEN_MONEY: Refusal(EVEN_MONEY, "even money has settled the hand"),
    CASH_OUT: Refusal("stand", "the hand was cashed out"),
}
_ONE_CARD = Refusal("split-aces", "a split ace takes one card only", "hit_split_aces")
NO_INSURANCE = Refusal("insurance-offer", "this game has no insurance", "insurance")
_DOUBLING_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11)}


def offers(rules: Rules, seat: Seat, hand: Hand) -> tuple[str, ...]:
    """The actions open to a hand. Empty when it is asked nothing."""
    if hand.closed_by:
        return ()
    cards = hand.cards
    # The key holds all that `refusal` looks at.
    if len(cards) == 2:
        key: tuple[object, ...] = (cards[0][0], cards[1][0], len(seat.hands), hand.declined_surrender)
    else:
        key = (len(cards), hand.low, hand.has_ace, hand.from_split and cards[0][0])
    known: dict[object, tuple[str, ...]] = rules._offers
    offered = known.get(key)
    if offered is None:
        offered = known[key] = _not_refused(rules, seat, hand)
    return offered


def _not_refused(rules: Rules, seat: Seat, hand: Hand) -> tuple[str, ...]:
    allowed = tuple(action for action in HAND_ACTIONS if refusal(rules, seat, hand, action) is None)
    return () if allowed == (STAND,) else allowed


def dealer_must_draw(rules: Rules, dealer: Hand) -> bool:
    return dealer.total < 17 or (dealer.total == 17 and rules.dealer_hits_soft_17 and dealer.soft)


def peeks(rules: Rules, up: int) -> bool:
    """Whether a dealer who holds a blackjack under an ace or a ten shows it before play."""
    return rules.peek == "ace-and-ten" or (rules.peek == "ace" and up == 1)


def timed_out_action(rules: Rules, total: int) -> str:
    """What the table decides for a hand whose player has run out of time."""
    return HIT if rules.timeout_decision == "hit-to-11" and total <= 11 else STAND


def refusal(rules: Rules, seat: Seat, hand: Hand, action: str) -> Refusal | None:
    """Why the hand may not take this action in its turn of play, or None if it may."""
    if action == EVEN_MONEY:
        why = "even money is only for a blackjack under an ace, before play"
        return Refusal(EVEN_MONEY, why if rules.even_money else "this game has no even money", "even_money")
    if ended := _ended(rules, hand):
        return ended
    split_ace = hand.from_split and POINTS[hand.cards[0]] == 1
    if action == HIT and split_ace and not rules.hit_split_aces:
        return _ONE_CARD
    if action == DOUBLE:
        return _double_refusal(rules, hand, split_ace)
    if action == SPLIT:
        return _split_refusal(rules, seat, hand, split_ace)
    if action == SURRENDER:
        if rules.surrender == "none":
            return Refusal("surrender", "this game has no surrender", "surrender")
        if hand.from_split or len(hand.cards) > 2:
            return Refusal("surrender", "surrender is only the first decision of an unsplit hand")
        if hand.declined_surrender:
            return Refusal("surrender", "an early surrender comes before the peek", "surrender")
    return None


def _ended(rules: Rules, hand: Hand) -> Refusal | None:
    if hand.closed_by:
        return _CLOSED[hand.closed_by]
    if hand.blackjack:
        return Refusal("blackjack", "a blackjack takes no decision")
    if hand.total > 21:
        return Refusal("bust", "the hand has bust")
    if 0 < rules.max_cards <= len(hand.cards):
        return Refusal("card-cap", f"a hand holds {rules.max_cards} cards at most", "max_cards")
    if hand.total == 21 and rules.stand_on_21:
        if hand.from_split and POINTS[hand.cards[0]] == 1 and not rules.hit_split_aces:
            return _ONE_CARD
        return Refusal("hit", "a hand of 21 stands by itself", "stand_on_21")
    return None


def _double_refusal(rules: Rules, hand: Hand, split_ace: bool) -> Refusal | None:
    if rules.double_on == "none":
        return Refusal("double", "this game has no doubling", "double_on")
    if split_ace and not rules.double_split_aces:
        return Refusal("double-split-aces", "a split ace may not double", "double_split_aces")
    if hand.from_split and not rules.double_after_split:
        return Refusal("double", "a split hand may not double", "double_after_split")
    if len(hand.cards) > 2 and not rules.double_after_hit:
        return Refusal("double", "a hand may not double after a hit", "double_after_hit")
    if rules.double_on != "any" and (hand.soft or hand.total not in _DOUBLING_TOTALS[rules.double_on]):
        return Refusal(
            "double", f"only a hard {rules.double_on.replace('-', ' to ')} may double", "double_on"
        )
    return None


def _split_refusal(rules: Rules, seat: Seat, hand: Hand, split_ace: bool) -> Refusal | None:
    if len(hand.cards) > 2:
        return Refusal("split-pair", "only a hand of two cards may be split")
    first, second = hand.cards
    alike = first[0] == second[0] if rules.split_by == "rank" else POINTS[first] == POINTS[second]
    if not alike:
        return Refusal("split-pair", f"only two cards of the same {rules.split_by} may be split", "split_by")
    if split_ace and not rules.resplit_aces:
        return Refusal("resplit-aces", "aces may not be split again", "resplit_aces")
    if rules.max_hands == 1:
        return Refusal("split-pair", "this game has no splitting")
    if len(seat.hands) >= rules.max_hands:
        return Refusal("resplit", f"a seat plays {rules.max_hands} hands at most", "max_hands")
    return None
