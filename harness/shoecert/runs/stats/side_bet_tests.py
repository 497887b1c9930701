"""Scores the line that each side bet met against its chance off the pack that its round met.

Bets are placed before any card is dealt, so a round's opening cards may be taken in any order. Each seat's two are
taken as drawn after the dealer's first two and those of the seats before it, which leaves nothing for seats to
share. The dealer's hand is one trial, however many seats bet on it.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shoecert_engine.settings import Rules
from shoecert_engine.side_bets import DEALER

from .catalogue import ALLOWED, Catalogue, Ints
from .hand_tests import FEWEST_FOR_A_DEALER, Piece, rows_of
from .line_chances import chances_of
from .packs import VALUE, Detail
from .stretches import BARE, encode
from .valuing import Played

_VALUES: list[int] = VALUE.tolist()
_CARD = np.eye(52, dtype=np.int64)


class _Trial(NamedTuple):
    piece: int
    round: int
    last_pair: int
    """The last pair of opening cards that is out of the pack before the trial's cards."""
    other_blackjack: bool
    line: int


def score_side_bets(pieces: Sequence[Piece], rules: Rules, catalogue: Catalogue) -> Counter[bool]:
    """Adds to each piece's sums, and counts the bets by whether their pack was known well enough to score them."""
    trials = _Trials(rules)
    for number, piece in enumerate(pieces):
        for played, pack, faces in zip(piece.played, piece.cards_left, piece.faces_told, strict=True):
            if played.side_bets:
                trials.add(number, played, pack, Detail(piece.suits_told, faces))
    if trials.scored:
        trials.score(pieces, catalogue)
    return trials.scored


class _Trials:
    def __init__(self, rules: Rules) -> None:
        self.scored: Counter[bool] = Counter()
        self._chances = [chances_of(bet, rules.decks, rules.dealer_hits_soft_17) for bet in rules.side_bets]
        self._on_dealer = [bet.cards == DEALER for bet in rules.side_bets]
        self._by_bet: list[list[_Trial]] = [[] for _ in rules.side_bets]
        self._pairs = bytearray()
        """For each round, the dealer's first two cards and then each seat's."""
        self._dealers: list[int] = []
        self._packs: list[Ints] = []

    def add(self, piece: int, played: Played, pack: Ints, told: Detail) -> None:
        by_bet: dict[int, dict[int, int]] = {}
        for placed in played.side_bets:
            needs = self._chances[placed.bet].needs
            known = (told.faces or not needs.faces) and (told.suits or not needs.suits)
            self.scored[known] += 1
            if known:
                by_bet.setdefault(placed.bet, {})[placed.seat] = placed.line
        codes, first, number = encode(played.first_cards), len(self._pairs) // 2, len(self._packs)
        for bet, lines in by_bet.items():
            if self._on_dealer[bet]:
                # A seat's blackjack may settle its bet whatever the dealer draws, so another seat tells more.
                blackjack, seat = min((_is_blackjack(codes, 1 + seat), seat) for seat in lines)
                found = [(first + len(played.seats), blackjack, lines[seat])]
            else:
                found = [(first + seat, played.dealer_blackjack, line) for seat, line in lines.items()]
            self._by_bet[bet] += (_Trial(piece, number, *each) for each in found)
        self._pairs += codes
        self._dealers.append(first)
        self._packs.append(pack)

    def score(self, pieces: Sequence[Piece], catalogue: Catalogue) -> None:
        pairs = np.array(self._pairs, np.int64).reshape(-1, 2) % BARE
        gone, dealers = np.cumsum(_CARD[pairs[:, 0]] + _CARD[pairs[:, 1]], axis=0), np.array(self._dealers)
        # `gone` runs on from round to round, so each pack is first given the cards of the rounds before it.
        before = np.array(self._packs) + gone[dealers] - _CARD[pairs[dealers]].sum(axis=1)
        for trials, chances, on_dealer, columns in zip(
            self._by_bet, self._chances, self._on_dealer, catalogue.side_bets, strict=True
        ):
            piece_of, rounds, last, other_blackjack, lines = np.array(trials, np.int64).reshape(-1, 5).T
            ups, holes = pairs[dealers[rounds]].T
            left = before[rounds] - gone[last] + _CARD[holes] * on_dealer
            enough = left.sum(axis=1) >= (FEWEST_FOR_A_DEALER if on_dealer else 2)
            exact = chances.given(left[enough], ups[enough], other_blackjack[enough])
            rows = rows_of(np.eye(exact.shape[1])[lines[enough]], exact)
            by_piece = np.unique(piece_of[enough], return_index=True, return_counts=True)
            for number, start, count in zip(*by_piece, strict=True):
                measures = pieces[number].sums.measures[:, columns]
                measures[:ALLOWED] = rows[start : start + count].sum(axis=0)
                if not pieces[number].pack_known:
                    measures[ALLOWED] = count * chances.drift


def _is_blackjack(codes: bytes, hand: int) -> bool:
    return {_VALUES[codes[2 * hand] % BARE], _VALUES[codes[2 * hand + 1] % BARE]} == {0, 9}
