"""The table protocol on the reference engine, in process: the answers that a table's are compared with."""

from collections.abc import Callable
from typing import Any, TypeAlias

from shoecert_engine import InputError, OutOfCards, Refused, Round, Rules, Table
from shoecert_engine.cards import Card, parse_card
from shoecert_engine.money import format_amount

from ..logs.records import as_json, record_of
from .fields import amount_field, field
from .wagers import BETS_BEHIND, SIDE_BETS, TIME_OUTS, bets_in

Message: TypeAlias = dict[str, Any]

_PLAYER_FIELDS = {
    "sit": ("seat",),
    "leave": ("seat",),
    "chip": ("seat", "amount"),
    "lower": ("seat", "amount"),
    "undo": (),
    "cancel": (),
    "repeat": (),
    "confirm": (),
    "transfer": ("amount",),
}
"""The requests that a player makes, each named as its method of `Table`."""


class EngineTable:
    """Answers every request, in any order. A refusal also names the `topic` of the rule behind it."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.round: Round | None = None
        """The round in play, or the last. None after `reset`, and after a `start` with no bet."""
        self.table: Table | None = None
        """None until `reset`, and again after `deal`."""
        self._round_id = ""
        self._now = 0
        self._handlers: dict[str, Callable[[Message], Message]] = {
            "hello": self._hello,
            "deal": self._deal,
            "act": self._act,
            "reset": self._reset,
            "wait": self._wait,
            "start": self._start,
            "open": self._open,
            "look": self._look,
            "disconnect": self._connection,
            "reconnect": self._connection,
            **dict.fromkeys(_PLAYER_FIELDS, self._by_player),
        }

    def handle(self, request: Message) -> Message:
        try:
            op = field(request, "op", str)
            if op not in self._handlers:
                raise InputError(f"there is no request {op[:40]!r}")
            return {"ok": True, **self._handlers[op](request)}
        except Refused as refused:
            return {"ok": False, "reason": refused.reason, "topic": refused.topic}
        except OutOfCards as error:
            return {"ok": False, "reason": str(error), "topic": "deal"}
        except InputError as error:
            # No rule is behind the refusal of a request that makes no sense.
            return {"ok": False, "reason": str(error), "topic": None}

    def _hello(self, request: Message) -> Message:
        return {
            "name": "shoecert-engine",
            "version": "1",
            "capabilities": ["play", "betting", "disconnect", "transfer", SIDE_BETS, BETS_BEHIND, TIME_OUTS],
            "emulator": True,
        }

    def _deal(self, request: Message) -> Message:
        round_id = field(request, "round", str)
        self.round = Round(self.rules, bets_in(request), _cards(request))
        self.table, self._round_id = None, round_id
        return self._progress()

    def _act(self, request: Message) -> Message:
        action, seat = field(request, "action", str), field(request, "seat", int)
        if self.round is None:
            raise Refused("deal", "no round has been dealt")
        self.round.act(action, seat)
        return self._progress()

    def _progress(self) -> Message:
        if self.round is None:
            return {}
        if turn := self.round.turn:
            return {"turn": {"seat": turn.seat, "hand": turn.hand, "offered": list(turn.offered)}}
        return {"round": as_json(record_of(self.round.deal, self._round_id))}

    def _reset(self, request: Message) -> Message:
        given = field(request, "balances", dict)
        self.table = Table(self.rules, {name: amount_field(given, name) for name in given}, lambda: self._now)
        self.round = None
        return {}

    def _by_player(self, request: Message) -> Message:
        op = request["op"]
        values = [
            field(request, name, int) if name == "seat" else amount_field(request, name, signed=True)
            for name in _PLAYER_FIELDS[op]
        ]
        warned = getattr(self._betting(), op)(field(request, "player", str), *values)
        return {"warning": True} if warned else {}

    def _connection(self, request: Message) -> Message:
        """The engine keeps an absent player's seats and bets as they are."""
        self._betting().player(field(request, "player", str))
        return {}

    def _wait(self, request: Message) -> Message:
        self._betting()
        seconds = field(request, "seconds", int)
        if seconds < 0:
            raise InputError("seconds cannot be negative")
        self._now += seconds
        return {}

    def _start(self, request: Message) -> Message:
        round_id = field(request, "round", str)
        self.round = self._betting().start(_cards(request))
        self._round_id = round_id
        return self._progress()

    def _open(self, request: Message) -> Message:
        self._betting().open()
        return {}

    def _look(self, request: Message) -> Message:
        table = self._betting()
        return {
            "table": {
                "phase": table.phase,
                "seconds_left": table.seconds_left,
                "balances": {name: format_amount(balance) for name, balance in table.balances.items()},
                "seats": [{**held._asdict(), "bet": format_amount(held.bet)} for held in table.seats],
            }
        }

    def _betting(self) -> Table:
        if self.table is None:
            raise InputError("there is no table to bet at: send reset first")
        return self.table


def _cards(request: Message) -> list[Card]:
    return [parse_card(str(card)) for card in field(request, "cards", list)]
