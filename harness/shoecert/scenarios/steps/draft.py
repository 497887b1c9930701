"""A round as its steps describe it, before it is played.

Steps may name the seats in any order, so nothing is played until the round's last step has been read.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from shoecert.scenarios.scenario import Step
from shoecert_engine import Bet, Round, Rules, Turn
from shoecert_engine.cards import Card
from shoecert_engine.decisions import EARLY_SURRENDER_OFFER, EVEN_MONEY_OFFER
from shoecert_engine.hands import Hand


class Named(NamedTuple):
    card: Card
    step: Step


@dataclass(frozen=True, slots=True, eq=False)
class Move:
    step: Step
    seat: int
    hand: int | None
    action: str
    cards: tuple[Card, ...] = ()
    if_asked: bool = False
    declines: tuple[str, ...] = ()
    """The actions that a decline may turn down."""
    unwritten: bool = False
    """No step makes this decline, and no check applies at its turn."""

    def answers(self, offered: tuple[str, ...]) -> bool:
        return self.action in offered and (not self.declines or offered[0] in self.declines)


class Moment(Enum):
    SEAT = auto()
    """The seat has made its moves written so far, and its next turn has come or play has passed it."""
    TABLE = auto()
    """All the moves written so far have been made, and no others."""
    END = auto()
    """The round is settled."""


@dataclass(frozen=True, slots=True, eq=False)
class Check:
    step: Step
    moment: Moment
    verify: Callable[[Round], None]
    """Raises `Untrue`."""
    seat: int | None = None
    attempt: str | None = None
    """The action that a table is to be sent at this moment, and must refuse."""


class Untrue(Exception):
    """What was found in place of what a step says."""


@dataclass(slots=True)
class Draft:
    bets: dict[int, tuple[Bet, Step]] = field(default_factory=dict)
    side_bets: dict[tuple[int, str], Step] = field(default_factory=dict)
    """The step that placed each, by its seat and name."""
    opening: dict[int, list[Named]] = field(default_factory=dict)
    dealer: list[Named] = field(default_factory=list)
    """The up card, then the hidden one."""
    dealer_draws: list[Named] | None = None
    dealer_step: Step | None = None
    """The step to blame if the dealer runs out of named cards."""
    dealer_may_stop: bool = False
    shoe: list[Named] | None = None
    events: list[Move | Check] = field(default_factory=list)
    """In the order written."""
    fixed_seating: bool = False


def needs_no_step(rules: Rules, hand: Hand, offered: tuple[str, ...]) -> bool:
    """Whether a turn is declined if no step answers it: a scenario for a game without the offer has none."""
    # The rules are asked too, so that a turn that the engine gives by mistake still fails the scenario.
    if hand.blackjack:
        return offered == EVEN_MONEY_OFFER and rules.even_money and not rules.insurance
    return offered == EARLY_SURRENDER_OFFER and rules.surrender == "early"


def turn_of(round_: Round, seat: int) -> Turn | None:
    return round_.turn if round_.turn and round_.turn.seat == seat else None
