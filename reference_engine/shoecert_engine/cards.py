"""Cards and what they count."""

from collections.abc import Iterable
from typing import TypeAlias

from .errors import InputError

Card: TypeAlias = str
"""A rank, then its suit where known: `QC` or `Q`. Always spelt as `parse_card` returns it."""

RANKS = "A23456789TJQK"
SUITS = "SHDC"
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

POINTS: dict[Card, int] = {card: min(RANKS.index(card[0]) + 1, 10) for card in (*DECK, *RANKS)}
"""What each card counts, with an ace as one."""

_SUIT_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")


def parse_card(text: str) -> Card:
    """Read a card as people write it: `TH`, `10h`, `T♥` or a bare rank."""
    if text in POINTS:
        return text
    card = text.strip().upper().translate(_SUIT_SIGNS)
    if card.startswith("10"):
        card = "T" + card[2:]
    if card not in POINTS:
        raise InputError(
            f"{text[:20]!r} is not a card: write a rank (A, 2 to 9, T, J, Q, K) "
            "and, if known, a suit (S, H, D, C)"
        )
    return card


def parse_cards(text: str) -> list[Card]:
    """Read cards separated by spaces or commas."""
    return [parse_card(word) for word in text.replace(",", " ").split()]


def same_card(one: Card, other: Card) -> bool:
    """Whether two readings can be one card: a suit counts only where both give it."""
    return one.startswith(other) or other.startswith(one)


def best_total(low_total: int, has_ace: bool) -> int:
    """The total with one ace raised to eleven, unless that busts."""
    return low_total + 10 if has_ace and low_total <= 11 else low_total


def total(cards: Iterable[Card]) -> int:
    points = [POINTS[card] for card in cards]
    return best_total(sum(points), 1 in points)
