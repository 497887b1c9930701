"""The worth of each decision on each unsplit hand, against one up card."""

from functools import reduce

import numpy as np

from ..decisions import peeks
from .counting import ACE, TEN, Floats
from .dealer import BLACKJACK, Dealer
from .hands import all_hands
from .terms import ACTIONS, Terms


class Unsplit:
    """A worth includes the rounds that a peek ends. Those lose one stake whatever was planned, so no choice moves."""

    def __init__(self, terms: Terms, dealer: Dealer) -> None:
        hands, rules, allowed = all_hands(), terms.rules, terms.allowed()
        self.dealer = dealer
        self.peeked = dealer.up in (ACE, TEN) and rules.hole_card != "none" and peeks(rules, dealer.up + 1)
        self.outcomes, draws = dealer.against_every_hand, dealer.draws
        best = self._worth(terms.stood)
        self.worth = np.zeros((hands.alive, len(ACTIONS)))
        """By hand, and by action in the order of `ACTIONS`, whether or not it is allowed."""
        self.worth[:, 0] = best[: hands.alive]
        self.worth[:, 2] = _dot(draws, self._worth(terms.doubled).take(hands.after))
        surrendered = self._worth(terms.surrendered, before_peek=rules.surrender == "early")
        self.worth[:, 3] = surrendered[: hands.alive]
        for level in reversed(hands.levels):
            self.worth[level, 1] = _dot(draws[level], best.take(hands.after[level]))
            best[level] = reduce(np.maximum, np.where(allowed[level], self.worth[level], -np.inf).T)
        self.best = best

    def _worth(self, paid: Floats, *, before_peek: bool = False) -> Floats:
        worth = _dot(self.outcomes, paid)
        if self.peeked and not before_peek:
            worth -= self.outcomes[:, BLACKJACK] * (1 + paid[..., BLACKJACK])
        return worth


def _dot(chances: Floats, worths: Floats) -> Floats:
    found: Floats = np.einsum("...i,...i->...", chances, worths)
    return found
