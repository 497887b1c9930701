"""Finds a value that gives the hole card away in any code, from rounds that differ in nothing else."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from shoecert.judge.difference import Difference
from shoecert.runs.suite.driving.loose_values import key_of, loose_values
from shoecert_drivers.tables.replies import Reply
from shoecert_engine import Round
from shoecert_engine.cards import Card

_AGREEMENTS = 12
"""A value that is tossed like a coin follows the hole card this often about once in 5,000 runs."""
_FEWEST_ROUNDS = 3
"""For one hole card. Any value follows a card that came once."""


class Hints:
    def __init__(self) -> None:
        self._seen: dict[Hashable, list[tuple[Card, dict[str, list[object]]]]] = defaultdict(list)
        """By all that the players can see, each hole card with the values that came with it."""

    def add(self, round_: Round, reply: Reply, op: str) -> Difference | None:
        """`round_` is in play, and in step with the table."""
        if len(round_.deal.dealer.cards) < 2:
            return None
        hole, drawn = round_.deal.dealer.cards[1], list(round_.deal.drawn)
        drawn.remove(hole)
        values = defaultdict(list)
        for path, value in loose_values(reply):
            values[key_of(path)].append(value)
        alike = self._seen[op, reply.ok, round_.bets, round_.turn, *sorted(drawn)]
        alike.append((hole, values))
        if len(alike) - len({card for card, _ in alike}) != _AGREEMENTS:
            return None
        times = Counter(card for card, _ in alike)
        for key in sorted({key for _, each in alike for key in each}):
            pairs = {(card, repr(each.get(key))) for card, each in alike if times[card] >= _FEWEST_ROUNDS}
            if len(pairs) == len(dict(pairs)) and len(set(dict(pairs).values())) > 1:
                text = f"in {len(alike)} rounds that look alike, {key!r} in the reply to {op} follows the hole card"
                return Difference(
                    "deal",
                    "deal",
                    "a reply that gives the hole card away",
                    text,
                    "hidden",
                    key,
                    under_any_rules=True,
                )
        return None
