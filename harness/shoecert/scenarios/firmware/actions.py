"""What a step has the operator do."""

from dataclasses import dataclass, replace
from typing import Literal

from shoecert_drivers.shoes.angel_eye import round_length
from shoecert_engine.cards import Card

_SPARES = tuple(rank + suit for rank in "K4QJ" for suit in "SHDC")


@dataclass(frozen=True, slots=True)
class Action:
    kind: Literal["draw", "unreadable", "power", "idle"]
    cards: tuple[Card, ...] = ()
    burn: bool = False
    fast: bool = False
    seconds: int = 0

    def in_whole_rounds(self) -> "Action":
        """With cards added to end the last baccarat round, without which a late shoe discloses nothing."""
        if self.kind != "draw" or self.burn:
            return self
        spares = sorted(_SPARES, key=lambda card: card in self.cards)
        stacked, used = (*self.cards, *spares), 0
        while used < len(self.cards):
            used += round_length(stacked[used:])
        return replace(self, cards=stacked[:used])

    def rounds(self) -> list[tuple[Card, ...]]:
        """The cards of a draw in whole rounds, round by round."""
        found, rest = [], self.cards
        while rest:
            length = round_length(rest)
            found.append(rest[:length])
            rest = rest[length:]
        return found
