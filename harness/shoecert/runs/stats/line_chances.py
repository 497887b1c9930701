"""The exact chance of each line of a side bet, off any pack.

A line depends on the ranks of its cards, and on whether they share a suit or a colour. So the ways to draw
each set of ranks are counted in each suit, in each colour and in the whole pack, and the rest is differences.
"""

from collections import Counter
from functools import cache, cached_property, lru_cache
from itertools import combinations_with_replacement
from random import Random
from typing import NamedTuple

import numpy as np

from shoecert_engine.cards import RANKS, SUITS
from shoecert_engine.decisions import dealer_must_draw
from shoecert_engine.odds.counting import FALLING, ways
from shoecert_engine.odds.hands import engine_hand
from shoecert_engine.odds.side_bets import odds_of
from shoecert_engine.settings import Rules
from shoecert_engine.side_bets import COLOURS, DEALER, SEAT, SideBet

from .catalogue import Floats, Ints, lines_of, needs_of
from .packs import Detail

_SUIT_SETS = (*SUITS, *COLOURS.values(), "SHCD")
"""The last has both colours in its first two."""
_WIDER = (*(next(n for n in (4, 5) if suit in _SUIT_SETS[n]) for suit in SUITS), 6, 6)
_IN_SET = np.array([[suit in suits for suit in SUITS] for suits in _SUIT_SETS], np.int64)
_ACE, _TEN = 0, 9
_CELLS_AT_ONCE = 1 << 18
_PACKS_TRIED, _LEFT_OF_A_SHOE, _FEWEST_LEFT, _PICKED_DEVIATIONS = 64, 6, 20, 2.5

_Ranks = tuple[int, ...]


class _Draws(NamedTuple):
    """Each set of ranks that can be drawn, and what each way to draw it in each set of suits adds to each line."""

    counts: Ints
    lengths: Ints
    weights: Floats


@lru_cache(maxsize=64)
def chances_of(bet: SideBet, decks: int, hits_soft_17: bool) -> "LineChances":
    return LineChances(bet, decks, hits_soft_17)


@lru_cache(maxsize=8)
def drift_by_decks(rules: Rules) -> Floats:
    """For each line of each bet in turn, how far another number of decks can move its chance, counters included."""
    found = []
    for bet in rules.side_bets:
        own, *others = (odds_of(rules.changed(decks=n), bet).chances.values() for n in (rules.decks, 1, 8))
        gaps = np.array([[*other, -sum(other)] for other in others]) - [*own, -sum(own)]
        found.append(np.abs(gaps).max(axis=0) + chances_of(bet, 1, rules.dealer_hits_soft_17).drift)
    return np.concatenate(found)


class LineChances:
    """Of a seat's two cards given the dealer's first two, or of the dealer's hand given its up card."""

    def __init__(self, bet: SideBet, decks: int, hits_soft_17: bool) -> None:
        self._bet, self._decks, self._hits_soft_17 = bet, decks, hits_soft_17
        self.needs = Detail(*needs_of(bet))
        self._ranks = len(RANKS) if self.needs.faces else _TEN + 1
        self._sets = slice(None) if self.needs.suits else slice(-1, None)
        self._heeds_other = bet.asks("seat_blackjack" if bet.cards == DEALER else "dealer_blackjack")
        self._draws: dict[int, _Draws] = {}

    def given(self, packs: Ints, ups: Ints, other_blackjack: Ints) -> Floats:
        """By pack and line. A pack has a column for each card, and lacks the cards that are given."""
        by_rank = packs.reshape(-1, 13, 4) @ _IN_SET[self._sets].T
        if not self.needs.faces:
            by_rank = np.add.reduceat(by_rank, np.arange(self._ranks), axis=1)
        allowed = _IN_SET[self._sets][:, ups % 4].T | (self._bet.cards == SEAT)
        up_ranks = np.minimum(ups // 4, self._ranks - 1) * (self._bet.cards != SEAT)
        cases = 2 * up_ranks + other_blackjack * self._heeds_other
        found, sizes = np.zeros((len(packs), len(lines_of(self._bet)))), packs.sum(axis=1)
        for case in np.unique(cases).tolist():
            if case not in self._draws:
                self._draws[case] = self._weighted(case // 2, bool(case % 2))
            counts, lengths, weights = self._draws[case]
            places, step = np.flatnonzero(cases == case), max(_CELLS_AT_ONCE // len(counts), 1)
            for rows in np.split(places, range(step, len(places), step)):
                in_all = np.maximum(FALLING[sizes[rows]].take(lengths, 1), 1)
                for suits, of_lines in enumerate(weights):
                    shares = ways(by_rank[rows, :, suits], counts).T / in_all
                    found[rows] += shares @ of_lines * allowed[rows, suits, None]
        return np.clip(found, 0, 1)

    @cached_property
    def drift(self) -> Floats:
        """By line, how far a player who bets only on the end of a chosen shoe can move its chance."""
        chance, shoe = Random(0), [*range(52)] * self._decks
        left = max(len(shoe) // _LEFT_OF_A_SHOE, _FEWEST_LEFT)
        ends = np.array([np.bincount(chance.sample(shoe, left), minlength=52) for _ in range(_PACKS_TRIED)])
        ups = np.arange(_PACKS_TRIED * 13) % 13 * 4 + np.arange(_PACKS_TRIED * 13) // 13 % 4
        spreads = []
        for other in (np.zeros_like(ups), np.ones_like(ups))[: 1 + self._heeds_other]:
            chances = self.given(np.repeat(ends, 13, axis=0), ups, other)
            spreads.append(chances.reshape(_PACKS_TRIED, 13, -1).std(axis=0).mean(axis=0))
        found: Floats = _PICKED_DEVIATIONS * np.max(spreads, axis=0)
        return found

    def _weighted(self, up: int, other_blackjack: bool) -> _Draws:
        bet, lines, sets = self._bet, lines_of(self._bet), _SUIT_SETS[self._sets]
        draws = (
            _dealer_draws(up, self._ranks, self._hits_soft_17) if bet.cards == DEALER else _pairs(self._ranks)
        )
        weights = np.zeros((len(sets), len(draws), len(lines)))
        for place, (drawn, orders) in enumerate(draws.items()):
            ranks = drawn if bet.cards == SEAT else (*drawn, up)
            own = sorted(min(rank, _TEN) for rank in (ranks if bet.cards == DEALER else drawn)) == [
                _ACE,
                _TEN,
            ]
            blackjacks = (other_blackjack, own) if bet.cards == DEALER else (own, other_blackjack)
            for number, suits in enumerate(sets):
                cards = [RANKS[rank] + suits[n % len(suits)] for n, rank in enumerate(ranks)]
                weights[number, place, lines.index(bet.line_on(cards, *blackjacks))] = orders
        if self.needs.suits:
            # The ways in a suit are among those in its colour, and those in a colour among all.
            weights[:-1] -= weights[[*_WIDER]]
        counts = np.array([np.bincount(drawn, minlength=self._ranks) for drawn in draws])
        return _Draws(counts, counts.sum(axis=1), weights)


def _pairs(ranks: int) -> dict[_Ranks, int]:
    return {pair: len(set(pair)) for pair in combinations_with_replacement(range(ranks), 2)}


@cache
def _dealer_draws(up: int, ranks: int, hits_soft_17: bool) -> dict[_Ranks, int]:
    """Each set of ranks that can finish the dealer's hand, and in how many orders."""
    rules = Rules(dealer_hits_soft_17=hits_soft_17)
    ended: dict[_Ranks, int] = {}
    drawing: dict[_Ranks, int] = {(): 1}
    while drawing:
        longer: Counter[_Ranks] = Counter()
        for drawn, orders in drawing.items():
            for rank in range(ranks):
                longer[tuple(sorted((*drawn, rank)))] += orders
        drawing = {}
        for drawn, orders in longer.items():
            hand = engine_hand(tuple(min(rank, _TEN) for rank in (up, *drawn)))
            (drawing if dealer_must_draw(rules, hand) else ended)[drawn] = orders
    return ended
