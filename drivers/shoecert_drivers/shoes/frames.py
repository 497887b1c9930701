"""Cuts a byte stream into frames and noise, for the protocols that have start and end bytes."""

import re
from collections.abc import Callable
from functools import reduce
from operator import xor
from typing import Generic, TypeVar

from .events import Noise

_NOISE_PIECE = 256


def xor_digits(data: bytes) -> bytes:
    """The XOR of the bytes, as two upper-case hex digits."""
    return b"%02X" % reduce(xor, data, 0)


def _noise(data: bytes) -> list[Noise]:
    """Cuts count from the start of the run, so chunking cannot move them."""
    pieces = (data[start : start + _NOISE_PIECE] for start in range(0, len(data), _NOISE_PIECE))
    return [Noise(piece) for piece in pieces if piece.strip()]


_Parsed = TypeVar("_Parsed")


class Framer(Generic[_Parsed]):
    """`pattern` matches one frame of at most `longest` bytes, with its start byte nowhere else in it."""

    def __init__(self, pattern: bytes, longest: int, parse: Callable[[bytes], _Parsed | Noise]) -> None:
        self._copies = re.compile(b"(" + pattern + rb")\1*+")
        self._longest, self._parse = longest, parse
        self._pending = b""

    def feed(self, data: bytes) -> list[tuple[_Parsed, int] | Noise]:
        """Each sound frame, parsed, with its number of copies in a row. All else is noise."""
        data = self._pending + data
        parts: list[tuple[_Parsed, int] | Noise] = []
        done = 0
        for match in self._copies.finditer(data):
            start, end = match.span()
            if start > done:
                parts += _noise(data[done:start])
            parsed, copies = self._parse(match[1]), (end - start) // len(match[1])
            parts += [parsed] * copies if isinstance(parsed, Noise) else [(parsed, copies)]
            done = end
        surplus = max(len(data) - done - self._longest, 0) // _NOISE_PIECE * _NOISE_PIECE
        if surplus:
            parts += _noise(data[done : done + surplus])
        self._pending = data[done + surplus :]
        return parts

    def finish(self) -> list[Noise]:
        rest, self._pending = self._pending, b""
        return _noise(rest)
