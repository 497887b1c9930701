"""A live link to a shoe through pyserial, read so that no received byte is lost."""

import errno
import os
import re
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

import serial

from shoecert_engine.errors import InputError

from ..closable import Closable
from ..network import is_ready, keep_alive, send_at_once
from ..text import printable
from .base import LineSettings

_POLL = 0.05
_WRITE_SECONDS = 0.2
_KEEP_ALIVE = 10
_LINK_ERRORS: tuple[type[Exception], ...] = (OSError,)  # SerialException is one.
with suppress(ImportError):
    import termios

    _LINK_ERRORS += (termios.error,)
_OPEN_ERRORS: tuple[type[Exception], ...] = (*_LINK_ERRORS, ValueError, OverflowError, NotImplementedError)


_URL = re.compile(r"[A-Za-z][A-Za-z0-9]+://")
_PTY = re.compile(r"/dev/(pts/|ttys)\d+")


def is_url(source: str) -> bool:
    return bool(_URL.match(source))


def is_pty(source: str) -> bool:
    return not is_url(source) and bool(_PTY.fullmatch(os.path.realpath(source)))


def line_settings(usual: LineSettings, baud: int | None = None, framing: str | None = None) -> LineSettings:
    """A protocol's settings, with the user's baud rate and framing (such as `8N1`) in their place."""
    if baud is not None:
        if baud < 1:
            raise InputError(f"{baud} is not a baud rate: give one such as 9600")
        usual = replace(usual, baud=baud)
    return usual if framing is None else usual.framed(framing)


class LinkDown(Exception):
    """The port went away. Everything that came before has been handed over."""


class Port(Closable):
    """With `listen_only` it cannot send, and DTR and RTS stay down."""

    def __init__(self, source: str, line: LineSettings, *, listen_only: bool = False) -> None:
        self._listen_only = listen_only
        self._is_socket = source.lower().startswith("socket://")
        self._is_rfc2217 = source.lower().startswith("rfc2217://")
        self._is_selectable = os.name == "posix" and not is_url(source)
        self._failure: Exception | None = None
        self._queued = b""
        if listen_only and self._is_rfc2217:
            raise InputError(
                "--listen-only cannot be honoured over rfc2217://, which writes to the serial server and sets "
                "its baud rate: use the server's raw port, as socket://HOST:PORT"
            )
        try:
            self._port = self._open(source, line, listen_only)
        except _OPEN_ERRORS as error:
            raise InputError(_open_error(source, error)) from None

    def _open(self, source: str, line: LineSettings, listen_only: bool) -> Any:
        # The timeout is set once, because changing it makes an RFC 2217 server renegotiate.
        port: Any = serial.serial_for_url(
            source,
            baudrate=line.baud,
            bytesize=line.bits,
            parity=line.parity,
            stopbits=line.stop,
            timeout=0 if self._is_socket else _POLL,
            write_timeout=None if self._is_rfc2217 else _WRITE_SECONDS,
            exclusive=True,
            do_not_open=True,
        )
        if listen_only:
            port.dtr = port.rts = False
        if self._is_socket:
            # A new connection holds nothing stale, so pyserial's flush could only throw cards away.
            port.reset_input_buffer = lambda: None
        # Windows may refuse a port for a moment after it was closed.
        for retries_left in reversed(range(5 if os.name == "nt" and "://" not in source else 1)):
            try:
                port.open()
                break
            except serial.SerialException:
                if not retries_left:
                    raise
                time.sleep(0.2)
        if self._is_socket or self._is_rfc2217:
            keep_alive(port._socket, _KEEP_ALIVE)
            # Or a poll that follows an acknowledgement would be held back for 40 ms.
            send_at_once(port._socket)
        return port

    def set_line(self, line: LineSettings) -> bool:
        """Change the settings without reopening, which would pulse DTR. False if the port refuses them."""
        wanted = {"baudrate": line.baud, "bytesize": line.bits, "parity": line.parity, "stopbits": line.stop}
        try:
            self._port.apply_settings(wanted)
            self._port.reset_input_buffer()
        except _OPEN_ERRORS:
            time.sleep(_POLL)  # An unplugged port refuses everything at once.
            return False
        return True

    def write(self, data: bytes) -> bool:
        """False if it was not sent. A link that is down is left for `read` to report, after what it still holds."""
        if self._listen_only:
            return False
        port = self._port
        try:
            if not (self._is_socket or self._is_selectable):
                port.write(data)
                return True
            if not is_ready(port.fileno(), _WRITE_SECONDS, to_write=True):
                return False
            sent: int = port._socket.send(data) if self._is_socket else os.write(port.fileno(), data)
        except _LINK_ERRORS:
            return False
        return sent == len(data)

    def read(self, limit: int, wait: float = _POLL) -> bytes:
        """Up to `limit` bytes as soon as there are any, or none after a wait of at most `wait`."""
        data = bytearray()
        if self._failure is None:
            try:
                self._gather(data, limit, wait)
            except _LINK_ERRORS as error:
                self._failure = error
                if self._is_rfc2217:
                    # pyserial refuses to read its own queue once the connection has ended.
                    self._queued = b"".join(filter(None, list(self._port._read_buffer.queue)))
        if data or self._failure is None:
            return bytes(data)
        if self._queued:
            rest, self._queued = self._queued[:limit], self._queued[limit:]
            return rest
        raise LinkDown(printable(str(self._failure)))

    def _gather(self, data: bytearray, limit: int, wait: float) -> None:
        """pyserial drops what a read has gathered if the link fails, so no read asks for more than waits."""
        port = self._port
        if self._is_socket or self._is_selectable:
            # Not through pyserial, whose reads and writes fail on a descriptor above 1,023.
            if is_ready(port.fileno(), wait):
                with suppress(BlockingIOError):
                    data += port._socket.recv(limit) if self._is_socket else os.read(port.fileno(), limit)
                    if not data:
                        raise ConnectionError("it was disconnected")
            return
        if wait < _POLL and not port.in_waiting:
            time.sleep(wait)
            if not port.in_waiting:
                return
        data += port.read(1)
        if self._is_rfc2217:
            while 0 < len(data) < limit and port.in_waiting:
                data += port.read(1)
        elif data:
            data += port.read(min(port.in_waiting, limit - 1))

    def close(self) -> None:
        connection = getattr(self._port, "_socket", None)
        if self._is_socket:
            self._port.is_open = False  # pyserial's own close sleeps for 0.3 seconds.
        with suppress(*_LINK_ERRORS):
            self._port.close()
        if connection is not None:
            connection.close()  # pyserial leaves it open after a reset.


def _open_error(source: str, error: Exception) -> str:
    name, detail = printable(source), printable(str(error))
    code = getattr(error, "errno", None)
    if "://" in source:
        cause = error.__context__
        reason = f" ({cause.strerror or cause})" if isinstance(cause, OSError) else ""
        return (
            f"cannot connect to {name}{printable(reason)}: check that it reads socket://HOST:PORT or "
            "rfc2217://HOST:PORT, that the serial server is on, and that nothing else is connected to it"
        )
    # On Windows pyserial gives only text, and a port in use shows as a refused permission.
    if code == errno.ENOENT or "FileNotFoundError" in detail:
        return f"serial port {name} does not exist: plug the adapter in and check its name"
    if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in detail:
        return f"serial port {name} is in use: close the program that holds it, or listen on a tap"
    if code in (errno.EACCES, errno.EPERM):
        return (
            f"no permission to open serial port {name}: "
            "join the group that owns it (usually dialout or uucp) and log in again"
        )
    return f"{name} cannot be opened as a serial port ({detail}): check the device name, --baud and --line"
