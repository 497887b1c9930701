"""Scores the line that each side bet met against its chance off the pack that its round met.

Bets are placed before any card is dealt, so a round's opening cards may be taken in any order. Each seat's two are
taken as drawn after the dealer's first two and those of the seats before it, which leaves nothing for seats to
share. The dealer's hand is one trial, however many seats bet on it.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from shoecert_engine.settings import Rules
from shoecert_engine.side_bets import DEALER

from .catalogue import ALLOWED, Catalogue, Ints, lines_of
from .hand_tests import Piece, rows_of
from .line_chances import chances_of
from .packs import VALUE
from .stretches import BARE, encode

_FEWEST_FOR_A_DEALER = 20
_VALUES: list[int] = VALUE.tolist()
_CARD = np.eye(52, dtype=np.int64)


def score_side_bets(pieces: Sequence[Piece], rules: Rules, catalogue: Catalogue) -> Counter[bool]:
    """Adds to each piece's sums, and counts the bets by whether their pack was known well enough to score them."""
    scored: Counter[bool] = Counter()
    trials: list[list[tuple[int, int, int, int, int]]] = [[] for _ in rules.side_bets]
    chances = [chances_of(bet, rules.decks, rules.dealer_hits_soft_17) for bet in rules.side_bets]
    packs, opening = [], []
    hands = 0
    for number, piece in enumerate(pieces):
        for played, pack, faces in zip(piece.played, piece.cards_left, piece.faces_told, strict=True):
            if not played.side_bets:
                continue
            seats: dict[int, dict[int, int]] = {}
            for placed in played.side_bets:
                needs = chances[placed.bet].needs
                told = (faces or not needs.faces) and (piece.suits_told or not needs.suits)
                scored[told] += 1
                if told:
                    seats.setdefault(placed.bet, {})[placed.seat] = placed.line
            codes = encode(played.first_cards)
            for bet, lines in seats.items():
                on_dealer = rules.side_bets[bet].cards == DEALER
                # A seat's blackjack may settle its bet whatever the dealer draws, so another seat tells more.
                for seat in [min(lines, key=lambda n: _is_blackjack(codes, 1 + n))] if on_dealer else lines:
                    last = hands + (len(codes) // 2 - 1 if on_dealer else seat)
                    other = _is_blackjack(codes, 1 + seat if on_dealer else 0)
                    trials[bet].append((number, len(packs), last, other, lines[seat]))
            packs.append((pack, hands))
            opening.append(codes)
            hands += len(codes) // 2
    if not packs:
        return scored
    pairs = np.frombuffer(b"".join(opening), np.uint8).reshape(-1, 2).astype(np.int64) % BARE
    gone = np.cumsum(_CARD[pairs[:, 0]] + _CARD[pairs[:, 1]], axis=0)
    dealers = np.array([first for _, first in packs])
    # What each round's pack would hold if the cards of all the rounds before it here were put back.
    before = np.array([pack for pack, _ in packs]) + gone[dealers] - _CARD[pairs[dealers]].sum(axis=1)
    for bet, of_lines, found, columns in zip(
        rules.side_bets, chances, trials, catalogue.side_bets, strict=True
    ):
        if not found:
            continue
        piece_of, rounds, last, other_blackjack, lines_met = np.array(found, np.int64).T
        ups, holes = pairs[dealers[rounds]].T
        left: Ints = before[rounds] - gone[last] + _CARD[holes] * (bet.cards == DEALER)
        enough = left.sum(axis=1) >= (_FEWEST_FOR_A_DEALER if bet.cards == DEALER else 2)
        met = np.eye(len(lines_of(bet)))[lines_met[enough]]
        rows = rows_of(met, of_lines.given(left[enough], ups[enough], other_blackjack[enough]))
        numbers, starts, counts = np.unique(piece_of[enough], return_index=True, return_counts=True)
        for number, start, count in zip(numbers, starts, counts, strict=True):
            measures = pieces[number].sums.measures[:, columns]
            measures[:ALLOWED] = rows[start : start + count].sum(axis=0)
            if not pieces[number].pack_known:
                measures[ALLOWED] = count * of_lines.drift
    return scored


def _is_blackjack(codes: bytes, hand: int) -> bool:
    return {_VALUES[codes[2 * hand] % BARE], _VALUES[codes[2 * hand + 1] % BARE]} == {0, 9}
