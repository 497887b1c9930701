"""The hands and wagers of a round, and how the log writes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any

from .money import write_amount
from .paytables import Paytable

NOTHING = Fraction(0)
FOLLOWABLE = ("double", "split")
TIME_OUT = "time-out"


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
    timed_out: bool = False

    @property
    def is_split_ace(self) -> bool:
        return self.from_split and self.cards[0][0] == "A"

    @property
    def surrendered(self) -> bool:
        return "surrender" in self.actions

    @property
    def took_even_money(self) -> bool:
        return "even-money" in self.actions

    def record(self) -> dict[str, Any]:
        record = {"cards": list(self.cards), "actions": list(self.actions), **super().record()}
        if self.timed_out:
            record["timed_out"] = True
        return record


@dataclass(eq=False, kw_only=True)
class SideBet(Wager):
    name: str  # as the deal spelled it
    paytable: Paytable

    def record(self) -> dict[str, Any]:
        return {"name": self.name, **super().record()}


@dataclass(eq=False, kw_only=True)
class Backer(Wager):
    """A bet behind: its opening stake, and all that came back on the hands."""

    player: str | None
    follows: tuple[str, ...] | None  # None where the backer has no choice
    insures: bool
    insurance: Wager | None = None

    def record(self) -> dict[str, Any]:
        record: dict[str, Any] = {} if self.player is None else {"player": self.player}
        record |= super().record()
        if self.follows is not None:
            record["follows"] = list(self.follows)
        if self.insurance:
            record["insurance"] = self.insurance.record()
        return record


class Seat:
    def __init__(self, number: int, stake: Fraction, player: str | None) -> None:
        self.number = number
        self.stake = stake
        self.player = player
        self.hands = [Hand(stake)]
        self.insurance_offered = False
        self.insurance: Wager | None = None
        self.surrender_asked = False
        self.opening: list[str] = []
        self.side_bets: list[SideBet] = []
        self.behind: list[Backer] = []

    def before_the_deal(self) -> "Seat":
        """A new seat with the same bets."""
        seat = Seat(self.number, self.stake, self.player)
        seat.side_bets = [replace(bet, returned=NOTHING) for bet in self.side_bets]
        seat.behind = [replace(backer, returned=NOTHING, insurance=None) for backer in self.behind]
        return seat

    @property
    def wagers(self) -> Sequence[Wager]:
        """What the wallet pays for. Betting requests place no side bets and no bets behind."""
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
        if self.side_bets:
            record["side_bets"] = [bet.record() for bet in self.side_bets]
        if self.behind:
            record["behind"] = [backer.record() for backer in self.behind]
        return record


@dataclass(frozen=True)
class Turn:
    seat: Seat
    hand: Hand
    offered: tuple[str, ...]

    @property
    def is_before_play(self) -> bool:
        return "decline" in self.offered

    def record(self) -> dict[str, Any]:
        position = self.seat.hands.index(self.hand) + 1
        return {"seat": self.seat.number, "hand": position, "offered": list(self.offered)}
