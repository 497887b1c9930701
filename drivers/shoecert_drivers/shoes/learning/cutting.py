"""Cuts a whole capture into messages by a proposed framing, before any pattern is known."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..frame_shape import FrameShape
from ..frames import text_of

_LINE = re.compile(rb"[^\r\n]+[\r\n]*")
_MOST_ENDS = 4
"""How many end bytes inside one frame are allowed for."""


class Part(NamedTuple):
    start: int
    stop: int
    text: str | None
    """What a pattern is matched against. None for bytes that are no message."""


def encoding_of(shape: FrameShape | None) -> str:
    return "latin-1" if shape else "utf-8"


def cut(shape: FrameShape | None, data: bytes, at: int = 0) -> list[Part]:
    """The parts from byte `at` on. With no shape, they are lines."""
    if shape is None:
        return [Part(*line.span(), text) for line in _LINE.finditer(data, at) if (text := text_of(line[0]))]
    if not (shape.start or shape.end):
        # Nothing marks these frames, so they are counted back from the last.
        at += (len(data) - at) % shape.longest
    parts: list[Part] = []
    done = at
    while 0 <= (at := data.find(shape.start, at)) < len(data):
        frame = next(_frames_at(shape, data, at), None)
        if frame is None:
            at += 1
            continue
        parts += [*_stray(shape, data, done, at), frame]
        done = at = frame.stop
    return parts + _stray(shape, data, done, len(data))


def _frames_at(shape: FrameShape, data: bytes, at: int) -> Iterator[Part]:
    by_end = islice(shape.stops(data, at + shape.head, at + shape.longest), _MOST_ENDS)
    stops = [at + shape.size_at(data, at)] if shape.is_sized else by_end
    for stop in stops:
        if stop <= len(data) and (payload := shape.sound_payload(data[at:stop])) is not None:
            yield Part(at, stop, payload.decode("latin-1"))


def _stray(shape: FrameShape, data: bytes, start: int, stop: int) -> list[Part]:
    """The decoder passes over line ends between frames that start with something else."""
    between = data[start:stop].strip(b"\r\n" if shape.start[:1].strip(b"\r\n") else b"")
    return [Part(start, stop, None)] if between else []
