"""Cuts a byte stream into messages and noise: frames with start and end bytes, or lines."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import xor
from typing import Generic, TypeVar

from rapidfuzz.distance import Levenshtein

from .base import Decoder
from .events import Noise, Notice, ShoeEvent

_NOISE_PIECE = 256
_MOST_HELD = 48
_GLITCH = re.compile(rb"[^\x02\x03\x05\x20-\x7e]{1,2}")


def xor_digits(data: bytes) -> bytes:
    """The XOR of the bytes, as two upper-case hex digits."""
    return b"%02X" % reduce(xor, data, 0)


def _noise(data: bytes) -> list[Noise]:
    """Cuts count from the start of the run, so chunking cannot move them."""
    pieces = (data[start : start + _NOISE_PIECE] for start in range(0, len(data), _NOISE_PIECE))
    return [Noise(piece) for piece in pieces if piece.strip()]


def is_glitch(noise: bytes) -> bool:
    """A byte or two that no message starts with or holds as text, as plugging in a cable gives."""
    return _GLITCH.fullmatch(noise.strip()) is not None


def is_damaged_copy(noise: bytes, *frames: bytes) -> bool:
    """Whether it is one of these frames again, but for one byte."""
    return any(frame and Levenshtein.distance(noise, frame, score_cutoff=1) <= 1 for frame in frames)


_Parsed = TypeVar("_Parsed")
IsHarmless = Callable[[bytes, bytes, bytes], bool]
"""Is given noise, and the sound frames before and after it. Those are empty at an end of the stream."""


class Framer(Generic[_Parsed]):
    """`pattern` matches one frame of at most `longest` bytes, with its start byte nowhere else in it.

    What `ignored` matches between frames is no noise. It too looks at no more than `longest` bytes.
    """

    def __init__(
        self,
        pattern: bytes,
        longest: int,
        parse: Callable[[bytes], _Parsed | Noise],
        is_harmless: IsHarmless,
        ignored: re.Pattern[bytes] | None = None,
    ) -> None:
        self._ignored = ignored
        self._copies = re.compile(b"(" + pattern + rb")\1*+")
        self._longest, self._parse, self._is_harmless = longest, parse, is_harmless
        self._pending = self._last = b""
        self._held: list[Noise] = []
        """Short noise waits for the next frame, which may show that it hides nothing."""

    def feed(self, data: bytes) -> list[tuple[_Parsed, int] | Noise]:
        """Each sound frame, parsed, with its number of copies in a row. All else is noise."""
        data = self._pending + data
        parts: list[tuple[_Parsed, int] | Noise] = []
        done = 0
        for match in self._copies.finditer(data):
            start, end = match.span()
            if start > done:
                parts += self._between(data[done:start])
            parsed, copies = self._parse(match[1]), (end - start) // len(match[1])
            if isinstance(parsed, Noise):
                parts += self._hold([parsed] * copies)
            else:
                parts += self._release(match[1]) if self._held else ()
                parts.append((parsed, copies))
                self._last = match[1]
            done = end
        rest = data[done:]
        if len(rest) > self._longest:
            noise, rest = self._past_ignored(rest, len(rest) - self._longest)
            surplus = max(len(rest) - self._longest, 0) // _NOISE_PIECE * _NOISE_PIECE
            parts += self._hold(noise + _noise(rest[:surplus]))
            rest = rest[surplus:]
        self._pending = rest
        return parts

    def finish(self) -> list[Noise]:
        noise = [*self._between(self._pending), *self._release(b"")]
        self._pending = self._last = b""
        return noise

    def _between(self, data: bytes) -> list[Noise]:
        noise, rest = self._past_ignored(data, len(data))
        return self._hold(noise + _noise(rest))

    def _past_ignored(self, data: bytes, before: int) -> tuple[list[Noise], bytes]:
        """The noise up to the last ignored message that starts before this offset, and the bytes after it."""
        noise: list[Noise] = []
        done = 0
        for match in self._ignored.finditer(data) if self._ignored else ():
            start, end = match.span()
            if start >= before:
                break
            if start > done:
                noise += _noise(data[done:start])
            done = end
        return noise, data[done:]

    def _hold(self, pieces: list[Noise]) -> list[Noise]:
        released = []
        for piece in pieces:
            self._held.append(piece)
            if sum(len(each.data) for each in self._held) > _MOST_HELD:
                released += self._held
                self._held, self._last = [], b""
        return released

    def _release(self, following: bytes) -> list[Noise]:
        held, self._held = self._held, []
        noise = b"".join(each.data for each in held)
        harmless = is_glitch(noise) or self._is_harmless(noise, self._last, following)
        return [replace(each, harmless=harmless) for each in held]


_LONGEST = 512
_REMEMBERED = 4096


def text_of(line: bytes) -> str:
    return line.strip().decode("utf-8", "surrogateescape").removeprefix("\ufeff")


class LineDecoder:
    """`read` gives a stripped line's event, always the same one, or None if the line is noise."""

    def __init__(self, read: Callable[[str], ShoeEvent | None]) -> None:
        self._read = read
        self._seen: dict[bytes, ShoeEvent] = {}
        self._pending = b""
        self._overlong = False

    def feed(self, data: bytes) -> list[ShoeEvent]:
        lines = (self._pending + data).replace(b"\r", b"\n").split(b"\n")
        rest = lines.pop()
        events: list[ShoeEvent] = []
        if lines and self._overlong:
            self._parse(lines.pop(0), events)
        try:
            events += list(map(self._seen.__getitem__, filter(None, lines)))
        except KeyError:
            for line in filter(None, lines):
                if event := self._seen.get(line):
                    events.append(event)
                else:
                    self._parse(line, events)
        self._pending = self._trim_noise(rest, events)
        return events

    def finish(self) -> list[ShoeEvent]:
        # The start of one code can be the whole of another, so an unended line is never looked up.
        rest, self._pending, self._overlong = self._pending.strip(), b"", False
        return [Noise(rest)] if rest else []

    def _trim_noise(self, line: bytes, events: list[ShoeEvent]) -> bytes:
        """Cut an overlong line down. Cuts count from its start, so chunking cannot move them."""
        while len(line) > _LONGEST:
            if noise := line[:_LONGEST].strip():
                events.append(Noise(noise))
                self._overlong = True
            line = line[_LONGEST:]
        return line

    def _parse(self, line: bytes, events: list[ShoeEvent]) -> None:
        line = self._trim_noise(line, events)
        overlong, self._overlong = self._overlong, False
        text = text_of(line)
        if not text:
            return
        event = None if overlong else self._read(text)
        if event is None:
            events.append(Noise(line.strip()))
            return
        events.append(event)
        if len(self._seen) < _REMEMBERED:
            self._seen[line] = event


TextDecoder = Callable[[Callable[[str], ShoeEvent | None]], Decoder]
"""Makes a decoder from a function that reads one message's text, as `LineDecoder` does."""


class LineCodes:
    """`code` gives the code in a stripped line, or None if it has none."""

    def __init__(self, code: Callable[[str], str | None], decoder: TextDecoder = LineDecoder) -> None:
        self._decoder = decoder(lambda text: Notice(found) if (found := code(text)) else None)

    def feed(self, data: bytes) -> list[str]:
        return [event.text for event in self._decoder.feed(data) if isinstance(event, Notice)]
