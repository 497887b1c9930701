"""Everything that a side bet can be dealt, grouped by what a line can ask about it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple, TypeAlias

from shoecert_engine import Rules
from shoecert_engine.cards import POINTS, SUITS, Card, total
from shoecert_engine.odds.side_bets import Situation, situations
from shoecert_engine.side_bets import DEALER, SUIT_CONDITIONS, Facts, Line, SideBet, facts_of, in_order

_Key: TypeAlias = tuple[str, frozenset[str], bool, bool]
"""The arguments of `facts_of`."""

_ORDERS_TRIED, _LONG_HANDS_ALIKE = 20, 3
BLACKJACKS = ("seat_blackjack", "dealer_blackjack")


class Kind(NamedTuple):
    """The deals that have the same ranks, suits and blackjacks."""

    ranks: str
    suits: str
    facts: Facts
    deals: list[Situation]


def kinds_of(rules: Rules, bet: SideBet) -> list[Kind]:
    asked = [name for name in BLACKJACKS if bet.asks(name)]
    named: set[str] = set()
    if bet.cards == DEALER:
        asked += SUIT_CONDITIONS[:1] * bet.asks(*SUIT_CONDITIONS)
        named = {str(wanted) for line in bet.lines for name, wanted in line.conditions if name == "ranks"}
    return _kinds(bet.cards, tuple(asked), frozenset(named), rules.decks, rules.dealer_hits_soft_17)


@lru_cache(maxsize=4)
def _kinds(
    cards: str, asked: tuple[str, ...], named: frozenset[str], decks: int, hits_soft_17: bool
) -> list[Kind]:
    """Bets on the same cards that ask about the same things share the list."""
    asking = SideBet("", cards, (Line("", None, tuple((name, True) for name in asked)),))
    groups: dict[_Key, list[Situation]] = {}
    ordered = cache(in_order)
    for deal in situations(Rules(decks=decks, dealer_hits_soft_17=hits_soft_17), asking):
        text = "".join(deal.cards)
        key = ordered(text[::2]), frozenset(text[1::2]), deal.seat_blackjack, deal.dealer_blackjack
        groups.setdefault(key, []).append(deal)
    return [
        Kind(key[0], "".join(suit for suit in SUITS if suit in key[1]), facts_of(*key), groups[key])
        for key in _fewer_long_hands(groups, named)
    ]


def _fewer_long_hands(keys: Iterable[_Key], named: frozenset[str]) -> Iterator[_Key]:
    """The dealer has thousands. Of those that no condition tells apart, a few will do."""

    @cache
    def likeness(ranks: str) -> object:
        if len(ranks) <= 3 or ranks in named:
            return ranks
        facts = facts_of(ranks, frozenset(), False, False)
        return facts["count"], facts["total"], facts["same_rank"], facts["straight"], min(ranks.count("A"), 2)

    alike: dict[object, list[_Key]] = {}
    for key in keys:
        alike.setdefault((likeness(key[0]), *key[1:]), []).append(key)
    for group in alike.values():
        yield from group[:: -(-len(group) // _LONG_HANDS_ALIKE)]


def line_of(bet: SideBet, deal: Situation) -> Line:
    line = bet.line_on(deal.cards, deal.seat_blackjack, deal.dealer_blackjack)
    assert line, "every card has a suit"
    return line


def is_soft_17(cards: Sequence[Card]) -> bool:
    return total(cards) == 17 and sum(POINTS[card] for card in cards) == 7


def dealer_draws_to(rules: Rules, cards: Sequence[Card]) -> bool:
    return total(cards) < 17 or (rules.dealer_hits_soft_17 and is_soft_17(cards))


def reordered(rules: Rules, bet: SideBet, deal: Situation, rng: Random) -> Situation:
    """The same cards in any order that leaves them the same deal."""
    cards = deal.cards
    if bet.cards != DEALER:
        return deal._replace(cards=(*rng.sample(cards[:2], 2), *cards[2:]))
    for _ in range(_ORDERS_TRIED):
        order = rng.sample(cards, len(cards))
        if all(dealer_draws_to(rules, order[:held]) for held in range(2, len(order))):
            return deal._replace(cards=tuple(order))
    return deal
