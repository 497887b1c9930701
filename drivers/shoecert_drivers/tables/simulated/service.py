"""The sound table as its protocol shows it: a request, and a reply to each.

Each public method is one step that a fault or a choice may replace.
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

from .bets import read_bet
from .betting import Betting
from .cards import read_cards
from .layout import Seat, Turn
from .money import read_amount, read_signed_amount
from .playing import OutOfCardsError, PlayingTable, Reply
from .refusal import Refusal, require
from .round import Round
from .settings import Settings

_PROTOCOL = 1
_VERSION = "1"
_PLAYERS_OPS = frozenset(("sit", "leave", "chip", "lower", "undo", "cancel", "repeat", "confirm"))
_KINDS = {str: "text", int: "a whole number", list: "a list", dict: "an object"}
_Kind = TypeVar("_Kind")
Request = Mapping[str, Any]


@dataclass
class _History:
    """Enough to play the current round again."""

    cards: list[str]
    actions: list[str] = field(default_factory=list)
    # A transfer may since have changed what the balance covers.
    covered: list[bool] = field(default_factory=list)


class Service(PlayingTable):
    def __init__(self, settings: Settings, round_class: type[Round], betting_class: type[Betting]) -> None:
        super().__init__(settings, round_class)
        self.betting: Betting | None = None
        self._betting_class = betting_class
        self._history = _History([])
        self._covered_before: deque[bool] = deque()

    def handle(self, request: Request) -> Reply:
        """Answer any request. One that is malformed, or needs a card too many, is refused."""
        try:
            return {"ok": True} | self.answer(_field(request, "op", str), request)
        except ValueError as error:
            return {"ok": False, "reason": str(error)[:300]}

    def answer(self, op: str, request: Request) -> Reply:
        match op:
            case "look":
                return {"table": self.seated().describe()}
            case "act":
                return self.decide(_field(request, "seat", int), _field(request, "action", str))
            case _ if op in _PLAYERS_OPS:
                return self._serve_player(op, request)
            case "start":
                return self.start(request)
            case "deal":
                seats = [read_bet(bet, self.settings) for bet in _field(request, "bets", list)]
                return self._begin(request, seats, None)
            case "wait":
                self.seated().wait(read_amount(str(request.get("seconds")), "seconds"))
            case "open":
                self.seated().open()
            case "reset":
                given = _field(request, "balances", dict)
                self.reset({name: read_amount(value, "a balance") for name, value in given.items()})
            case "disconnect" | "reconnect" if "disconnect" in self.capabilities():
                betting = self.seated()
                getattr(betting, op)(betting.player(_field(request, "player", str)))
            case "transfer" if "transfer" in self.capabilities():
                betting = self.seated()
                betting.transfer(betting.player(_field(request, "player", str)), _amount(request))
            case "hello":
                return self._hello(request)
            case _:
                raise Refusal(f"there is no op {op!r}")
        return {}

    def capabilities(self) -> list[str]:
        return ["play", "betting", "disconnect", "transfer", "side-bets", "bets-behind", "time-outs"]

    def seated(self) -> Betting:
        if self.betting is None:
            raise Refusal("there are no players: send reset first")
        return self.betting

    def reset(self, balances: Mapping[str, Fraction]) -> None:
        self.betting = self._betting_class(self.settings, balances)
        self.round = self.waiting = None

    def start(self, request: Request) -> Reply:
        betting = self.seated()
        betting.check_start()
        seats = betting.seats_to_deal()
        reply = self._begin(request, seats, betting) if seats else {}
        betting.start(seats)
        if "turn" not in reply:
            betting.settle()
        return reply

    def decide(self, seat: int, action: str) -> Reply:
        self.check_cover(self.turn_for(seat, action), action)
        try:
            reply = self.advance(action)
        except OutOfCardsError:
            self._replay()
            raise
        self._history.actions.append(action)
        if self.betting and "round" in reply:
            self.betting.settle()
        return reply

    def undrawn(self) -> list[str]:
        return self._history.cards[len(self.drawn) :]

    # What the balance covers

    def affords(self, seat: Seat, action: str, cost: Fraction) -> bool:
        if self.betting is None or self.round is None:
            return True
        return cost <= self.betting.player(seat.player).left_after(self.round.seats)

    def offers_at(self, seat: Seat, action: str, cost: Fraction) -> bool:
        return self.affords(seat, action, cost)

    def check_cover(self, turn: Turn, action: str) -> None:
        """Money may have left the wallet since the action was offered."""
        assert self.round is not None
        cost = self.round.cost(turn.seat, turn.hand, action)
        require(not cost or self.affords(turn.seat, action, cost), "the balance cannot cover it")

    def _may_offer(self, seat: Seat, action: str, cost: Fraction) -> bool:
        if self._covered_before:
            return self._covered_before.popleft()
        self._history.covered.append(is_offered := self.offers_at(seat, action, cost))
        return is_offered

    def _hello(self, request: Request) -> Reply:
        require(_field(request, "protocol", int) == _PROTOCOL, f"this table speaks protocol {_PROTOCOL} only")
        return {
            "name": "shoecert-simulated",
            "version": _VERSION,
            "capabilities": self.capabilities(),
            "emulator": True,
        }

    def _serve_player(self, op: str, request: Request) -> Reply:
        betting = self.seated()
        arguments: list[object] = [betting.bettor(_field(request, "player", str), op)]
        if op in ("sit", "leave", "chip", "lower"):
            arguments.append(_field(request, "seat", int))
        if op in ("chip", "lower"):
            arguments.append(_amount(request))
        took_extra_seat = getattr(betting, op)(*arguments)
        return {"warning": True} if took_extra_seat else {}

    def _begin(self, request: Request, seats: list[Seat], betting: Betting | None) -> Reply:
        round_id, cards = _field(request, "round", str), read_cards(_field(request, "cards", list))
        before = dict(vars(self))
        self._history, self.betting = _History(cards), betting
        try:
            return self.begin(round_id, cards, seats)
        except ValueError:
            vars(self).update(before)
            raise

    def _replay(self) -> None:
        """Put the round back as it was before an action that could not be finished."""
        assert self.round is not None
        seats = [seat.before_the_deal() for seat in self.round.seats]
        self._covered_before = deque(self._history.covered)
        self.begin(self.round_id, self._history.cards, seats)
        for action in self._history.actions:
            self.advance(action)
        # What is left over was asked during the action that failed.
        del self._history.covered[len(self._history.covered) - len(self._covered_before) :]
        self._covered_before.clear()
        if self.betting:
            self.betting.in_play = seats


def _amount(request: Request) -> Fraction:
    return read_signed_amount(request.get("amount"), "amount")


def _field(request: Request, name: str, kind: type[_Kind]) -> _Kind:
    value = request.get(name)
    if isinstance(value, bool) or not isinstance(value, kind):
        raise Refusal(f"the request needs {name}, as {_KINDS[kind]}")
    return value
