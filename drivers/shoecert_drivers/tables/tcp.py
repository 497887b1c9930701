"""A table that listens on a TCP port."""

import socket
from contextlib import suppress

from ..files import BLOCK
from ..network import connect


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
