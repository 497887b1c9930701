"""Listens to a live shoe: journals its bytes, decodes and answers them, and reconnects after a pulled cable."""

import os
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from shoecert_drivers.files import BLOCK
from shoecert_drivers.journal import END, GAP, NOTE, JournalWriter
from shoecert_engine.errors import InputError

from .answering import PAUSE, Answering
from .base import LineSettings, ShoeProtocol
from .captures import HOST, SHOE
from .events import Gap, ShoeEvent
from .port import LinkDown, Port, is_pty, is_url

LAST_READS = 64
"""How many reads take in what had arrived by Ctrl-C. A source that never pauses must not hold the run."""


class ListeningClock:
    """Leaves out time in which the program was held up, as by a busy machine or a frozen terminal.

    By the wall clock, that time could end a run as idle while its input waits unread.
    """

    def __init__(self) -> None:
        self.seconds = 0.0

    @contextmanager
    def waiting(self, at_most: float) -> Iterator[None]:
        began = time.monotonic()
        yield
        self.seconds += min(time.monotonic() - began, at_most)


_RETRY, _RETRY_IF_AWAITED = 0.1, 0.5


class ShoeListener:
    """`journal` may be set once the port is open, so that a port that will not open leaves no file.

    An `awaited` port need not be there at the start: it is tried until it opens.
    """

    def __init__(
        self,
        source: str,
        protocol: ShoeProtocol,
        journal: JournalWriter | None,
        *,
        line: LineSettings | None = None,
        listen_only: bool = False,
        awaited: bool = False,
    ) -> None:
        self.journal = journal
        self.problem: str | None = None
        """Why the port could not be opened, while it is down."""
        self.bytes_read = 0
        self.times_heard = 0
        """It stands still while the shoe is silent, or only answers polls to say that nothing is new."""
        self.clock = ListeningClock()
        self.first_bytes = b""
        """Enough of the stream's start to tell what protocol it is."""
        self._source = source
        self._protocol = protocol
        self._line = line or protocol.line
        self._listen_only, self._awaited = listen_only, awaited
        self._decoder = protocol.decoder()
        self.answering = Answering(protocol.host, self._send) if protocol.host and not listen_only else None
        self._port: Port | None = None
        self._returned: Port | None = None
        self._gap_at: int | None = None
        self._pty_link: tuple[int, int] | None = None
        self._is_pty = False
        self._handover = threading.Condition()
        self._closed = threading.Event()

    @property
    def connected(self) -> bool:
        return self._port is not None

    @property
    def lost_for_good(self) -> bool:
        """A closed pty cannot be reopened, since another terminal may get its name."""
        return not self.connected and self._is_pty and self._pty_link is None

    def metadata(self, declared: str = "undeclared") -> dict[str, Any]:
        """The header of a journal that records this shoe."""
        shoe: dict[str, Any] = {
            "transport": self._source if is_url(self._source) else f"serial {self._source}",
            "declared": declared,
            "protocol": self._protocol.name,
            "options": dict(self._protocol.options),
            "line": str(self._line),
        }
        if self._listen_only:
            shoe["listen_only"] = True
        if self.answering:
            shoe["answered"] = True
        return {SHOE: shoe}

    def poll(self, seconds: float, limit: int = BLOCK) -> list[ShoeEvent]:
        """The events in the next bytes, `limit` at most, that come within `seconds`."""
        with self.clock.waiting(seconds):
            return self._poll(seconds, limit)

    def _poll(self, seconds: float, limit: int) -> list[ShoeEvent]:
        deadline = time.monotonic() + seconds
        if self._port is None:
            # Returning here lets the caller see that the link is back before it can drop again.
            self._adopt_new_port(seconds)
            return []
        while True:
            began = time.monotonic()
            until = min(deadline, self.answering.due_at) if self.answering else deadline
            try:
                data = self._port.read(limit, max(until - began, 0))
            except LinkDown as error:
                self._port.close()
                return self._on_link_down(f"the link to the shoe went down ({error})")
            if data:
                return self._take(data)
            # Only a look that began after a moment shows that nothing came before it.
            if self.answering:
                self.answering.silent(began)
            if began >= deadline:
                return []

    def _take(self, data: bytes) -> list[ShoeEvent]:
        if self.journal:
            self.journal.write(SHOE, data)
        if self.answering:
            self.answering.hear(data, time.monotonic())
        if self.bytes_read < BLOCK:
            self.first_bytes += data
        self.bytes_read += len(data)
        events = self._decoder.feed(data)
        self.times_heard += bool(events) or not self._protocol.poll_seconds
        return events

    def _send(self, data: bytes) -> None:
        if self._port and self._port.write(data) and self.journal:
            self.journal.write(HOST, data)

    def read_to_pause(self) -> list[ShoeEvent]:
        """Read on, with no new poll, until no message is half read. A polled shoe is never silent for long."""
        events: list[ShoeEvent] = []
        if self._port and (interval := self._protocol.poll_seconds):
            # On a tap the polls go on, and the pauses are only those between them.
            pause = PAUSE if self.answering else min(PAUSE, interval / 2)
            with suppress(LinkDown):
                for _ in range(LAST_READS):
                    if not (data := self._port.read(BLOCK, pause)):
                        break
                    events += self._take(data)
        return events

    def finish(self, reason: str) -> list[ShoeEvent]:
        events = self.read_to_pause()
        self._mark(END, reason)
        return events + self._decoder.finish()

    def _mark(self, kind: str, text: str) -> None:
        if self.journal:
            self.journal.mark(SHOE, kind, text)

    def _open(self) -> Port:
        link = _link_identity(self._source)
        port = Port(self._source, self._line, listen_only=self._listen_only)
        self._is_pty, self._pty_link, self.problem = is_pty(self._source), link, None
        return port

    def _on_link_down(self, reason: str) -> list[ShoeEvent]:
        self._port = None
        if not self.lost_for_good:
            self._start_reconnecting()
        if self._gap_at == self.bytes_read:
            return []  # Nothing came in between, so this is the same gap.
        self._gap_at = self.bytes_read
        self._mark(GAP, reason)
        return [*self._decoder.finish(), Gap(reason)]

    def _start_reconnecting(self) -> None:
        # Connecting to a server that is off takes seconds, which a poll may not.
        threading.Thread(target=self._reconnect, name="shoe reconnect", daemon=True).start()

    def _reconnect(self) -> None:
        while not self._closed.wait(_RETRY_IF_AWAITED if self._awaited else _RETRY):
            if self._is_pty and _link_identity(self._source) in (None, self._pty_link):
                continue  # Only a link that was made anew leads to the shoe's next pty.
            try:
                port = self._open()
            except InputError as error:
                self.problem = str(error)
                continue
            with self._handover:
                if self._closed.is_set():
                    port.close()
                else:
                    self._returned = port
                    self._handover.notify()
            return

    def _adopt_new_port(self, seconds: float) -> None:
        with self._handover:
            self._handover.wait_for(lambda: self._returned, seconds)
            self._port, self._returned = self._returned, None
        if self._port:
            self._mark(NOTE, "the link to the shoe is back")
            if self.answering:
                self.answering.connect()

    def __enter__(self) -> Self:
        try:
            self._port = self._open()
        except InputError as error:
            if not self._awaited:
                raise
            self.problem = str(error)
            self._start_reconnecting()
        return self

    def __exit__(self, *_: object) -> None:
        with self._handover:
            self._closed.set()
            for port in filter(None, (self._port, self._returned)):
                port.close()
            self._port = self._returned = None


def _link_identity(source: str) -> tuple[int, int] | None:
    try:
        status = os.lstat(source)
    except (OSError, ValueError):
        return None
    return (status.st_ino, status.st_ctime_ns) if stat.S_ISLNK(status.st_mode) else None
