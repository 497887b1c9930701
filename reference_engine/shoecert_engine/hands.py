"""The bets, hands and seats of a round."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from .cards import Card
from .money import EXACT, ZERO, add

HIT, STAND, DOUBLE, SPLIT, SURRENDER = "hit", "stand", "double", "split", "surrender"
INSURE, DECLINE = "insure", "decline"
HAND_ACTIONS = (HIT, STAND, DOUBLE, SPLIT, SURRENDER)
ACTIONS = (*HAND_ACTIONS, INSURE, DECLINE)


class Bet(NamedTuple):
    seat: int
    stake: Decimal
    player: str | None = None


class Hand:
    """A player's hand, or the dealer's. Only the engine changes it."""

    __slots__ = (
        "_draw",
        "actions",
        "blackjack",
        "cards",
        "closed_by",
        "doubled",
        "from_split",
        "has_ace",
        "low",
        "result",
        "returned",
        "serial",
        "stake",
        "total",
    )

    def __init__(self, draw: Callable[[], Card], stake: Decimal = ZERO, serial: int = 0) -> None:
        self._draw = draw
        self.stake = stake
        self.serial = serial
        """0 for a seat's opening hand, then 1, 2, 3 as splits make more."""
        self.cards: list[Card] = []
        self.actions: list[str] = []
        self.low = self.total = 0
        self.has_ace = self.blackjack = self.doubled = self.from_split = False
        self.closed_by = ""
        """The decision, or the peek, that ended the hand."""
        self.returned = ZERO
        self.result = ""
        """The topic under which the hand was settled."""

    @property
    def soft(self) -> bool:
        return self.total != self.low


class Seat:
    __slots__ = ("hands", "insurance_offered", "insurance_returned", "insured", "number", "player", "stake")

    def __init__(self, number: int, stake: Decimal, player: str | None, hand: Hand) -> None:
        self.number = number
        self.stake = stake
        self.player = player
        self.hands = [hand]
        """In playing order."""
        self.insurance_offered = False
        self.insured: Decimal | None = None
        """The insurance stake, if the seat took it."""
        self.insurance_returned = ZERO

    @property
    def staked(self) -> Decimal:
        return add([self.insured or ZERO, *(hand.stake for hand in self.hands)])

    @property
    def returned(self) -> Decimal:
        return add([self.insurance_returned, *(hand.returned for hand in self.hands)])

    @property
    def net(self) -> Decimal:
        return EXACT.subtract(self.returned, self.staked)
