"""Turns a protocol file's lines or frames into events, into codes to enrol, and into the host's answers."""

from collections.abc import Callable, Sequence
from typing import Protocol

from .base import Received, Receiver
from .events import BAD_CHECKSUM, Noise, Notice, ShoeEvent, count_cards
from .frame_shape import FrameShape
from .frames import LineDecoder
from .grammar import Message

_ANSWERS_POLLS = Notice("the shoe answers its polls")


class Cutter(Protocol):
    def feed(self, data: bytes) -> Sequence[Message | Noise]: ...

    def finish(self) -> Sequence[Message | Noise]: ...

    def pause(self) -> Sequence[Message | Noise]:
        """The line has paused."""


class LineCutter:
    def __init__(self, read: Callable[[str], Message | None]) -> None:
        self._read = read
        self._lines = LineDecoder(self._known)

    def feed(self, data: bytes) -> list[Message | Noise]:
        return self._parts(self._lines.feed(data))

    def finish(self) -> list[Message | Noise]:
        return self._parts(self._lines.finish())

    def pause(self) -> list[Message | Noise]:
        return []

    def _known(self, text: str) -> Notice | None:
        return Notice(text) if self._read(text) else None

    def _parts(self, lines: list[ShoeEvent]) -> list[Message | Noise]:
        parts = [self._read(line.text) if isinstance(line, Notice) else line for line in lines]
        return [part for part in parts if isinstance(part, Message | Noise)]


class _Unrepeated:
    """Leaves out a numbered message that comes again, and the further `copies` of any other."""

    def __init__(self, cutter: Cutter, copies: int) -> None:
        self._cutter, self._copies = cutter, copies
        self._last: bytes | None = None
        self._copies_due = 0

    def _new(self, data: bytes) -> list[Message | Noise]:
        new = []
        for part in self._cutter.feed(data):
            if isinstance(part, Message):
                if part.data == self._last and (part.numbered or self._copies_due > 0):
                    self._copies_due -= 1
                    continue
                # A status message may come between a card and its repeat.
                if part.numbered or not isinstance(part.event, Notice):
                    self._last, self._copies_due = part.data, self._copies - 1
            new.append(part)
        return new


class MessageDecoder(_Unrepeated):
    """A polled shoe answers several times a second that nothing is new, and only the first is a notice."""

    def __init__(self, cutter: Cutter, copies: int, polled: bool) -> None:
        super().__init__(cutter, copies)
        self._polled, self._has_answered = polled, False

    def feed(self, data: bytes) -> list[ShoeEvent]:
        events: list[ShoeEvent] = []
        for part in self._new(data):
            if isinstance(part, Noise):
                events.append(part)
            elif not (self._polled and isinstance(part.event, Notice)):
                events.append(part.event)
            elif not self._has_answered:
                self._has_answered = True
                events.append(_ANSWERS_POLLS)
        return events

    def finish(self) -> list[ShoeEvent]:
        # The last message is kept: a shoe sends it again if the link broke before its acknowledgement.
        return [part for part in self._cutter.finish() if isinstance(part, Noise)]


class MessageCodes(_Unrepeated):
    def feed(self, data: bytes) -> list[str]:
        return [part.code for part in self._new(data) if isinstance(part, Message) and part.code]


class MessageReceiver(Receiver):
    def __init__(self, cutter: Cutter, shape: FrameShape | None, ack: bytes, nak: bytes) -> None:
        self._cutter, self._shape, self._ack, self._nak = cutter, shape, ack, nak

    def feed(self, data: bytes) -> list[Received]:
        return self._received(self._cutter.feed(data))

    def quiet(self) -> list[Received]:
        return self._received(self._cutter.pause())

    def _received(self, parts: Sequence[Message | Noise]) -> list[Received]:
        received = []
        for part in parts:
            if isinstance(part, Message):
                if part.data:
                    has_card = count_cards([part.event]) > 0
                    received.append(Received(part.data, True, self._ack, self._nak, has_card))
            elif self._shape and self._shape.payload(part.data) is not None:
                # A sound frame that no pattern matches is acknowledged, or the shoe would send nothing else.
                sound = part.reason != BAD_CHECKSUM
                received.append(Received(part.data, sound, self._ack, self._nak, has_card=False))
        return received
