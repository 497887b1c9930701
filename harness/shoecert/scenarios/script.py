"""What a scenario did on the engine, as data that can be played on a table or packed into a shoe."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Act(_Data):
    """One `act` request: a decision, or an attempt that the table must refuse."""

    seat: int
    action: str
    hand: int | None
    """The hand that was asked, from 1. None for an attempt by a seat whose turn it was not."""
    offered: tuple[str, ...]
    """What that hand was offered."""
    refused: str | None = None
    """The topic of the rule that refuses it. `Profile.clause_for` gives the clause."""
    setting: str | None = None
    """The setting that decides the refusal."""
    line: int

    def request(self) -> dict[str, Any]:
        return {"op": "act", "seat": self.seat, "action": self.action}


class SideBetScript(_Data):
    name: str
    stake: str


class BehindScript(_Data):
    player: str
    stake: str
    follows: tuple[str, ...]
    insures: bool = False


class SeatScript(_Data):
    """A seat's part of a round. It holds in any round in which the dealer has the same cards."""

    seat: int
    stake: str
    player: str | None
    cards: tuple[str, ...]
    """In the order in which the seat received them."""
    hands: tuple[tuple[str, ...], ...]
    """The final hands, in playing order."""
    decisions: tuple[str, ...]
    net: str
    """Of the main game."""
    side_bets: tuple[SideBetScript, ...] = ()
    behind: tuple[BehindScript, ...] = ()

    def bet_request(self) -> dict[str, Any]:
        others = self.model_dump(mode="json", include={"side_bets", "behind"}, exclude_defaults=True)
        return {"seat": self.seat, "stake": self.stake, **others}


class RoundScript(_Data):
    cards: tuple[str, ...]
    """The shoe from the top, with no spare cards. A card has a suit only if the scenario gave one."""
    seats: tuple[SeatScript, ...]
    """In playing order."""
    dealer: tuple[str, ...]
    """The up card, the hole card, then the draws."""
    dealer_would_draw: tuple[str, ...]
    """Cards named for the dealer that this round had no need of."""
    acts: tuple[Act, ...]
    """In playing order. Refused attempts can follow the decision that ends the round."""
    settings_used: tuple[str, ...]
    """The settings that the cards and money depended on."""
    fixed_seating: bool
    """The scenario is about shoe order, turn order or a player's seats, so the seats must stay together."""

    def deal_request(self, round_id: str, spare: Iterable[str] = ()) -> dict[str, Any]:
        bets = [seat.bet_request() for seat in self.seats]
        return {"op": "deal", "round": round_id, "cards": [*self.cards, *spare], "bets": bets}


class Script(_Data):
    """True under the settings it was run with. For other settings, run the scenario again."""

    rounds: tuple[RoundScript, ...]
    """Empty for a betting scenario, whose rounds depend on balances and are among its `requests`."""
    requests: tuple[dict[str, Any], ...] = ()
    """A betting scenario's protocol requests from `reset` on, refused attempts included.

    There is no `look` among them, and a `start` carries no spare cards. Empty for a scenario of play alone.
    """
    request_lines: tuple[int, ...] = ()
    """For each request, the line of the step that made it."""
    open_requests: frozenset[int] = frozenset()
    """The places of the requests that a table may accept or refuse."""
