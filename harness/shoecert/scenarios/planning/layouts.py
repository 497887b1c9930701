"""Rounds as they are being packed, and the cards that they leave in the pack."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from shoecert_engine import Rules
from shoecert_engine.cards import Card
from shoecert_engine.hands import Seat
from shoecert_engine.sequence import Deal

from .dealing import Part, stage
from .pieces import Piece

MAX_ROUNDS = 40
SPARES = 4
# A pack runs out of these first.
_SCARCE = {"A": 4, "2": 1.3}


class Trial(NamedTuple):
    """A scenario with no cards of its own: a side bet or a bet behind, on any seat of which `holds` is true."""

    name: str
    source: str
    wager: str
    topic: str
    holds: Callable[[Seat, Deal], bool]
    main_game: bool = False
    """Whether it is also about how the round is played."""


@dataclass(eq=False)
class Layout:
    """A round as it is being packed."""

    dealer: tuple[Card, ...]
    parts: dict[int, Part] = field(default_factory=dict)
    pieces: list[tuple[Piece, list[int]]] = field(default_factory=list)
    trials: list[tuple[Trial, int]] = field(default_factory=list)
    closed: bool = False
    """Another hand, or a bet on the dealer's, would undo what the round is for."""

    def copy(self) -> "Layout":
        return replace(self, parts=dict(self.parts), pieces=list(self.pieces), trials=list(self.trials))

    def dealt(self, rules: Rules) -> Deal:
        staged = stage(rules, self.dealer, self.parts)
        assert staged, "each hand has played against this dealer"
        return staged[0]


def counted(cards: Iterable[Card]) -> Counter[Card]:
    """Each card under its rank, and also under its own name if it has a suit."""
    return Counter(name for card in cards for name in dict.fromkeys((card[0], card)))


def cost_of(cards: Iterable[Card]) -> float:
    return sum([_SCARCE.get(card[0], 1) for card in cards])


@dataclass
class Stock:
    decks: int
    room: int
    """How many more cards may be planned, spares included."""
    rounds: int
    taken: Counter[Card] = field(default_factory=Counter)
    """As `counted` gives them."""

    @classmethod
    def full(cls, rules: Rules) -> "Stock":
        # A card in fifty is held back for the rounds that need more spares than most.
        return cls(rules.decks, 51 * rules.decks, MAX_ROUNDS)

    def copy(self) -> "Stock":
        return replace(self, taken=self.taken.copy())

    def left(self, card: Card) -> int:
        return self.decks * (4 if len(card) == 1 else 1) - self.taken[card]

    def has(self, cards: Counter[Card], rounds: int = 0) -> bool:
        return (
            rounds <= self.rounds
            and _size(cards, rounds) <= self.room
            and all(number <= self.left(card) for card, number in cards.items())
        )

    def take(self, cards: Counter[Card], rounds: int = 0) -> None:
        self.taken += cards
        self.room -= _size(cards, rounds)
        self.rounds -= rounds

    def give_back(self, cards: Counter[Card], rounds: int = 0) -> None:
        self.taken -= cards
        self.room += _size(cards, rounds)
        self.rounds += rounds

    def hold_back(self, room: int, rounds: int) -> None:
        self.room -= room
        self.rounds -= rounds


def _size(cards: Counter[Card], rounds: int) -> int:
    return SPARES * rounds + sum(number for card, number in cards.items() if len(card) == 1)
