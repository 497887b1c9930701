"""Sends a table one line and reads one back, with limits on time and size."""

import queue
import socket
import threading
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from shoecert_drivers.closable import Closable
from shoecert_drivers.files import BLOCK
from shoecert_drivers.network import connect
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError

from .process import TableProcess

MAX_LINE = 1 << 20
_LONGEST_TIMEOUT = 86_400
_FLOOD_LINES = 20


class TableLost(Exception):
    """The table can no longer be asked anything. After a `stray_line`, replies may answer other requests."""

    def __init__(self, reason: str, *, stray_line: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.stray_line = reason, stray_line


class _Channel(Protocol):
    """Blocking byte I/O, which `close` interrupts."""

    def read(self) -> bytes: ...

    def write(self, data: bytes) -> None: ...

    def ending(self) -> str | None:
        """How the table ended, if it is known to have."""

    def close(self, patient: bool) -> None: ...


class TableLink(Closable):
    """Threads do the reading and writing, since Windows cannot put a time limit on a pipe."""

    def __init__(self, channel: _Channel, transport: str, timeout: float) -> None:
        self.transport = transport
        self._channel = channel
        self._timeout = timeout
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._changed = threading.Condition()
        self._received = bytearray()
        self._awaiting = self._has_ended = False
        self._reply: bytes | None = None
        self._violation: TableLost | None = None
        self._lost: TableLost | None = None
        for work in (self._read, self._write):
            threading.Thread(target=work, name=f"table{work.__name__}", daemon=True).start()

    def exchange(self, line: bytes) -> bytes:
        """Send a line and give the reply, without its line end. After one `TableLost`, every call raises it."""
        with self._changed:
            if not (self._lost or self._violation or self._has_ended):
                self._awaiting = True
                self._requests.put(line.removesuffix(b"\n") + b"\n")
                self._changed.wait_for(self._has_event, self._timeout)
                reply, self._reply = self._reply, None
                if reply is not None and not self._violation:
                    return reply
        self._lost = self._lost or self._violation or TableLost(self._diagnose())
        raise self._lost

    def expect_silence(self, seconds: float = 0) -> None:
        """Raise `TableLost` if a stray line has come, or comes in this time.

        A stray line that crosses a request is taken for its reply, and shows only when the true reply comes.
        """
        with self._changed:
            self._changed.wait_for(lambda: self._lost or self._has_event(), seconds)
            self._lost = self._lost or self._violation
        if self._lost:
            raise self._lost

    def close(self) -> None:
        is_sound = not (self._lost or self._violation or self._awaiting)
        self._lost = self._lost or TableLost("the link to the table is closed")
        self._requests.put(None)
        self._channel.close(patient=is_sound)

    def _has_event(self) -> bool:
        return self._reply is not None or self._violation is not None or self._has_ended

    def _diagnose(self) -> str:
        partial = bytes(self._received)
        unfinished = f", leaving a line unfinished: {_excerpt(partial)}" if partial else ""
        if ending := self._channel.ending():
            return f"the table {ending}{unfinished}"
        if self._has_ended:
            return f"the table closed its output{unfinished}"
        advice = "end each reply with a newline" if partial else "check that it flushes each reply"
        return f"the table gave no reply within {self._timeout:g} seconds{unfinished}: {advice}"

    def _write(self) -> None:
        while (request := self._requests.get()) is not None:
            try:
                self._channel.write(request)
            except (OSError, ValueError):
                return  # The reader sees the table's end, or the request times out.

    def _read(self) -> None:
        # Reading stops at the first violation, so a flood backs up in the table and not in memory.
        while not (self._violation or self._has_ended):
            try:
                data = self._channel.read()
            except (OSError, ValueError):
                data = b""
            with self._changed:
                self._take(data)
                self._changed.notify_all()

    def _take(self, data: bytes) -> None:
        self._has_ended = not data
        if self._awaiting:
            part, newline, data = data.partition(b"\n")
            self._received += part
            if len(self._received) > MAX_LINE:
                self._violation = TableLost(
                    f"the table sent a line over 1 MB: {_excerpt(bytes(self._received))}"
                )
                return
            if newline:
                self._reply, self._awaiting = bytes(self._received).removesuffix(b"\r"), False
                self._received.clear()
        if data:
            what = "a flood of lines" if data.count(b"\n") >= _FLOOD_LINES else "a line"
            after = "" if self._reply is None else f" after {_excerpt(self._reply)}"
            reason = f"the table sent {what} that nobody asked for: {_excerpt(data)}{after}"
            self._violation = TableLost(reason, stray_line=True)


def _excerpt(data: bytes) -> str:
    line = data.partition(b"\n")[0]
    return f"'{printable(line[:80].decode('utf-8', 'replace'))}{'...' if len(line) > 80 else ''}'"


def open_table(address: str, *, timeout: float, stderr_path: Path) -> TableLink:
    """Start `exec:COMMAND` or connect to `tcp://HOST:PORT`. Only `exec` writes `stderr_path`."""
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"a timeout of {timeout:g} cannot be used: give seconds above 0, and a day at most")
    if address.lower().startswith("exec:"):
        return TableLink(TableProcess(address[len("exec:") :], stderr_path), "exec", timeout)
    if address.lower().startswith("tcp://"):
        return TableLink(TableConnection(address, timeout), "tcp", timeout)
    raise InputError(f"{address!r} is not a table's address: write exec:COMMAND or tcp://HOST:PORT")


class TableConnection:
    def __init__(self, address: str, timeout: float) -> None:
        self._socket = connect(address, "table", timeout)
        self._socket.settimeout(None)
        with suppress(OSError):
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._is_down = False

    def read(self) -> bytes:
        data = b""
        with suppress(OSError):
            data = self._socket.recv(BLOCK)
            if hasattr(socket, "TCP_QUICKACK"):
                # An adapter that writes its newline apart would otherwise wait for a delayed ACK.
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        self._is_down = not data
        return data

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def ending(self) -> str | None:
        return "closed the connection" if self._is_down else None

    def close(self, patient: bool) -> None:
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
