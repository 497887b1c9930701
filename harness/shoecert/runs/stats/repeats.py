"""Guesses each card from what followed the same cards before. On a fair shuffle no guess beats the pack."""

import numpy as np
from numpy.typing import NDArray

from .packs import Detail, Drawn, Ints

NO_GUESS = -1
_SLOT_BITS = 21
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def context_lengths(detail: Detail) -> tuple[int, int]:
    """So many cards seldom recur by chance: in two shoes, and in millions of cards."""
    return (3, 6) if detail.suits else (5, 9) if detail.faces else (6, 12)


def _contexts(cards: Ints, length: int) -> NDArray[np.uint64]:
    """A hash of the cards before each, from the first that has enough before it."""
    count = max(len(cards) - length, 0)
    keys, numbers = np.zeros(count, np.uint64), cards.astype(np.uint64) + np.uint64(1)
    for place in range(length):
        keys = (keys + numbers[place : place + count]) * _MIXER
    return keys


def from_recent(before: Ints, cards: Ints, length: int) -> Ints:
    both = np.concatenate([before, cards])
    keys = _contexts(both, length)
    order = np.argsort(keys, kind="stable")
    again = keys[order[1:]] == keys[order[:-1]]
    guesses = np.full(len(both), NO_GUESS)
    guesses[order[1:][again] + length] = both[order[:-1][again] + length]
    return guesses[len(before) :]


def from_same_place(before: Ints, drawn: Drawn) -> Ints:
    """`before` is all that the shuffle before the stretch dealt."""
    starts = np.concatenate([[0], drawn.shuffles + len(before)])
    places = starts[drawn.shuffle_of] + drawn.depth
    both = np.concatenate([before, drawn.cards])
    return np.where(places < starts[drawn.shuffle_of + 1], both[places], NO_GUESS)


class Memory:
    """Long runs from every table, in a fixed space: a new one may push an old one out."""

    def __init__(self) -> None:
        self._slots = np.zeros(1 << _SLOT_BITS, np.uint64)

    def guess_then_learn(self, cards: Ints, length: int) -> Ints:
        keys, low = _contexts(cards, length), np.uint64(63)
        slots = (keys >> np.uint64(64 - _SLOT_BITS)).astype(np.int64)
        held = self._slots[slots]
        guesses = np.full(len(cards), NO_GUESS)
        guesses[length:] = np.where((held | low) == (keys | low), (held & low).astype(np.int64), NO_GUESS)
        # Which of two writes to a slot wins is not defined, and a result must not depend on it.
        slots, first = np.unique(slots, return_index=True)
        self._slots[slots] = (keys[first] & ~low) | cards[length:][first].astype(np.uint64)
        return guesses
