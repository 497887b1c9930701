"""Reads a feed from a TCP server, and reconnects without ever blocking its caller."""

import socket
import time

from shoecert_engine.errors import InputError

from ..files import BLOCK
from ..network import connect, is_ready, keep_alive, server_of
from ..text import printable
from .feed_text import DROP, Event

_CONNECT_TIMEOUT = 5.0
_RETRY = 0.2
_KEEP_ALIVE = 4


class TcpLines:
    def __init__(self, address: str, resumed: bool, *, awaited: bool = False) -> None:
        """An `awaited` server need not be running yet."""
        self.transport = printable(address)
        self._socket: socket.socket | None = None
        try:
            connection = connect(address, "feed", _CONNECT_TIMEOUT)
            self._family, self._peer = connection.family, connection.getpeername()
            self._socket = _prepared(connection)
        except InputError as refused:
            if not awaited:
                raise
            try:
                found = socket.getaddrinfo(*server_of(address, "feed"), type=socket.SOCK_STREAM)
            except (OSError, UnicodeError):
                raise refused from None
            self._family, *_, self._peer = min(found, key=lambda each: each[0] != socket.AF_INET)
        self._opening: list[Event] = [(DROP, "the watch was stopped")] if resumed else []
        self._next_try = 0.0
        self.connected = self._socket is not None

    def read(self, seconds: float) -> list[Event]:
        if self._opening:
            events, self._opening = self._opening, []
            return events
        if self._socket is None or not self.connected:
            self._reconnect(seconds)
            return []
        try:
            if not is_ready(self._socket.fileno(), seconds):
                return []
            if data := self._socket.recv(BLOCK):
                return [data]
        except BlockingIOError:
            return []
        except OSError:
            pass
        self.close()
        return [(DROP, "the feed's connection dropped")]

    def _reconnect(self, seconds: float) -> None:
        now = time.monotonic()
        if self._socket is None:
            if now < self._next_try:
                time.sleep(min(seconds, self._next_try - now))
                return
            self._socket, self._next_try = _prepared(socket.socket(self._family)), now + _CONNECT_TIMEOUT
            self._socket.connect_ex(self._peer)
        if is_ready(self._socket.fileno(), seconds, to_write=True):
            try:
                # On loopback, a socket can connect to itself while nothing listens on the port.
                self.connected = self._socket.getpeername() != self._socket.getsockname()
            except OSError:
                self.connected = False
            if not self.connected:
                self.close()
        elif now > self._next_try:
            self.close()

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()
        self._socket, self.connected, self._next_try = None, False, time.monotonic() + _RETRY


def _prepared(connection: socket.socket) -> socket.socket:
    connection.setblocking(False)
    keep_alive(connection, _KEEP_ALIVE)
    return connection
