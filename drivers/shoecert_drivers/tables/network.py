"""A table's TCP connection, as a stream of bytes."""

import socket
from contextlib import suppress

from shoecert_drivers.files import BLOCK

from ..network import send_at_once


class TableConnection:
    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._ending: str | None = None
        send_at_once(connection)

    def read(self, seconds: float) -> bytes | None:
        try:
            self._socket.settimeout(seconds)
            data = self._socket.recv(BLOCK)
        except OSError as error:
            if self._is_silence(error):
                return None
            data = b""
        if not data:
            self._ending = "closed the connection"
        elif hasattr(socket, "TCP_QUICKACK"):
            # A table that writes a reply in two parts would otherwise wait for a delayed ACK.
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return data

    def write(self, data: bytes, seconds: float) -> None:
        try:
            self._socket.settimeout(seconds)
            self._socket.sendall(data)
        except TimeoutError:
            raise
        except OSError:
            return

    def ending(self) -> str | None:
        return self._ending

    def close(self, patient: bool) -> None:
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _is_silence(self, error: OSError) -> bool:
        return isinstance(error, (BlockingIOError, TimeoutError))
