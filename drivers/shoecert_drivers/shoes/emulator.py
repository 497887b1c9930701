"""An emulated shoe that sends real protocol bytes over a pty or a loopback socket."""

import math
import threading
import time
from collections.abc import Sequence

from shoecert_engine.errors import InputError

from ..closable import Closable
from .base import ShoeProtocol
from .emulator_exchange import Exchange
from .emulator_links import NO_PTY_DISCONNECT, POLL, open_link
from .firmware import Firmware

_SEND_TIMEOUT = 30.0


class EmulatedShoe(Firmware, Closable):
    """A shoe that a reader opens at `source`. Draw only once it has: opening a pty discards what waits.

    Sending blocks while the reader is behind or has yet to reconnect, and raises `ConnectionError` if it has
    gone or takes nothing for 30 seconds. Closing waits for a reader until it has taken nothing for `patience`
    seconds. `injected` lists the faults that have occurred, as (position of the card, name).

    With a two-way protocol a draw returns when the host has taken it, so read from another thread or process.
    """

    def __init__(
        self,
        protocol: ShoeProtocol,
        transport: str = "auto",
        *,
        faults: Sequence[str] = (),
        seed: int = 0,
        port: int = 0,
        patience: float = 5.0,
    ) -> None:
        self._exchange = protocol.host and Exchange(protocol.host, self.send, self._receive, self._injects)
        send = self._exchange.send if self._exchange else self.send
        super().__init__(protocol, send, self.disconnect, faults=faults, seed=seed)
        if port or "disconnect" in self.faults:
            if transport == "pty":
                raise InputError(
                    "a pty has no port number: use the socket transport" if port else NO_PTY_DISCONNECT
                )
            transport = "socket" if transport == "auto" else transport
        self._link = open_link(transport, port)
        self._patience = patience
        self._lock = threading.Lock()
        self._closing = self._closed = False
        self.source: str = self._link.source

    def unread(self, burn: bool = False) -> None:
        self.draw(None, burn)

    def flush(self) -> None:
        super().flush()
        if self._exchange:
            self._exchange.stalled = False

    def disconnect(self) -> None:
        """Drop the TCP connection. The next bytes wait for a new one."""
        with self._lock:
            self._check_open()
            self._link.disconnect()

    def wait_for_reader(self, seconds: float = math.inf) -> bool:
        """Wait until a reader has the port open and will lose nothing. False if none came in time."""
        deadline = time.monotonic() + seconds
        while True:
            with self._lock:
                if self._closed:
                    return False
                if self._link.reader_ready():
                    return True
            if time.monotonic() >= deadline:
                return False
            time.sleep(POLL)

    def send(self, data: bytes) -> None:
        with self._lock:
            self._check_open()
            rest, since = memoryview(data), time.monotonic()
            while rest:
                if sent := self._link.write(rest):
                    rest, since = rest[sent:], time.monotonic()
                elif time.monotonic() - since > (self._patience if self._closing else _SEND_TIMEOUT):
                    raise BrokenPipeError(f"nothing is reading the emulated shoe at {self.source}")

    def _receive(self, seconds: float) -> bytes:
        if self._closing:
            raise BrokenPipeError("the emulated shoe is closed")
        with self._lock:
            self._check_open()
            return self._link.read(min(seconds, POLL))

    def _check_open(self) -> None:
        if self._closed:
            raise BrokenPipeError("the emulated shoe is closed")

    def close(self) -> None:
        """Take the link down, as a pulled cable would. Any thread may call it, and more than once."""
        self._closing = True
        with self._lock:
            if not self._closed:
                self._closed = True
                self._link.close(self._patience)
