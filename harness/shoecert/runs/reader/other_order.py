"""Tells a pack that was stacked in another order from a shoe that misreads."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from shoecert.core.card_order import NAMED_ORDERS
from shoecert.core.reasons import Reason, blocking
from shoecert_engine.cards import DECK, RANKS, Card

from .matching import PROVEN, Mismatch
from .slips import MOST_SLIPS

_ACE_LOW = "".join(RANKS)
_ACE_HIGH = _ACE_LOW[1:] + _ACE_LOW[0]
_RUNS = {_ACE_LOW, _ACE_LOW[::-1], _ACE_HIGH, _ACE_HIGH[::-1]}
_NEXT_RANKS = {pair for run in _RUNS for pair in pairwise(run)}
_SUIT, _SUITS = len(RANKS), len(DECK) // len(RANKS)
_COMPARED = 8 * len(DECK)
_SPARE_BREAKS = 3
"""For a cut, and a card that is wrong or missing."""

_REVERSED = blocking(
    "pack-reversed", "The cards came in the reverse of the known order.", "Turn the pack over and try again."
)
_UNSORTED = blocking(
    "pack-unsorted",
    "The right cards came, but not in the known order.",
    "Sort the pack again, or test it with shoe test --decks.",
)
_OTHER_ORDER = blocking(
    "pack-in-other-order",
    "The cards came in another order from card {position} on: the deck was sorted so, or the shoe confuses cards.",
    "Sort the deck again, or if it is in that order give --order {name}.",
)


def is_other_order(expected: list[Card], known: list[Card]) -> bool:
    """Whether every card came, in an order that a maker or a careful hand gives.

    Firmware that swaps two suits gives such an order too, so this never shows that the shoe is sound.
    """
    if known == expected or len(known) % len(DECK) or Counter(known) != Counter(expected):
        return False
    twice = " ".join(expected * 2)
    if " ".join(known) in twice or " ".join(reversed(known)) in twice:
        return True
    decks = {tuple(known[start : start + len(DECK)]) for start in range(0, len(known), len(DECK))}
    return all(any(_is_sorted(deck[cut:] + deck[:cut]) for cut in range(len(deck))) for deck in decks)


def _is_sorted(deck: Sequence[Card]) -> bool:
    by_suit = (deck[start : start + _SUIT] for start in range(0, len(deck), _SUIT))
    by_rank = [deck[start::_SUITS] for start in range(_SUITS)]
    return all(map(_is_run, by_suit)) or (all(map(_is_run, by_rank)) and len(set(map(_ranks, by_rank))) == 1)


def _ranks(cards: Sequence[Card]) -> str:
    return "".join(card[0] for card in cards)


def _is_run(cards: Sequence[Card]) -> bool:
    """Whether they are one suit in order, or the start of one."""
    return any(run.startswith(_ranks(cards)) for run in _RUNS) and len({card[1:] for card in cards}) == 1


def doubt_of_order(
    expected: list[Card], read: list[Card], known: list[Card], mismatches: list[Mismatch]
) -> Reason | None:
    """Why the pack cannot be taken to have been in the known order, if that is so."""
    faults = sum(mismatch.kind in PROVEN for mismatch in mismatches)
    surplus = (Counter(known) - Counter(expected)).total()
    mostly_misplaced = faults * 2 > len(expected) > 8 and not surplus
    if mostly_misplaced and (known[::-1] == expected[-len(known) :] or known == expected[::-1][: len(known)]):
        return _REVERSED
    in_part = (
        bool(known)
        and faults > MOST_SLIPS
        and (
            (not surplus and _starts_other_order(expected, known))
            or _is_nearly_other_order(expected, known, surplus)
        )
    )
    if in_part or is_other_order(expected, known):
        pairs = enumerate(zip(read, expected, strict=False), 1)
        names = (name for name, deck in NAMED_ORDERS.items() if tuple(known[: len(deck)]) == deck)
        return _OTHER_ORDER(
            position=next((position for position, (card, due) in pairs if card != due), len(expected)),
            name=next(names, "FILE") if known[: len(DECK)] != expected[: len(DECK)] else "FILE",
        )
    same_rank = sum(one[0] == other[0] for one, other in zip(read, expected, strict=False))
    return _UNSORTED if mostly_misplaced and same_rank * 2 < len(read) else None


def _starts_other_order(expected: list[Card], known: list[Card]) -> bool:
    """Suit by suit, and stopped early. A run that reached the last card has dropped what it lacks."""
    suits = (known[start : start + _SUIT] for start in range(0, len(known), _SUIT))
    return known[-1] != expected[-1] and all(map(_is_run, suits))


def _is_nearly_other_order(expected: list[Card], known: list[Card], surplus: int) -> bool:
    """Suit by suit, with a card amiss. Misreads would break the runs, and drops leave the rest in order."""
    breaks = sum(a[1:] != b[1:] or (a[0], b[0]) not in _NEXT_RANKS for a, b in pairwise(known))
    start = known[:_COMPARED]
    out_of_order = len(start) - LCSseq.similarity(start, expected[: len(start) + len(DECK)])
    return breaks <= len(known) // _SUIT + _SPARE_BREAKS and out_of_order > MOST_SLIPS * max(surplus, 1)
