"""Cuts a protocol file's frames out of a byte stream.

Start and end bytes may also occur inside a frame, and noise may look like a start. So a frame is taken only
when its checksum holds and a pattern matches it, and of two that overlap, the one that ends first. That
gives each card at its last byte, wherever the stream is cut into chunks.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from .events import BAD_CHECKSUM, Noise, Notice
from .frame_shape import FrameShape
from .frames import is_damaged_copy, is_glitch
from .grammar import Message

NO_CARD = Message(b"", Notice("the shoe answers that it has no card"), None, False)
"""Stands for what a polled shoe says outside any frame."""

_NOISE_PIECE = 256
_MOST_TRIES = 8
"""How many start bytes or end bytes inside one frame are allowed for."""

_Found = tuple[int, int, Message]


@dataclass(frozen=True)
class Framing:
    shape: FrameShape
    read: Callable[[bytes], Message | None]
    """None for bytes that are no sound frame, or that no pattern matches."""
    no_card: bytes = b""
    resends: bool = False
    """Whether the shoe sends a damaged frame again."""
    repeats: bool = False
    """Whether a frame that comes again counts once."""


class FrameCutter:
    def __init__(self, framing: Framing) -> None:
        self._framing, self._shape, self._read = framing, framing.shape, framing.read
        start = self._shape.start
        between = re.escape(framing.no_card) or (rb"[\r\n]" if start and start[0] not in b"\r\n" else b"")
        self._between = re.compile(b"(?:%s)+" % between) if between else None
        self._pending = self._last = b""
        self._in_long_noise = False

    def feed(self, data: bytes) -> list[Message | Noise]:
        tried, data = len(self._pending), self._pending + data
        first_frame = self._first_sized if self._shape.is_sized else self._first_delimited
        parts: list[Message | Noise] = []
        done = 0
        while True:
            if self._between and not self._in_long_noise and (skipped := self._between.match(data, done)):
                done = skipped.end()
                parts += [NO_CARD] if self._framing.no_card else []
            found = first_frame(data, done, tried)
            if found is None:
                break
            start, stop, message = found
            if start > done:
                parts += self._noise(data[done:start], message.data)
            parts.append(message)
            done, self._last, self._in_long_noise = stop, message.data, False
        # Cuts count from the start of the noise, so chunking cannot move them.
        if (
            surplus := max(len(data) - done - self._shape.longest - _NOISE_PIECE, 0)
            // _NOISE_PIECE
            * _NOISE_PIECE
        ):
            self._in_long_noise = True
            parts += self._noise(data[done : done + surplus], b"")
        self._pending = data[done + surplus :]
        return parts

    def finish(self) -> list[Noise]:
        noise = self._noise(self._pending, b"")
        self._pending, self._last, self._in_long_noise = b"", b"", False
        return noise

    def pause(self) -> list[Noise]:
        """`finish`, if what waits ends with a whole frame: a damaged one, or one that no pattern matches."""
        waiting = list(self._pieces(self._pending))
        return self.finish() if waiting and self._shape.payload(waiting[-1].data) is not None else []

    def _first_sized(self, data: bytes, done: int, tried: int) -> _Found | None:
        """Frames that end within `tried` bytes have been tried before."""
        shape, found, limit = self._shape, None, len(data)
        at = data.find(shape.start, done)
        while 0 <= at < limit:
            stop = at + shape.size_at(data, at)
            if tried < stop <= min(limit, at + shape.longest) and (message := self._read(data[at:stop])):
                found, limit = (at, stop, message), stop - 1
            at = data.find(shape.start, at + 1, limit)
        return found

    def _first_delimited(self, data: bytes, done: int, tried: int) -> _Found | None:
        shape = self._shape
        for stop in self._stops(data, max(done, tried - len(shape.end) - shape.after_end + 1)):
            for at in self._starts(data, done, stop):
                if message := self._read(data[at:stop]):
                    return at, stop, message
        return None

    def _stops(self, data: bytes, at: int) -> Iterator[int]:
        return self._shape.stops(data, at, len(data) - self._shape.after_end)

    def _starts(self, data: bytes, done: int, stop: int) -> list[int]:
        """Where a frame that stops here may start, earliest first. With no start bytes, that is after an end."""
        shape = self._shape
        mark, offset = (shape.start, 0) if shape.start else (shape.end, len(shape.end) + shape.after_end)
        least, before = max(done, stop - shape.longest), max(stop - shape.tail, 0)
        starts: list[int] = []
        while len(starts) < _MOST_TRIES and (at := data.rfind(mark, least, before)) >= 0:
            starts.append(at + offset)
            before = at + len(mark) - 1
        if not shape.start and least == done and not self._in_long_noise:
            starts.append(done)
        return starts[::-1]

    def _noise(self, data: bytes, following: bytes) -> list[Noise]:
        pieces = list(self._pieces(data))
        if self._in_long_noise or len(data) > _NOISE_PIECE:
            return pieces
        return [replace(each, harmless=self._hides_no_card(each.data, following)) for each in pieces]

    def _pieces(self, data: bytes) -> Iterator[Noise]:
        for offset in range(0, len(data), _NOISE_PIECE):
            yield from self._frames_in(data[offset : offset + _NOISE_PIECE])

    def _frames_in(self, noise: bytes) -> Iterator[Noise]:
        """The noise, with each whole frame in it as a piece of its own."""
        shape, done = self._shape, 0
        at = noise.find(shape.start)
        while 0 <= at < len(noise):
            if frame := self._whole_frame(noise, at):
                if at > done:
                    yield Noise(noise[done:at])
                yield Noise(frame, BAD_CHECKSUM if shape.sound_payload(frame) is None else "")
                done = at + len(frame)
            at = noise.find(shape.start, max(at + 1, done))
        if done < len(noise):
            yield Noise(noise[done:])

    def _whole_frame(self, noise: bytes, at: int) -> bytes | None:
        shape = self._shape
        stops = (
            [at + shape.size_at(noise, at)] if shape.is_sized else islice(self._stops(noise, at), _MOST_TRIES)
        )
        whole = [stop for stop in stops if stop <= len(noise) and shape.payload(noise[at:stop]) is not None]
        in_step = [stop for stop in whole if stop == len(noise) or noise.startswith(shape.start, stop)]
        # With no end bytes, any noise after a start byte would pass for a frame.
        likeliest = in_step or (whole if shape.end else [])
        return noise[at : likeliest[0]] if likeliest else None

    def _hides_no_card(self, noise: bytes, following: bytes) -> bool:
        framing, shape = self._framing, self._shape
        if is_glitch(noise) and 2 * len(noise) < len(following or self._last):
            return True
        if framing.repeats and is_damaged_copy(noise, self._last, following):
            return True
        if not (framing.resends and shape.checksum and following):
            return False
        payload = shape.payload(noise)
        same_payload = payload is not None and payload == shape.payload(following)
        # One byte of checksum is too often the same for two cards.
        same_checksum = (
            shape.checksum_as == "bytes"
            and shape.checksum_size > 1
            and (shape.stated_checksum(noise) == shape.stated_checksum(following))
        )
        return same_payload or same_checksum or is_damaged_copy(noise, following)
