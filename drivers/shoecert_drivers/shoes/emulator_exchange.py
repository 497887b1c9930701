"""The emulated shoe's part of a two-way protocol: it waits for a poll, for an answer, and sends again."""

import re
import time
from collections.abc import Callable, Iterator

from .base import Host, Received

RESEND_SECONDS = 2.0
"""How long an acknowledgement is awaited. A busy machine may keep a sound host for a second."""
_NAK_SECONDS = 0.2
"""How long a shoe that gets no acknowledgements waits in case it is asked again."""
_POLL_PATIENCE = 30.0
_MOST_TRIES = 5


class Exchange:
    """`read` gives what the host has sent, waiting that many seconds at most. `has_fault` is asked by name."""

    def __init__(
        self,
        host: Host,
        write: Callable[[bytes], object],
        read: Callable[[float], bytes],
        has_fault: Callable[[str], bool],
    ) -> None:
        self.stalled = False
        self._host, self._write, self._read, self._has_fault = host, write, read, has_fault

    def send(self, data: bytes) -> None:
        """Returns when the host has taken every message. `BrokenPipeError` if it never does."""
        for part, message in self._messages(data):
            if not self.stalled:
                self._deliver(part, message)

    def _messages(self, data: bytes) -> Iterator[tuple[bytes, Received | None]]:
        """The bytes, cut after each message but the last."""
        receiver = self._host.receiver() if self._host.receiver else None
        messages = [*receiver.feed(data), *receiver.quiet()] if receiver else []
        for each in messages[:-1]:
            before, message, data = data.partition(each.message)
            yield before + message, each
        yield data, messages[-1] if messages else None

    def _deliver(self, data: bytes, message: Received | None) -> None:
        poll = self._host.poll
        for _ in range(_MOST_TRIES):
            self._discard()
            if poll and not self._await(_POLL_PATIENCE, poll):
                raise BrokenPipeError("nothing polls the emulated shoe")
            self._write(data)
            if message is None or not (message.ack or message.nak):
                return
            answer = self._await(RESEND_SECONDS if message.ack else _NAK_SECONDS, message.ack, message.nak)
            # The firmware follows a damaged message with its sound copy.
            if not message.sound or answer == message.ack:
                return
            if answer and self._has_fault("ignores-nak"):
                return
            if not answer and self._has_fault("stalls-without-ack"):
                self.stalled = True
                return
        raise BrokenPipeError("nothing acknowledges the emulated shoe")

    def _discard(self) -> None:
        while self._read(0):
            pass

    def _await(self, seconds: float, *wanted: bytes) -> bytes:
        """The first of these that the host sends, or nothing."""
        # Longest first and with the poll among them, since one may hold the bytes of another.
        known = sorted(filter(None, {*wanted, self._host.poll}), key=len, reverse=True)
        pattern, heard = re.compile(b"|".join(map(re.escape, known))), b""
        deadline = time.monotonic() + seconds
        while True:
            left = deadline - time.monotonic()
            heard += self._read(max(left, 0))
            if answer := next((each for each in pattern.findall(heard) if each in wanted), b""):
                return bytes(answer)
            if left <= 0:
                return b""
