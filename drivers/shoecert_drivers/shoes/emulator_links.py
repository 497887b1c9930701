"""The emulated shoe's end of a pty or a loopback socket."""

import os
import select
import socket
import struct
import sys
import time
from contextlib import suppress

from shoecert_engine.errors import InputError

from ..files import BLOCK
from ..network import is_ready

POLL = 0.01
NO_PTY_DISCONNECT = (
    "a pty cannot come back under its name once it is down: use the socket transport to disconnect"
)
_SETTLE = 0.5


class _SocketLink:
    def __init__(self, port: int) -> None:
        try:
            self._listener = socket.create_server(("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
            raise InputError(
                f"the emulator cannot listen on port {port} ({reason}): choose another"
            ) from None
        self._peer: socket.socket | None = None
        self.source = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"

    def _connected(self) -> socket.socket | None:
        if self._peer is None and is_ready(self._listener.fileno(), POLL):
            self._peer = self._listener.accept()[0]
            self._peer.setblocking(False)
            self._peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self._peer

    def write(self, data: memoryview) -> int:
        peer = self._connected()
        if peer and is_ready(peer.fileno(), POLL, to_write=True):
            with suppress(BlockingIOError):
                return peer.send(data)
        return 0

    def read(self, wait: float) -> bytes:
        peer = self._connected()
        if not (peer and is_ready(peer.fileno(), wait)):
            return b""
        if data := peer.recv(BLOCK):
            return data
        raise BrokenPipeError("the reader has left the emulated shoe")

    def reader_ready(self) -> bool:
        """A reader may have come and gone before it was accepted."""
        known = self._peer
        while peer := self._connected():
            try:
                # A new reader's first poll is kept, to be answered.
                if peer.recv(BLOCK, 0 if peer is known else socket.MSG_PEEK):
                    return True
            except BlockingIOError:
                return True
            except OSError:
                pass
            self.disconnect()
        return False

    def disconnect(self) -> None:
        if peer := self._connected():
            self._peer = None
            # The system delivers what is queued after a close, unless unread input turns it into a reset.
            with peer, suppress(OSError):
                peer.recv(1 << 20)

    def close(self, patience: float) -> None:
        with self._listener:
            self.disconnect()


if sys.platform != "win32":
    import fcntl
    import termios
    import tty

    class _PtyLink:
        def __init__(self) -> None:
            # Holding the reader's end keeps the line raw and up until a reader comes.
            self._master, slave = os.openpty()
            self._slave: int | None = slave
            tty.setraw(slave)
            os.set_blocking(self._master, False)
            # In packet mode this end is told when the reader discards its input.
            fcntl.ioctl(self._master, termios.TIOCPKT, struct.pack("i", 1))
            self.source = os.ttyname(slave)
            self._opened_at: float | None = None
            self._flushed = False

        def reader_ready(self) -> bool:
            """pyserial discards waiting input as the last step of opening. Other readers get a moment."""
            self._close_reader_end()
            if not self._has_reader():
                self._opened_at, self._flushed = None, False
                self._saw_flush()
                return False
            if self._opened_at is None:
                self._opened_at = time.monotonic()
            self._flushed |= self._saw_flush()
            return self._flushed or time.monotonic() - self._opened_at > _SETTLE

        def _saw_flush(self) -> bool:
            flushed = False
            with suppress(OSError):
                while packet := os.read(self._master, 1 << 12):
                    flushed |= bool(packet[0] & termios.TIOCPKT_FLUSHREAD)
            return flushed

        def _close_reader_end(self) -> None:
            if self._slave is not None:
                os.close(self._slave)
                self._slave = None

        def disconnect(self) -> None:
            raise InputError(NO_PTY_DISCONNECT)

        def write(self, data: memoryview) -> int:
            try:
                return os.write(self._master, data)
            except BlockingIOError:
                is_ready(self._master, POLL, to_write=True)
                return 0

        def read(self, wait: float) -> bytes:
            if not is_ready(self._master, wait):
                return b""
            try:
                packet = os.read(self._master, 1 << 12)
            except BlockingIOError:
                return b""
            except OSError:
                raise BrokenPipeError("the reader has left the emulated shoe") from None
            self._flushed |= bool(packet[0] & termios.TIOCPKT_FLUSHREAD)
            return packet[1:]

        def close(self, patience: float) -> None:
            """Closing a pty discards its queue, so wait while a reader is there and still taking."""
            self._close_reader_end()
            try:
                before, since, quiet = -1, time.monotonic(), 0
                # Bytes reach the reader's queue a moment after the write, so one empty check is not enough.
                while quiet < 3 and time.monotonic() - since < patience and self._has_reader():
                    waiting = self._waiting()
                    quiet = 0 if waiting else quiet + 1
                    if waiting != before:
                        before, since = waiting, time.monotonic()
                    time.sleep(POLL)
            finally:
                os.close(self._master)

        def _has_reader(self) -> bool:
            poller = select.poll()
            poller.register(self._master, select.POLLHUP)
            return not any(flags & select.POLLHUP for _, flags in poller.poll(0))

        def _waiting(self) -> int:
            slave = os.open(self.source, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
            try:
                is_ready(slave, 0)  # Makes Linux move bytes in transit to the queue.
                return int(struct.unpack("i", fcntl.ioctl(slave, termios.FIONREAD, bytes(4)))[0])
            finally:
                os.close(slave)


def open_link(transport: str, port: int = 0) -> "_SocketLink | _PtyLink":
    if transport not in ("auto", "pty", "socket"):
        raise InputError(f"there is no emulator transport {transport!r}: use auto, pty or socket")
    if transport != "socket" and sys.platform != "win32":
        with suppress(OSError):
            return _PtyLink()
    if transport == "pty":
        raise InputError("this system has no free pty: use the socket transport")
    return _SocketLink(port)
