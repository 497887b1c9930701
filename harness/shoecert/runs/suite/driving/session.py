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

from .player import Episode, Request, play_episode
from .transcript import RECEIVED, SENT, STACKED, STRAY_LINE, TABLE, Exchanges

PROTOCOL = 1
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
    def __init__(self, link: Link, journal: JournalWriter, shoe: PlayedShoe | None = None) -> None:
        self.capabilities: list[str] = []
        self.lost: str | None = None
        self.last_played: Exchanges | None = None
        self._slowest_reply = 0.0
        self._link = link
        self._journal: JournalWriter | None = journal
        self._shoe = shoe

    def greet(self) -> None:
        def hello() -> None:
            request = {"op": "hello", "protocol": PROTOCOL} | (
                {"shoe": self._shoe.announced} if self._shoe else {}
            )
            reply = self._ask(request)
            if not reply.ok:
                raise TableLost(f"the table refused the hello ({str(reply.reason)[:200]})")
            if self._shoe and "shoe" not in reply.capabilities:
                raise TableLost("the table does not have the capability shoe, which --play-shoe needs")
            self.capabilities = reply.capabilities

        self._guarded(hello)

    def play(self, episode: Episode, round_id: str, scenario: int | None) -> None:
        if self.lost is None and episode.capability in self.capabilities:
            self._mark(NOTE, json.dumps({"round_id": round_id, "scenario": scenario}))
            went = self._play(episode, round_id)
            self.last_played = self.last_played if went.lost else went

    def await_overdue_reply(self) -> None:
        """After a stray line every reply answers the request before, so the last one is still to come."""
        try:
            self._link.expect_silence(_LEAST_WAIT + _SLOWEST_REPLIES * self._slowest_reply)
        except TableLost as error:
            if error.stray_line and error.reason != self.lost:
                self.lost = f"{self.lost}; then {error}" if self.lost else error.reason
                self._mark(STRAY_LINE, self.lost)

    def try_out(self, episode: Episode, round_id: str) -> Exchanges:
        """Play off the record, once the run is judged, as shrinking does."""
        self._journal = None
        return self._play(episode, round_id)

    def _play(self, episode: Episode, round_id: str) -> Exchanges:
        went = Exchanges(round_id)

        def ask(request: Request) -> Reply:
            went.said.append((request, self._ask(request)))
            return went.said[-1][1]

        self._guarded(lambda: play_episode(ask, episode, round_id))
        went.lost = self.lost
        return went

    def _guarded(self, step: Callable[[], None]) -> None:
        if self.lost is not None:
            return
        try:
            step()
            self._link.expect_silence()
        except TableLost as error:
            self.lost = error.reason
            self._mark(STRAY_LINE if error.stray_line else GAP, self.lost)
        else:
            self._mark(END, "")

    def _ask(self, request: Request) -> Reply:
        if self._shoe and "cards" in request:
            request = dict(request)
            cards = request.pop("cards")
            request["shoe_cards"] = len(cards)
            self._write(STACKED, " ".join(cards).encode())
            self._shoe.send(cards)
        line = json.dumps(request).encode() + b"\n"
        self._write(SENT, line)
        sent = time.monotonic()
        answer = self._link.exchange(line)
        self._slowest_reply = max(self._slowest_reply, time.monotonic() - sent)
        self._write(RECEIVED, answer)
        try:
            return parse_reply(request["op"], answer)
        except InputError as error:
            shown = answer[:80].decode("utf-8", "replace").strip()
            raise TableLost(
                f"the table answered {request['op']} with {shown!r}, which is no reply: {error}"
            ) from None

    def _write(self, source: str, data: bytes) -> None:
        if self._journal:
            self._journal.write(source, data)

    def _mark(self, kind: str, text: str) -> None:
        if self._journal:
            self._journal.mark(TABLE, kind, text)
