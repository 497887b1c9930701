"""Turns a scenario's cards into a shoe that a real table can deal from."""

import random
from collections import Counter
from collections.abc import Sequence

from shoecert_engine.cards import DECK, SUITS, Card

SPARES = 60


def stacked_shoe(cards: Sequence[Card], salt: str) -> list[Card]:
    """The cards with suits, then spares. `salt` varies both from round to round, the same in every run."""
    chance = random.Random(salt)
    used = Counter(card for card in cards if len(card) == 2)
    shoe = []
    for card in cards:
        if len(card) == 1:
            card = min((card + suit for suit in chance.sample(SUITS, 4)), key=used.__getitem__)
            used[card] += 1
        shoe.append(card)
    spares = sorted(chance.sample(DECK, len(DECK)), key=used.__getitem__)
    return shoe + (spares * 2)[:SPARES]
