"""The bets, hands and seats of a round."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from .cards import Card
from .money import EXACT, ZERO, add
from .side_bets import Line, SideBet

HIT, STAND, DOUBLE, SPLIT, SURRENDER = "hit", "stand", "double", "split", "surrender"
INSURE, DECLINE = "insure", "decline"
HAND_ACTIONS = (HIT, STAND, DOUBLE, SPLIT, SURRENDER)
ACTIONS = (*HAND_ACTIONS, INSURE, DECLINE)
"""What any table knows."""
EVEN_MONEY, TIME_OUT, CASH_OUT = "even-money", "time-out", "cash-out"
REQUESTED_ACTIONS = (*ACTIONS, EVEN_MONEY, TIME_OUT)
"""What a table may be sent. `TIME_OUT` is never offered: it lets the clock run out on the hand in turn."""
LOGGED_ACTIONS = (*HAND_ACTIONS, EVEN_MONEY, CASH_OUT)
"""What a hand's record may hold. No rule offers `CASH_OUT`, or says what it pays."""
GIVEN_UP = (SURRENDER, CASH_OUT)
"""A hand that one of these ended does not wait for the dealer."""
FOLLOWS_ALL = (DOUBLE, SPLIT)


class SideStake(NamedTuple):
    name: str
    stake: Decimal


class Backing(NamedTuple):
    """A bet behind a seat."""

    stake: Decimal
    follows: tuple[str, ...] = FOLLOWS_ALL
    """What the backer matches, where the rules leave that to each backer."""
    insures: bool = False
    """Whether the backer takes insurance if there is any to take."""
    player: str | None = None
    currency: str | None = None


class Bet(NamedTuple):
    seat: int
    stake: Decimal
    player: str | None = None
    side_bets: tuple[SideStake, ...] = ()
    behind: tuple[Backing, ...] = ()
    currency: str | None = None


class Hand:
    """A player's hand, or the dealer's. Only the engine changes it."""

    __slots__ = (
        "_draw",
        "actions",
        "blackjack",
        "cards",
        "closed_by",
        "declined_surrender",
        "doubled",
        "from_split",
        "has_ace",
        "low",
        "result",
        "returned",
        "serial",
        "stake",
        "timed_out",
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
        self.timed_out = self.declined_surrender = False
        self.closed_by = ""
        """The decision, or the peek, that ended the hand."""
        self.returned = ZERO
        self.result = ""
        """The topic under which the hand was settled."""

    @property
    def soft(self) -> bool:
        return self.total != self.low


class SideWager:
    __slots__ = ("bet", "line", "returned", "stake")

    def __init__(self, bet: SideBet, stake: Decimal) -> None:
        self.bet = bet
        self.stake = stake
        self.line: Line | None = None
        """None until it is settled, and after that if the cards lack the suits or ranks that would settle it."""
        self.returned = ZERO


class Seat:
    """Its sums are those of the main game: the hands and insurance."""

    __slots__ = (
        "backers",
        "currency",
        "hands",
        "insurance_offered",
        "insurance_returned",
        "insured",
        "number",
        "opening",
        "player",
        "side_bets",
        "stake",
    )
    opening: tuple[Card, ...]
    """The two cards first dealt. It is set only in a round that has side bets or bets behind."""

    def __init__(
        self, number: int, stake: Decimal, player: str | None, hand: Hand, currency: str | None = None
    ) -> None:
        self.currency = currency
        self.side_bets: Sequence[SideWager] = ()
        self.backers: Sequence[tuple[Backing, Seat]] = ()
        """Once the round is settled: each bet behind, and the backer's stakes and returns as a seat of their own."""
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
