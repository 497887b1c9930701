"""Scores each card against the pack that it was drawn from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .catalogue import (
    ALLOWED,
    COLUMNS,
    EXPECTED,
    LAGS,
    OBSERVED,
    RESIDUAL,
    TRIALS,
    VARIANCE,
    WIDTH,
    Floats,
    Ints,
)
from .packs import RANK, SUIT, VALUE, Detail, Drawn, kinds_of

NO_GUESS = -1
_SLOT_BITS = 21
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CLASSES = np.hstack([(VALUE == 9)[:, None], np.eye(13)[RANK], np.eye(4)[SUIT]])
_MEASURED = np.hstack([_CLASSES, np.eye(52)])
_FREQUENCIES = slice(0, COLUMNS["card"].stop)
_ORDER = slice(COLUMNS["runs"].start, COLUMNS["sequences"].stop)
_LAGS = np.array(LAGS)[:, None]
_NEED_SUITS = slice(COLUMNS["suit"].start, COLUMNS["card"].stop)
_HALVES = np.stack([VALUE >= 6, (SUIT == 1) | (SUIT == 2)]).astype(float)
_CENTRED = VALUE - VALUE.mean()
_WIDEST_PRODUCT = 9 * np.abs(_CENTRED).max()

FREQUENCY_DRIFT, ORDER_DRIFT = 0.5, 2.0
"""Where the pack is not known, a fair card is off by under this many standard deviations over the pack's size."""


@dataclass(frozen=True)
class Earlier:
    """The table's last stretch, as codes."""

    cards: Ints
    last_shuffle: Ints


def _context_lengths(detail: Detail) -> tuple[int, int]:
    """So many cards seldom recur by chance: in two shoes, and in millions of cards."""
    return (3, 6) if detail.suits else (5, 9) if detail.faces else (6, 12)


def _contexts(cards: Ints, length: int) -> NDArray[np.uint64]:
    """A hash of the cards before each, from the first that has enough before it."""
    count = max(len(cards) - length, 0)
    keys, numbers = np.zeros(count, np.uint64), cards.astype(np.uint64) + np.uint64(1)
    for place in range(length):
        keys = (keys + numbers[place : place + count]) * _MIXER
    return keys


def _from_recent(before: Ints, cards: Ints, length: int) -> Ints:
    """Guesses each card from what followed the same cards before. On a fair shuffle no guess beats the pack."""
    both = np.concatenate([before, cards])
    keys = _contexts(both, length)
    order = np.argsort(keys, kind="stable")
    again = keys[order[1:]] == keys[order[:-1]]
    guesses = np.full(len(both), NO_GUESS)
    guesses[order[1:][again] + length] = both[order[:-1][again] + length]
    return guesses[len(before) :]


def _from_same_place(before: Ints, drawn: Drawn) -> Ints:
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


class CardScores:
    """The sums for each piece of a stretch. `starts` has each piece's first card."""

    def __init__(self, drawn: Drawn, starts: Ints, earlier: Earlier | None, memory: Memory) -> None:
        self._drawn, self._rows = drawn, np.arange(len(drawn.cards))
        self._piece_of = np.searchsorted(starts, self._rows, "right") - 1
        self._pieces = np.eye(len(starts)).take(self._piece_of, 1)
        self._scores = np.zeros((4, _ORDER.stop - _ORDER.start, len(drawn.cards)))
        """What each card scored, its mean, its variance and whether it was tried, for each measure of order."""
        self.sums = np.zeros((len(starts), 6, WIDTH))
        left = drawn.size - drawn.depth
        # A missing card tilts a small pack more. So weighted, a shoe's residuals add up to its plain count.
        self._weights = drawn.tested * (np.minimum(drawn.size / 4 / left, 1) if drawn.pack == "shoe" else 1)
        self.tens_drift = self._pieces @ (self._weights * 9 / 13 / left)
        self._followers = drawn.tested * (self._rows > 0)
        self._frequencies()
        self._runs()
        self._serial()
        kinds, nothing = kinds_of(drawn.detail), np.zeros(0, np.int64)
        before = kinds[earlier.cards] if earlier else nothing
        if drawn.pack != "unknown":
            self._overlaps(kinds[earlier.last_shuffle] if earlier else nothing)
        short, long = _context_lengths(drawn.detail)
        guesses = np.full((2, len(drawn.cards)), NO_GUESS)
        guesses[0] = _from_recent(before, drawn.cards, short)
        # A card that is learnt before it is scored would be guessed from itself.
        so_far = slice(drawn.scored.stop)
        guesses[1, so_far] = memory.guess_then_learn(drawn.cards[so_far], long)
        self._guessed("sequences", guesses)
        self._add_up_order()
        if drawn.pack == "unknown":
            drift = np.full(WIDTH, ORDER_DRIFT)
            drift[_FREQUENCIES] = FREQUENCY_DRIFT
            self.sums[:, ALLOWED] = (
                drift / drawn.size * np.sqrt(self.sums[:, TRIALS] * self.sums[:, VARIANCE])
            )

    def _frequencies(self) -> None:
        drawn, sums = self._drawn, self.sums[:, :, _FREQUENCIES]
        weights, tested = self._pieces * self._weights, self._pieces * drawn.tested
        sums[:, RESIDUAL] = (self._counts(self._weights) - weights @ drawn.chances) @ _MEASURED
        weights *= weights
        squares = np.hstack([weights @ (drawn.chances @ _CLASSES) ** 2, weights @ drawn.chances**2])
        sums[:, VARIANCE] = np.maximum(weights @ drawn.chances @ _MEASURED - squares, 0)
        sums[:, OBSERVED] = self._counts(drawn.tested) @ _MEASURED
        cards = tested.sum(axis=1, keepdims=True)
        sums[:, EXPECTED] = cards * drawn.full / drawn.size @ _MEASURED
        sums[:, TRIALS] = cards * (sums[:, EXPECTED] > 0)
        if not drawn.detail.suits:
            sums[:, :, _NEED_SUITS] = 0

    def _counts(self, weights: Floats) -> Floats:
        """By piece and card."""
        counts = np.bincount(52 * self._piece_of + self._drawn.cards, weights, 52 * len(self.sums))
        return np.asarray(counts, np.float64).reshape(-1, 52)

    def _runs(self) -> None:
        drawn = self._drawn
        sides, chances = _HALVES.take(drawn.cards, 1), _HALVES @ drawn.chances.T
        last = sides.take(self._rows - 1, 1)
        changes = np.abs(last - chances)
        tried = self._followers * np.array([[1], [drawn.detail.suits]])
        self._note("runs", last != sides, changes, changes * (1 - changes), tried)

    def _serial(self) -> None:
        drawn = self._drawn
        values, mean = _CENTRED[drawn.cards], drawn.chances @ _CENTRED
        spread = drawn.chances @ _CENTRED**2 - mean**2
        back = self._rows - _LAGS
        lagged = values.take(back, mode="clip") / _WIDEST_PRODUCT
        self._note("serial", lagged * values, lagged * mean, lagged**2 * spread, drawn.tested * (back >= 0))

    def _overlaps(self, before: Ints) -> None:
        drawn = self._drawn
        self._guessed("position", _from_same_place(before, drawn))
        dealt = np.vstack([np.bincount(before, minlength=52), drawn.dealt[:-1]])
        self._scored("overlap", dealt, drawn.shuffle_of, self._weights)
        if drawn.pack == "shoe":
            followers = np.bincount(before[:-1] * 52 + before[1:], minlength=52 * 52).reshape(52, 52)
            self._scored("neighbours", followers, drawn.cards[self._rows - 1], self._followers)

    def _scored(self, test: str, counts: Ints, rows: Ints, weights: Floats) -> None:
        """A card scores from 0 to 1, by the share of its copies in its row of `counts`."""
        drawn = self._drawn
        shares = counts / np.maximum(drawn.full, 1)
        top = shares.max(axis=1)
        shares /= np.where(top > 0, top, 1)[:, None]
        if len(shares) == 1:
            mean, square = np.vstack([shares, shares**2]) @ drawn.chances.T
        else:
            scores = shares.take(rows, 0)
            mean = np.einsum("ij,ij->i", scores, drawn.chances)
            square = np.einsum("ij,ij,ij->i", scores, scores, drawn.chances)
        scored, tried = shares[rows, drawn.cards], (weights > 0) & (top[rows] > 0)
        self._note(test, weights * scored, weights * mean, weights**2 * (square - mean**2), tried)

    def _guessed(self, test: str, guesses: Ints) -> None:
        drawn = self._drawn
        chances = drawn.chances[self._rows, guesses]
        tried = drawn.tested * (guesses != NO_GUESS)
        self._note(test, guesses == drawn.cards, chances, chances * (1 - chances), tried)

    def _note(self, test: str, *scored_mean_variance_tried: ArrayLike) -> None:
        columns = slice(COLUMNS[test].start - _ORDER.start, COLUMNS[test].stop - _ORDER.start)
        for rows, part in zip(self._scores, scored_mean_variance_tried, strict=True):
            rows[columns] = part

    def _add_up_order(self) -> None:
        self._scores[:-1] *= self._scores[-1]
        sums = self.sums[:, :, _ORDER]
        observed, expected, variance, sums[:, TRIALS] = self._pieces @ self._scores.transpose(0, 2, 1)
        sums[:, OBSERVED], sums[:, EXPECTED] = observed, expected
        sums[:, RESIDUAL], sums[:, VARIANCE] = observed - expected, np.maximum(variance, 0)
