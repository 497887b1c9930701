"""A conversation with a table, written to the journal as it happens."""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from shoecert_drivers.journal import END, GAP, NOTE, JournalWriter
from shoecert_drivers.tables.link import TableLost
from shoecert_drivers.tables.replies import Reply, parse_reply
from shoecert_drivers.tables.simulated import SimulatedTable
from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Rules

from .player import LOOK, Ask, Episode, Request, play_episode
from .transcript import MOST_KEPT, RECEIVED, SENT, STACKED, STRAY_LINE, TABLE, Exchanges

PROTOCOL = 1
_LOOK = json.dumps(LOOK).encode() + b"\n"
_LEAST_WAIT, _SLOWEST_REPLIES = 2.0, 4


class Link(Protocol):
    def exchange(self, line: bytes) -> bytes: ...

    def expect_silence(self, seconds: float = 0) -> None: ...


class InProcess:
    """A link to the simulated table, with no process between."""

    def __init__(self, table: SimulatedTable) -> None:
        self._table = table

    def exchange(self, line: bytes) -> bytes:
        return json.dumps(self._table.handle(json.loads(line))).encode()

    def expect_silence(self, seconds: float = 0) -> None:
        """It has no way to speak unasked."""


class PlayedShoe(NamedTuple):
    """The serial line on which the harness is the table's shoe."""

    announced: dict[str, Any]
    send: Callable[[Sequence[Card]], None]


class Session:
    def __init__(
        self, link: Link, journal: JournalWriter | None = None, shoe: PlayedShoe | None = None
    ) -> None:
        self.capabilities: Sequence[str] = ()
        self.is_emulator = False
        self.lost: str | None = None
        self.last_played: Exchanges | None = None
        self.transcript: list[Exchanges] | None = []
        """What the journal holds, which saves reading it back. None once it is too long to keep."""
        self._current = Exchanges()
        self._requests, self._keeps = 0, True
        self._slowest_reply = 0.0
        self._link, self._journal, self._shoe = link, journal, shoe

    def greet(self) -> None:
        def hello(ask: Ask) -> None:
            request = {"op": "hello", "protocol": PROTOCOL} | (
                {"shoe": self._shoe.announced} if self._shoe else {}
            )
            reply = ask(request)
            if not reply.ok:
                raise TableLost(f"the table refused the hello ({str(reply.reason)[:200]})")
            if self._shoe and "shoe" not in reply.capabilities:
                raise TableLost("the table does not have the capability shoe, which --play-shoe needs")
            self.capabilities, self.is_emulator = reply.capabilities, reply.emulator

        self._converse(hello, Exchanges())

    def play(self, episode: Episode, round_id: str, scenario: int | None, rules: Rules) -> Exchanges | None:
        """None if the table lacks a capability that it needs."""
        if not set(episode.capabilities) <= set(self.capabilities):
            return None
        went = Exchanges(round_id, scenario, episode.is_betting)
        return self.converse(lambda ask: play_episode(ask, episode, round_id, rules), went)

    def converse(self, talk: Callable[[Ask], None], went: Exchanges) -> Exchanges:
        """Fill in `went` with the requests that `talk` makes."""
        if self.lost is not None:
            went.lost = self.lost
            return went
        self._mark(
            NOTE, json.dumps({"round_id": went.round_id, "scenario": went.scenario, "wallet": went.wallet})
        )
        self._converse(talk, went)
        self.last_played = self.last_played if went.lost else went
        return went

    def await_overdue_reply(self) -> None:
        """After a stray line every reply answers the request before, so the last one is still to come."""
        try:
            self._link.expect_silence(_LEAST_WAIT + _SLOWEST_REPLIES * self._slowest_reply)
        except TableLost as error:
            if error.stray_line and error.reason != self.lost:
                self.lost = f"{self.lost}; then {error}" if self.lost else error.reason
                self._end(STRAY_LINE, self.lost)

    def go_off_the_record(self) -> None:
        """Ends the evidence. Later requests are only for trying things out."""
        if self._journal:
            self._journal.close()
        self._journal, self._keeps = None, False

    def _converse(self, talk: Callable[[Ask], None], went: Exchanges) -> None:
        self._current = went
        if self._requests > MOST_KEPT:
            self.transcript = None
        if self._keeps and self.transcript is not None:
            self.transcript.append(went)
        try:
            talk(self._ask)
            self._link.expect_silence()
        except TableLost as error:
            self.lost = error.reason
            self._end(STRAY_LINE if error.stray_line else GAP, self.lost)
        else:
            self._end(END, "")
        self._requests += len(went.said)

    def _ask(self, request: Request, role: str | None = None) -> Reply:
        went, on_the_wire = self._current, request
        if role:
            went.roles[len(went.said)] = role
            self._mark(role, "")
        if self._shoe and "cards" in request:
            on_the_wire = dict(request)
            cards = on_the_wire.pop("cards")
            on_the_wire["shoe_cards"] = len(cards)
            self._write(STACKED, " ".join(cards).encode())
            self._shoe.send(cards)
        line = _LOOK if request is LOOK else json.dumps(on_the_wire).encode() + b"\n"
        self._write(SENT, line)
        sent = time.monotonic()
        answer = self._link.exchange(line)
        self._slowest_reply = max(self._slowest_reply, time.monotonic() - sent)
        self._write(RECEIVED, answer)
        try:
            reply = parse_reply(request["op"], answer)
        except InputError as error:
            shown = answer[:80].decode("utf-8", "replace").strip()
            raise TableLost(
                f"the table answered {request['op']} with {shown!r}, which is no reply: {error}"
            ) from None
        went.said.append((request, reply))
        return reply

    def _end(self, kind: str, text: str) -> None:
        self._current.ends(kind, text)
        self._mark(kind, text)

    def _write(self, source: str, data: bytes) -> None:
        if self._journal:
            self._journal.write(source, data)

    def _mark(self, kind: str, text: str) -> None:
        if self._journal:
            self._journal.mark(TABLE, kind, text)
