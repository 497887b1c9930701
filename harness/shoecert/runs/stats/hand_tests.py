"""Scores blackjacks, the dealer's outcomes and the players' luck against the pack that each round met."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln  # type: ignore[import-untyped]

from shoecert_engine.money import add
from shoecert_engine.odds.counting import ACE, ONE, TEN, full_shoe
from shoecert_engine.odds.dealer import BLACKJACK, Dealer
from shoecert_engine.settings import Rules

from .card_tests import ORDER_DRIFT
from .catalogue import ALLOWED, COLUMNS, Floats, Ints, Luck, Results, Sums
from .packs import VALUE
from .valuing import BITS, BUST, NOT_DRAWN, Played, SeatResult, usual_square

FEWEST_FOR_A_DEALER = 20
_FEWEST_OF_A_VALUE, _MOST_SKEW = 4, 0.25
"""A pack thinner or more skewed than this cannot be weighted back to a full one."""

_SEEN_IN_THE_ROUND = 0.01
"""Over the decks: what the other seats' cards can be worth to a player who heeds them, in stakes."""
_COUNTING = 0.085
"""Over the root of the decks: what betting by the count can be worth, where the pack is not known."""
_BY_VALUE = np.eye(10)[VALUE]
_LOG_FACTORIALS = gammaln(np.arange(1, 52 * 8 + 2))


@dataclass(slots=True)
class Piece:
    """Rounds of one stretch and one dealer."""

    sums: Sums
    played: list[Played]
    cards_left: Ints
    """For each round, the copies of each kind of card that were left at its start."""
    pack_known: bool
    suits_told: bool
    faces_told: list[bool]
    """For each round, whether ten-value cards were told apart from its start."""


def _unpacked(numbers: Sequence[int]) -> Ints:
    kept = np.array([number & (1 << 10 * BITS) - 1 for number in numbers], np.int64)
    return kept[:, None] >> BITS * np.arange(10) & (1 << BITS) - 1


def score_hands(pieces: Sequence[Piece], rules: Rules) -> None:
    """Adds to each piece's sums. Many pieces are taken at once, since the dealer's odds are slow to set up."""
    if pieces := [piece for piece in pieces if piece.played]:
        _Hands(pieces, rules).score()


class _Hands:
    def __init__(self, pieces: Sequence[Piece], rules: Rules) -> None:
        self.pieces, self.rules, self.full = pieces, rules, full_shoe(rules.decks)
        self.played = played = [each for piece in pieces for each in piece.played]
        lengths = np.array([len(piece.played) for piece in pieces])
        self.starts = np.cumsum(lengths) - lengths
        self.known = np.repeat([piece.pack_known for piece in pieces], lengths)
        self.packs = (np.vstack([piece.cards_left for piece in pieces]) @ _BY_VALUE).astype(np.int64)
        seats = np.array([len(each.held) for each in played])
        self.first_seats = np.cumsum(seats) - seats
        self.round_of = np.repeat(np.arange(len(played)), seats)
        self.held = _unpacked([*chain.from_iterable(each.held for each in played)])
        self.opening = _unpacked([*chain.from_iterable(each.opening for each in played)])
        self.ups = np.array([each.up for each in played])
        self.dealer = _unpacked([each.dealer for each in played])
        self.possible = (self.packs - self._by_round(self.held) - self.dealer).min(axis=1) >= 0

    def score(self) -> None:
        self._opening_cards()
        self._blackjacks()
        self._outcomes()
        self._luck()

    def _by_round(self, by_seat: Floats | Ints) -> Floats:
        return np.add.reduceat(by_seat, self.first_seats)

    def _opening_cards(self) -> None:
        """A round's cards are taken as drawn with replacement, which only widens their spread (Hoeffding)."""
        shares = self.packs / self.packs.sum(axis=1, keepdims=True)
        rows = []
        for counts in (ONE[self.ups], ONE[[each.hole for each in self.played]], self._by_round(self.opening)):
            cards = counts.sum(axis=1, keepdims=True)
            rows.append(rows_of(counts / cards, shares) * cards[:, None])
        self._add("opening", np.concatenate(rows, axis=2))

    def _blackjacks(self) -> None:
        """Each hand's two cards are taken from the pack less those of the hands before it."""
        opening = self.opening
        gone = np.cumsum(opening, axis=0) - opening
        chances = _blackjack_chance(self.packs[self.round_of] - gone + gone[self.first_seats][self.round_of])
        seats = self._by_round(rows_of(opening[:, ACE] * opening[:, TEN] * 1.0, chances))
        had = np.array([float(each.dealer_blackjack) for each in self.played])
        dealer = rows_of(had, _blackjack_chance(self.packs - self._by_round(opening)))
        self._add("blackjack", np.stack([seats, dealer], axis=2))

    def _outcomes(self) -> None:
        """Whether a hand waits depends on the players' cards alone, so given those it selects nothing."""
        ups = self.ups
        outcomes = np.array([each.outcome for each in self.played])
        unseen = (self.packs - self._by_round(self.held) - ONE[ups]).astype(np.int64)
        drew = (outcomes != NOT_DRAWN) & self.possible & (unseen.sum(axis=1) >= FEWEST_FOR_A_DEALER)
        chances = np.zeros((len(ups), BUST + 1))
        for up in np.unique(ups[drew]).tolist():
            rounds = drew & (ups == up)
            ends = np.delete(Dealer(self.rules, up).outcomes(unseen[rounds]), BLACKJACK, axis=1)
            chances[rounds] = ends / ends.sum(axis=1, keepdims=True)
        rows = rows_of(np.eye(BUST + 1)[outcomes], chances) * drew[:, None, None]
        self._add("dealer", rows)
        self._add("busts", rows[:, :, BUST:] * ONE[ups][:, None])

    def _add(self, test: str, rows: Floats) -> None:
        size = self.full.sum()
        sums = np.add.reduceat(rows * self.possible[:, None, None], self.starts)
        for piece, found in zip(self.pieces, sums, strict=True):
            piece.sums.measures[:ALLOWED, COLUMNS[test]] = found
            if not piece.pack_known:
                piece.sums.measures[ALLOWED, COLUMNS[test]] = (
                    ORDER_DRIFT / size * np.sqrt(found[1] * found[2])
                )

    def _luck(self) -> None:
        """A seat's luck is weighted by how much likelier its cards and the dealer's are off a full pack.

        Its expectation is then that of a full pack, which is nil, however the player bets and plays.
        """
        played, full, decks = self.played, self.full, self.rules.decks
        shares, usual = self.packs / self.packs.sum(axis=1, keepdims=True), full / full.sum()
        usable = self.possible | ~self.known
        usable &= (self.packs.min(axis=1) >= _FEWEST_OF_A_VALUE) & (
            ((shares - usual) ** 2 / usual).sum(axis=1) <= _MOST_SKEW
        )
        cards = (self.held + self.dealer[self.round_of]) * (usable & self.possible)[self.round_of, None]
        weights = np.exp(_log_chance(full[None], cards) - _log_chance(self.packs[self.round_of], cards))
        allowed = _SEEN_IN_THE_ROUND / decks + _COUNTING / decks**0.5 * ~self.known
        in_money = self._results([each.seats for each in played], weights, usable, allowed)
        in_stakes = self._results([each.in_stakes for each in played], weights, usable, allowed)
        for piece, *results in zip(self.pieces, in_money, in_stakes, strict=True):
            piece.sums.in_money, piece.sums.in_stakes = results

    def _results(
        self, rounds: list[list[SeatResult]], weights: Floats, usable: NDArray[np.bool_], allowed: Floats
    ) -> Iterator[Results]:
        """For each piece. `allowed` is the luck that a fair game may give in each round, in stakes."""
        seats = [*chain.from_iterable(rounds)]
        by_seat, doubts, staked = np.array([(seat.luck, seat.doubt, seat.size) for seat in seats]).T
        luck, weighted = self._by_round(by_seat), self._by_round(by_seat * weights) * usable
        usual_squares = usual_square(self._by_round(staked), self._by_round(staked**2))
        stakes = self._by_round(staked) * usable
        columns = (
            luck,
            luck**2,
            usual_squares,
            weighted,
            weighted**2,
            usual_squares * usable,
            stakes,
            stakes * allowed + self._by_round(doubts) * usable,
        )
        found = np.add.reduceat(np.stack(columns, axis=1), self.starts).tolist()
        for row, ends in zip(found, pairwise([*self.first_seats[self.starts], len(seats)]), strict=True):
            own = seats[slice(*ends)]
            amounts = add([seat.staked for seat in own]), add([seat.net for seat in own])
            yield Results(*amounts, Luck(*row[:3]), Luck(*row[3:6]), *row[6:])


def rows_of(happened: Floats, chances: Floats) -> Floats:
    return np.stack(
        [happened - chances, chances * (1 - chances), np.ones_like(chances), happened, chances], 1
    )


def _blackjack_chance(packs: Floats | Ints) -> Floats:
    packs = np.maximum(packs, 0)
    cards = np.maximum(packs.sum(axis=1), 2)
    chances: Floats = 2 * packs[:, ACE] * packs[:, TEN] / (cards * (cards - 1))
    return chances


def _log_chance(packs: Ints, cards: Ints) -> Floats:
    """Of drawing these cards in one given order."""
    logs, size = _LOG_FACTORIALS, packs.sum(axis=1)
    found: Floats = (
        (logs[packs] - logs[packs - cards]).sum(axis=1) - logs[size] + logs[size - cards.sum(axis=1)]
    )
    return found
