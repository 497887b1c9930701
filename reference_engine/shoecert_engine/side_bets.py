"""Side bets, each defined by its paytable: which cards it is on, and the first line that they meet."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

from .cache import Cache
from .cards import RANKS, SUITS, Card, total
from .money import Ratio

SEAT, SEAT_AND_UP, DEALER = "seat", "seat+up", "dealer"
PUSH = Ratio(0, 1)
COLOURS = {"black": "SC", "red": "HD"}
SUIT_CONDITIONS = ("same_suit", "same_colour", "suit")

Facts: TypeAlias = Mapping[str, object]
"""What is true of some cards, by the name of each condition."""

_TENS = "TJQK"
_ACE_HIGH_OR_LOW = RANKS + "A"
_MOST_TENS_TRIED = 4
_Dealt: TypeAlias = tuple[str, frozenset[str], bool, bool]
"""The arguments of `facts_of`."""


class Line(NamedTuple):
    name: str
    pays: Ratio | None
    conditions: tuple[tuple[str, bool | int | str], ...] = ()
    """`ranks` is as `in_order` gives it."""

    @property
    def odds(self) -> str:
        return "lost" if self.pays is None else "push" if self.pays == PUSH else str(self.pays)

    def unmet(self, facts: Facts) -> list[str]:
        return [name for name, wanted in self.conditions if not _holds(name, wanted, facts)]


LOST = Line("", None)
"""What a bet comes to when its cards meet no line."""


def in_order(ranks: str) -> str:
    return "".join(sorted(ranks, key=RANKS.index))


# A long audit meets the same few thousand ranks and suits again and again.
_SORTED: Cache[str, str] = Cache(lambda ranks: sys.intern(in_order(ranks)))
_SUIT_SETS: Cache[str, frozenset[str]] = Cache(
    lambda suits: _ONE_OF_EACH.setdefault(frozenset(suits), frozenset(suits))
)
_ONE_OF_EACH: dict[frozenset[str], frozenset[str]] = {}


def facts_of(ranks: str, suits: frozenset[str], seat_blackjack: bool, dealer_blackjack: bool) -> Facts:
    ranks, best = in_order(ranks), total(ranks)
    return {
        "same_rank": len(set(ranks)) == 1,
        "same_suit": len(suits) == 1,
        "same_colour": any(suits.issubset(colour) for colour in COLOURS.values()),
        "straight": ranks in RANKS or ranks[1:] + ranks[0] in _ACE_HIGH_OR_LOW,
        "ranks": ranks,
        "suit": "".join(suits),
        "total": best,
        "bust": best > 21,
        "count": len(ranks),
        "seat_blackjack": seat_blackjack,
        "dealer_blackjack": dealer_blackjack,
    }


def _holds(name: str, wanted: bool | int | str, facts: Facts) -> bool:
    if name == "count_from":
        return facts["count"] not in range(int(wanted))
    return facts[name] == wanted


@dataclass(frozen=True, slots=True)
class SideBet:
    name: str
    cards: str
    """`SEAT`, `SEAT_AND_UP` or `DEALER`."""
    lines: tuple[Line, ...]
    also_called: tuple[str, ...] = ()
    topic: str = field(init=False, repr=False, compare=False)
    """Each bet is a topic of its own, which a profile traces to a clause."""
    _lines: Cache[_Dealt, Line] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "topic", side_bet_topic(self.name))
        object.__setattr__(self, "_lines", Cache(self._first_line))

    def __reduce__(self) -> tuple[object, ...]:
        return SideBet, (self.name, self.cards, self.lines, self.also_called)

    def asks(self, *conditions: str) -> bool:
        """Whether any line has one of these."""
        return any(name in conditions for line in self.lines for name, _ in line.conditions)

    def cards_of(self, opening: Sequence[Card], dealer: Sequence[Card]) -> Sequence[Card]:
        """`dealer` has the up card first."""
        if self.cards == SEAT:
            return opening
        return dealer if self.cards == DEALER else (*opening, dealer[0])

    def line_on(
        self, cards: Sequence[Card], seat_blackjack: bool, dealer_blackjack: bool, any_ten: bool = False
    ) -> Line | None:
        """None where the line depends on what the cards do not say.

        That is a suit, or the rank of a ten with no suit, which logs write for any ten-value card.
        With `any_ten`, a ten with a suit may be any ten-value card too.
        """
        text = "".join(cards)
        if len(text) == 2 * len(cards) and not any_ten:
            return self._lines[_SORTED[text[::2]], _SUIT_SETS[text[1::2]], seat_blackjack, dealer_blackjack]
        readings = product(_possible_ranks(cards, any_ten), _possible_suits(cards))
        lines = {self._lines[*each, seat_blackjack, dealer_blackjack] for each in readings}
        return lines.pop() if len(lines) == 1 else None

    def _first_line(self, dealt: _Dealt) -> Line:
        facts = facts_of(*dealt)
        return next((line for line in self.lines if not line.unmet(facts)), LOST)


def side_bet_topic(name: str) -> str:
    return f"side-bet:{name}"


def _possible_ranks(cards: Sequence[Card], any_ten: bool) -> Iterator[str]:
    tens = [place for place, card in enumerate(cards) if card == "T" or (any_ten and card[0] in _TENS)]
    choices = (_TENS if place in tens[:_MOST_TENS_TRIED] else card[0] for place, card in enumerate(cards))
    return map("".join, product(*choices))


def _possible_suits(cards: Sequence[Card]) -> set[frozenset[str]]:
    known = frozenset(card[1] for card in cards if card[1:])
    unknown = sum(not card[1:] for card in cards)
    more = (suits for size in range(1, min(unknown, len(SUITS)) + 1) for suits in combinations(SUITS, size))
    return {known.union(suits) for suits in more} or {known}
