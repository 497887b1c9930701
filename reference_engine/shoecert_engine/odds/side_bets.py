"""The chance of each line of a side bet, off a full shoe.

The cards that a seat draws change none of them: unseen, those are as likely to be any cards as the dealer's are.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement
from math import perm, prod
from typing import NamedTuple

from ..cards import DECK, POINTS, RANKS, SUITS, Card, total
from ..decisions import dealer_must_draw
from ..settings import Rules
from ..side_bets import COLOURS, DEALER, SEAT, SUIT_CONDITIONS, Line, SideBet
from .hands import engine_hand

_OF_BOTH_COLOURS = "SHCD"


class Situation(NamedTuple):
    chance: float
    cards: tuple[Card, ...]
    """Those that the bet is on, in an order in which they can be dealt, and with no more copies than the shoe has."""
    seat_blackjack: bool
    dealer_blackjack: bool


class Odds(NamedTuple):
    chances: dict[Line, float]
    """For every line, in the paytable's order."""

    @property
    def returns(self) -> float:
        """For each unit staked, the stake included, before any rounding."""
        return sum(
            chance * float(1 + line.pays.fraction) for line, chance in self.chances.items() if line.pays
        )


def odds_of(rules: Rules, bet: SideBet) -> Odds:
    return _odds(bet, rules.decks, rules.dealer_hits_soft_17)


@cache
def _odds(bet: SideBet, decks: int, hits_soft_17: bool) -> Odds:
    chances = dict.fromkeys(bet.lines, 0.0)
    for each in situations(Rules(decks=decks, dealer_hits_soft_17=hits_soft_17), bet):
        line = bet.line_on(each.cards, each.seat_blackjack, each.dealer_blackjack)
        if line and line.pays:
            chances[line] += each.chance
    return Odds(chances)


def situations(rules: Rules, bet: SideBet) -> Iterator[Situation]:
    """All that can be dealt, as far as the bet tells it apart. The chances add up to 1.

    The other hand has no blackjack in any of them, unless a line asks about that or the bet's own cards settle it.
    """
    found = _on_the_dealer(rules, bet) if bet.cards == DEALER else _on_the_seat(rules.decks, bet)
    return (each for each in found if each.chance)


def _on_the_seat(decks: int, bet: SideBet) -> Iterator[Situation]:
    size, asks = 52 * decks, bet.asks("dealer_blackjack")
    for opening in combinations_with_replacement(DECK, 2):
        ways = decks * (decks - 1 if opening[0] == opening[1] else 2 * decks)
        blackjack = total(opening) == 21
        for cards in [opening] if bet.cards == SEAT else [(*opening, up) for up in DECK]:
            chance = (
                ways * prod(max(decks - opening.count(up), 0) for up in cards[2:]) / perm(size, len(cards))
            )
            dealer = _blackjack_chance(decks, cards, cards[2:]) if asks else 0
            yield Situation(chance * (1 - dealer), cards, blackjack, False)
            if dealer:
                yield Situation(chance * dealer, cards, blackjack, True)


def _on_the_dealer(rules: Rules, bet: SideBet) -> Iterator[Situation]:
    decks, asks, by_suit = rules.decks, bet.asks("seat_blackjack"), bet.asks(*SUIT_CONDITIONS)
    for ranks, orders in _dealer_hands(rules.dealer_hits_soft_17):
        copies = Counter(ranks).values()
        suit, colour, in_all = (prod(perm(decks * suits, each) for each in copies) for suits in (1, 2, 4))
        by_suits = {_OF_BOTH_COLOURS: in_all}
        if by_suit:
            by_suits = dict.fromkeys(SUITS, suit) | dict.fromkeys(COLOURS.values(), colour - 2 * suit)
            by_suits[_OF_BOTH_COLOURS] = in_all - 2 * colour
        seat = _blackjack_chance(decks, ranks, ()) if asks else 0
        blackjack = len(ranks) == 2 and total(ranks) == 21
        for suits, ways in by_suits.items():
            chance, cards = orders * ways / perm(52 * decks, len(ranks)), _suited(ranks, suits)
            yield Situation(chance * (1 - seat), cards, False, blackjack)
            yield Situation(chance * seat, cards, True, blackjack)


def _blackjack_chance(decks: int, gone: Sequence[Card], held: Sequence[Card]) -> float:
    """Of a hand that holds one of the cards that are gone, or none."""
    points = [POINTS[card] for card in gone]
    aces, tens, left = 4 * decks - points.count(1), 16 * decks - points.count(10), 52 * decks - len(gone)
    if held:
        return {1: tens, 10: aces}.get(POINTS[held[0]], 0) / left
    return 2 * aces * tens / perm(left, 2)


def _suited(ranks: str, suits: str) -> tuple[Card, ...]:
    """Cards of one rank take the suits in turn, so that none has more copies than it must."""
    places = sorted(range(len(ranks)), key=ranks.__getitem__)
    return tuple(rank + suits[places.index(place) % len(suits)] for place, rank in enumerate(ranks))


@cache
def _dealer_hands(hits_soft_17: bool) -> list[tuple[str, int]]:
    """Each set of ranks that the dealer can end with, in one of its orders, and how many orders it has."""
    rules = Rules(dealer_hits_soft_17=hits_soft_17)
    ended: list[tuple[str, int]] = []
    drawing = [("", 1)]
    while drawing:
        longer: dict[str, tuple[str, int]] = {}
        for ranks, orders in drawing:
            for rank in RANKS:
                key = "".join(sorted(ranks + rank))
                example, so_far = longer.get(key, (ranks + rank, 0))
                longer[key] = example, so_far + orders
        drawing = []
        for hand in longer.values():
            held = engine_hand(tuple(POINTS[rank] - 1 for rank in hand[0]))
            (drawing if dealer_must_draw(rules, held) else ended).append(hand)
    return ended
