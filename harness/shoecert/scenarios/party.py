"""What the parties that script a round have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from shoecert_engine.cards import Card
from shoecert_engine.hands import DECLINE, INSURE, Hand, Seat
from shoecert_engine.settings import Rules

_Card = TypeVar("_Card")

DEALER = (0, 0)
"""The dealer's hand, as a seat and a serial."""


class ScriptedParty(ABC):
    """Does only what is due. A subclass says which card each hand gets, and which offer it takes."""

    def __init__(self) -> None:
        self.turns: list[tuple[int, str]] = []
        """Each seat and its action, in playing order."""

    @abstractmethod
    def draw(self, seat: int, serial: int) -> Card: ...

    @abstractmethod
    def choose(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str: ...

    def seat_cards(self, seat: int, serial: int) -> Callable[[], Card]:
        return partial(self.draw, seat, serial)

    def dealer_cards(self, hole_first: bool) -> Callable[[], Card]:
        return partial(self.draw, *DEALER)

    def insures(self, seat: Seat) -> bool:
        return self.decide(seat, seat.hands[0], (INSURE, DECLINE)) == INSURE

    def decide(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        if not offered:
            return None
        action = self.choose(seat, hand, offered)
        self.turns.append((seat.number, action))
        return action

    def dealer_draws(self, dealer: Hand, due: bool, topic: str) -> bool:
        return due


def as_dealt(rules: Rules, dealer: Sequence[_Card]) -> list[_Card]:
    """The dealer's cards, given with the up card first, in the order in which they leave the shoe."""
    return [*reversed(dealer[:2]), *dealer[2:]] if rules.hole_card == "first" else list(dealer)
