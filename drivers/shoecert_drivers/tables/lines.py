"""Requests and replies as lines on a stream of bytes."""

import time
from contextlib import suppress
from typing import Protocol

from .channel import MAX_LINE, TableLost, no_reply, unasked
from .masking import Mask

_FLOOD_LINES = 20


class Stream(Protocol):
    def read(self, seconds: float) -> bytes | None:
        """None if nothing comes in this time, and no bytes at the end."""

    def write(self, data: bytes, seconds: float) -> None:
        """Raises `TimeoutError`. Any other failure shows in what is read."""

    def ending(self) -> str | None:
        """How the table ended, if it is known to have."""

    def close(self, patient: bool) -> None: ...


class LineChannel:
    """It reads only on demand, so a flood backs up in the table and not in memory."""

    def __init__(self, stream: Stream, timeout: float, mask: Mask) -> None:
        self._stream, self._timeout, self._mask = stream, timeout, mask
        self._has_ended = False

    def ask(self, request: bytes) -> bytes:
        self.listen(0)
        received, left = bytearray(), self._timeout
        deadline = time.monotonic() + left
        with suppress(TimeoutError):
            self._stream.write(request + b"\n", left)
            while left > 0 and (data := self._read(max(deadline - time.monotonic(), 0))):
                part, newline, rest = data.partition(b"\n")
                received += part
                if len(received) > MAX_LINE:
                    raise TableLost(f"the table sent a line over 1 MB: {self._quote(bytes(received))}")
                if newline:
                    reply = bytes(received).removesuffix(b"\r")
                    if rest:
                        raise self._stray(rest, f" after {self._quote(reply)}")
                    return reply
                left = deadline - time.monotonic()
        raise self._unanswered(bytes(received))

    def listen(self, seconds: float) -> None:
        if data := self._read(seconds):
            raise self._stray(data)

    def close(self, patient: bool) -> None:
        self._stream.close(patient)

    def _read(self, seconds: float) -> bytes | None:
        data = b"" if self._has_ended else self._stream.read(seconds)
        self._has_ended = data == b""
        return data

    def _stray(self, data: bytes, after: str = "") -> TableLost:
        what = "a flood of lines" if data.count(b"\n") >= _FLOOD_LINES else "a line"
        return unasked(what, self._quote(data) + after)

    def _unanswered(self, partial: bytes) -> TableLost:
        unfinished = f", leaving a line unfinished: {self._quote(partial)}" if partial else ""
        if ending := self._stream.ending():
            return TableLost(f"the table {ending}{unfinished}")
        if self._has_ended:
            return TableLost(f"the table closed its output{unfinished}")
        advice = "end each reply with a newline" if partial else "check that it flushes each reply"
        return no_reply(self._timeout, f"{unfinished}: {advice}")

    def _quote(self, data: bytes) -> str:
        return self._mask.quote(data.partition(b"\n")[0].removesuffix(b"\r"))
