"""The table as its protocol shows it: a request, and a reply to each."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

from .betting import Betting, Refusal, require
from .cards import read_card
from .faults import with_faults
from .layout import Seat
from .money import read_amount
from .playing import OutOfCardsError, PlayingTable, Reply

_PROTOCOL = 1
_VERSION = "1"
_PLAYERS_OPS = ("sit", "leave", "chip", "lower", "undo", "cancel", "repeat", "confirm")
_KINDS = {str: "text", int: "a whole number", list: "a list", dict: "an object"}
_Kind = TypeVar("_Kind")
Request = Mapping[str, Any]


@dataclass
class _History:
    """Enough to play the current round again."""

    round_id: str
    cards: list[str]
    bets: list[dict[str, object]]
    actions: list[tuple[int, str]] = field(default_factory=list)


class SimulatedTable(PlayingTable):
    """Speaks the table protocol through `handle`. Drive one table by that, or by `deal` and `act`."""

    def __init__(self, settings: Mapping[str, object], faults: Iterable[str] = ()) -> None:
        names = list(faults)
        super().__init__(settings, names)
        self._betting_class = with_faults(Betting, names)
        self._betting: Betting | None = None
        self._history = _History("", [], [])

    def handle(self, request: Request) -> Reply:
        """Answer any request. One that is malformed, or needs a card too many, is refused."""
        try:
            require(isinstance(request, Mapping), "a request is a JSON object")
            return {"ok": True} | self._answer(_field(request, "op", str), request)
        except ValueError as error:
            return {"ok": False, "reason": str(error)[:300]}

    def _answer(self, op: str, request: Request) -> Reply:
        if op in _PLAYERS_OPS:
            return self._serve_player(op, request)
        match op:
            case "hello":
                return _hello(request)
            case "deal":
                return self._begin(request, _field(request, "bets", list), None)
            case "act":
                return self._decide(_field(request, "seat", int), _field(request, "action", str))
            case "start":
                return self._start(request)
            case "look":
                return {"table": self._seated().describe(self._in_play())}
            case "reset":
                given = _field(request, "balances", dict)
                balances = {name: read_amount(value, "a balance") for name, value in given.items()}
                self._betting, self._waiting = self._betting_class(self._settings, balances), None
            case "wait":
                self._seated().wait(read_amount(str(request.get("seconds")), "seconds"))
            case "open":
                self._seated().open()
            case _:
                raise Refusal(f"there is no op {op!r}")
        return {}

    def _serve_player(self, op: str, request: Request) -> Reply:
        betting = self._seated()
        arguments: list[object] = [betting.bettor(_field(request, "player", str))]
        if op in ("sit", "leave", "chip", "lower"):
            arguments.append(_field(request, "seat", int))
        if op in ("chip", "lower"):
            arguments.append(read_amount(request.get("amount"), "amount"))
        took_extra_seat = getattr(betting, op)(*arguments)
        return {"warning": True} if took_extra_seat else {}

    def _seated(self) -> Betting:
        if self._betting is None:
            raise Refusal("there are no players: send reset first")
        return self._betting

    def _in_play(self) -> list[Seat]:
        is_playing = self._seated().phase == "playing"
        return self._round.seats if self._round and is_playing else []

    def _affords(self, seat: Seat, extra: Fraction) -> bool:
        if self._betting is None:
            return super()._affords(seat, extra)
        return extra <= self._betting.available(self._betting.places[seat.number].player, self._in_play())

    def _start(self, request: Request) -> Reply:
        betting = copy.deepcopy(self._seated())  # The deal may yet be refused.
        if bets := betting.start():
            return self._begin(request, bets, betting)
        betting.settle([])
        self._betting = betting
        return {}

    def _begin(self, request: Request, bets: list[dict[str, object]], betting: Betting | None) -> Reply:
        cards = [read_card(card) for card in _field(request, "cards", list)]
        before = dict(vars(self))
        self._history, self._betting = _History(_field(request, "round", str), cards, bets), betting
        try:
            reply = self._replay()
            require(reply["ok"], reply.get("reason", ""))
        except ValueError:
            vars(self).update(before)
            raise
        return self._pay_if_over(reply)

    def _decide(self, seat: int, action: str) -> Reply:
        try:
            reply = self.act(seat, action)
        except OutOfCardsError:
            self._replay()
            raise
        if reply["ok"]:
            self._history.actions.append((seat, action))
        return self._pay_if_over(reply)

    def _replay(self) -> Reply:
        history = self._history
        reply = self.deal(history.round_id, history.cards, history.bets)
        for seat, action in history.actions:
            reply = self.act(seat, action)
        return reply

    def _pay_if_over(self, reply: Reply) -> Reply:
        if self._betting and "round" in reply:
            self._betting.settle(self._in_play())
        return reply


def _hello(request: Request) -> Reply:
    require(_field(request, "protocol", int) == _PROTOCOL, f"this table speaks protocol {_PROTOCOL} only")
    capabilities = ["play", "betting"]
    return {"name": "shoecert-simulated", "version": _VERSION, "capabilities": capabilities, "emulator": True}


def _field(request: Request, name: str, kind: type[_Kind]) -> _Kind:
    value = request.get(name)
    if isinstance(value, bool) or not isinstance(value, kind):
        raise Refusal(f"the request needs {name}, as {_KINDS[kind]}")
    return value
