"""The layout of a binary frame: start, length, payload, checksum and end."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from .checksums import Checksum, checksum_named

MOST_PAYLOAD = 1024
PARTS = ("start", "length", "payload", "end")


@dataclass(frozen=True)
class FrameShape:
    start: bytes = b""
    end: bytes = b""
    length_bytes: int = 0
    payload_bytes: int | None = None
    """The size of every payload, where that is fixed."""
    checksum: str | None = None
    byte_order: Literal["big", "little"] = "big"
    checksum_as: Literal["bytes", "hex"] = "bytes"
    checksum_covers: tuple[str, ...] = ("length", "payload")
    """A checksum that covers the end stands after it."""

    @cached_property
    def is_sized(self) -> bool:
        """Whether a frame's first bytes tell its size. If not, only its end bytes do."""
        return bool(self.length_bytes or self.payload_bytes)

    @cached_property
    def head(self) -> int:
        """How many bytes come before the payload."""
        return len(self.start) + self.length_bytes

    @cached_property
    def tail(self) -> int:
        """How many come after it."""
        return len(self.end) + self.checksum_size

    @cached_property
    def checksum_size(self) -> int:
        return self._sum.size * (2 if self.checksum_as == "hex" else 1) if self._sum else 0

    @cached_property
    def after_end(self) -> int:
        """How many bytes come after the end bytes."""
        return self.checksum_size if "end" in self.checksum_covers else 0

    @cached_property
    def longest(self) -> int:
        most = min(256**self.length_bytes - 1, MOST_PAYLOAD) if self.length_bytes else MOST_PAYLOAD
        return self.head + (self.payload_bytes or most) + self.tail

    @cached_property
    def _sum(self) -> Checksum | None:
        return checksum_named(self.checksum) if self.checksum else None

    def size_at(self, data: bytes, at: int) -> int:
        """The size of the frame that starts here, in a sized shape."""
        length = data[at + len(self.start) : at + self.head]
        return self.head + (self.payload_bytes or int.from_bytes(length, self.byte_order)) + self.tail

    def stops(self, data: bytes, at: int, limit: int) -> Iterator[int]:
        """Where a frame may stop, going by the end bytes that lie between these offsets."""
        while (at := data.find(self.end, at, max(limit, 0))) >= 0:
            yield at + len(self.end) + self.after_end
            at += 1

    def wrap(self, payload: bytes, damage: int = 0) -> bytes:
        """The payload's frame. The bits of `damage` are flipped in its checksum."""
        length = len(payload).to_bytes(self.length_bytes, self.byte_order) if self.length_bytes else b""
        checksum = self._checksum(length, payload, damage)
        tail = self.end + checksum if self.after_end else checksum + self.end
        return self.start + length + payload + tail

    def payload(self, frame: bytes) -> bytes | None:
        """None unless the bytes are laid out as one frame. The checksum is not tested."""
        size = len(frame)
        whole = (
            self.head + self.tail <= size <= self.longest
            and frame.startswith(self.start)
            and frame.endswith(self.end, 0, size - self.after_end)
            and (not self.is_sized or self.size_at(frame, 0) == size)
        )
        return frame[self.head : size - self.tail] if whole else None

    def sound_payload(self, frame: bytes) -> bytes | None:
        """None unless the bytes are one frame with a right checksum."""
        payload = self.payload(frame)
        if payload is None:
            return None
        due = self._checksum(frame[len(self.start) : self.head], payload)
        return payload if self.stated_checksum(frame) == due else None

    def stated_checksum(self, frame: bytes) -> bytes:
        stop = len(frame) - (0 if self.after_end else len(self.end))
        stated = frame[stop - self.checksum_size : stop]
        return stated.upper() if self.checksum_as == "hex" else stated

    def _checksum(self, length: bytes, payload: bytes, damage: int = 0) -> bytes:
        if self._sum is None:
            return b""
        parts = zip(PARTS, (self.start, length, payload, self.end), strict=True)
        value = self._sum.of(b"".join([part for name, part in parts if name in self.checksum_covers]))
        written = (value ^ damage).to_bytes(self._sum.size, self.byte_order)
        return written.hex().upper().encode() if self.checksum_as == "hex" else written
