"""The hands and wagers of a round, and how the log writes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any

from .money import write_amount

NOTHING = Fraction(0)


@dataclass(eq=False)
class Wager:
    stake: Fraction
    returned: Fraction = NOTHING

    def record(self) -> dict[str, Any]:
        return {"stake": write_amount(self.stake), "returned": write_amount(self.returned)}


@dataclass(eq=False)
class Hand(Wager):
    cards: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    from_split: bool = False
    closed: bool = False

    @property
    def is_split_ace(self) -> bool:
        return self.from_split and self.cards[0][0] == "A"

    @property
    def surrendered(self) -> bool:
        return "surrender" in self.actions

    def record(self) -> dict[str, Any]:
        return {"cards": list(self.cards), "actions": list(self.actions), **super().record()}


class Seat:
    def __init__(self, number: int, stake: Fraction, player: str | None) -> None:
        self.number = number
        self.stake = stake
        self.player = player
        self.hands = [Hand(stake)]
        self.insurance_offered = False
        self.insurance: Wager | None = None

    @property
    def wagers(self) -> Sequence[Wager]:
        return [*self.hands, self.insurance] if self.insurance else self.hands

    @property
    def staked(self) -> Fraction:
        return reduce(add, (wager.stake for wager in self.wagers))

    @property
    def returned(self) -> Fraction:
        return reduce(add, (wager.returned for wager in self.wagers))

    def record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"seat": self.number}
        if self.player is not None:
            record["player"] = self.player
        record["stake"] = write_amount(self.stake)
        record["insurance_offered"] = self.insurance_offered
        if self.insurance:
            record["insurance"] = self.insurance.record()
        record["hands"] = [hand.record() for hand in self.hands]
        return record


@dataclass(frozen=True)
class Turn:
    seat: Seat
    hand: Hand
    offered: tuple[str, ...]

    def record(self) -> dict[str, Any]:
        position = self.seat.hands.index(self.hand) + 1
        return {"seat": self.seat.number, "hand": position, "offered": list(self.offered)}
