"""The cards that a side bet can meet, with those that it cannot tell apart left out."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from ...cards import RANKS, best_total, is_natural, is_soft

_SUITS = "SHDC"
# Aces come first and neighbours apart, so that the one order kept of a long hand has an ace up if it
# can, and is not in order of rank.
_DRAWING_ORDER = RANKS[::2] + RANKS[1::2]
_BLACKJACKS = ("AT", "TA", "JA", "QA", "KA")
# A blackjack, a pair that may double, and a pair that one card can bust.
_TELLING_OPENINGS = ("AT", "55", "88")

# How ranks repeat, as far as that limits their suits: for up to three cards the place where each rank
# first stands, and for more the fewest suits that they need.
Repeats = tuple[int, ...] | int


class Deal(NamedTuple):
    """Ranks alone. `judged` are those that the bet is on."""

    cards: str
    opening: str
    dealer: str
    judged: str
    seat_blackjack: bool
    dealer_blackjack: bool

    @property
    def is_on_dealer(self) -> bool:
        return self.cards == "dealer"


@cache
def deals_for(cards: str, decks: int, hits_soft_17: bool) -> tuple[Deal, ...]:
    if cards == "dealer":
        hands = product(_dealer_hands("", 4 * decks, hits_soft_17, set()), _TELLING_OPENINGS)
        found = [
            (opening, dealer, dealer)
            for dealer, opening in hands
            if (opening + dealer).count(opening[0]) <= 4 * decks
        ]
    else:
        openings = [first + second for first, second in product(RANKS, repeat=2)]
        has_up = cards == "seat+up"
        dealers = [*(up + "9" for up in RANKS), *_BLACKJACKS] if has_up else ["99", "A9", "T9", "AT", "TA"]
        found = [(each, dealer, each + dealer[0] * has_up) for dealer, each in product(dealers, openings)]
    natural = cache(is_natural)
    return tuple(Deal(cards, *each, natural(each[0]), natural(each[1])) for each in found)


def _dealer_hands(held: str, copies: int, hits_soft_17: bool, seen: set[str]) -> Iterator[str]:
    """The finished hands that start with `held`: in every order up to three cards, and in one beyond."""
    total = best_total(held)
    if total > 17 or (total == 17 and not (hits_soft_17 and is_soft(held))):
        yield held
        return
    for rank in _DRAWING_ORDER:
        hand = held + rank
        key = hand if len(hand) <= 3 else "".join(sorted(hand))
        if key not in seen and hand.count(rank) <= copies:
            seen.add(key)
            yield from _dealer_hands(hand, copies, hits_soft_17, seen)


def repeats_in(ranks: str, decks: int) -> Repeats:
    if len(ranks) <= 3:
        return tuple(map(ranks.index, ranks))
    return -(-max(map(ranks.count, ranks)) // decks)


@cache
def suits_for(repeats: Repeats, decks: int) -> tuple[str, ...]:
    """The suits that the pack allows. For a long hand, four letters stand for each set of suits."""
    if isinstance(repeats, int):
        sets = (each for size in range(repeats, 5) for each in combinations(_SUITS, size))
        return tuple("".join(each).ljust(4, each[0]) for each in sets)
    return tuple(
        "".join(suits)
        for suits in product(_SUITS, repeat=len(repeats))
        if max(Counter(zip(repeats, suits, strict=True)).values()) <= decks
    )
