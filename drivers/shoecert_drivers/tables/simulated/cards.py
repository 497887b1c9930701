"""Cards as text: a rank, then a suit where it is known."""

from collections.abc import Sequence

RANKS = "A23456789TJQK"
DECK = tuple(rank + suit for suit in "SHDC" for rank in RANKS)
_PIPS = {rank: min(position, 10) for position, rank in enumerate(RANKS, start=1)}
_SPELLINGS = frozenset((*RANKS, *DECK))


def read_cards(texts: list[object]) -> list[str]:
    return [text if type(text) is str and text in _SPELLINGS else read_card(text) for text in texts]


def read_card(text: object) -> str:
    card = str(text).upper().replace("10", "T")
    if card not in _SPELLINGS:
        raise ValueError(f"{text!r} is not a card: write a rank of {RANKS} and, if known, a suit of SHDC")
    return card


def pips(card: str) -> int:
    """What a card counts, with an ace as one."""
    return _PIPS[card[0]]


def aces(cards: Sequence[str]) -> int:
    return sum(card[0] == "A" for card in cards)


def low_total(cards: Sequence[str]) -> int:
    return sum(map(pips, cards))


def best_total(cards: Sequence[str]) -> int:
    low = low_total(cards)
    return low + 10 if low <= 11 and aces(cards) else low


def is_natural(cards: Sequence[str]) -> bool:
    return len(cards) == 2 and best_total(cards) == 21


def is_soft(cards: Sequence[str]) -> bool:
    return best_total(cards) != low_total(cards)
