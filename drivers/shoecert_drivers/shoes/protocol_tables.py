"""The [frame] and [host] tables of a protocol file."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from shoecert_engine.errors import InputError, did_you_mean

from ..text import printable
from .checksums import checksum_named
from .frame_shape import MOST_PAYLOAD, PARTS, FrameShape

FRAME_KEYS = (
    *("start", "end", "length_bytes", "payload_bytes"),
    *("checksum", "byte_order", "checksum_as", "checksum_covers"),
)
HOST_KEYS = ("ack", "nak", "poll", "poll_seconds", "no_card")

_MOST_BYTES = 64
_POLL_SECONDS = Decimal("0.1")
_FASTEST_POLL, _SLOWEST_POLL = Decimal("0.001"), 10


class HostBytes(NamedTuple):
    ack: bytes = b""
    nak: bytes = b""
    poll: bytes = b""
    poll_seconds: float = float(_POLL_SECONDS)
    no_card: bytes = b""


class _Table:
    def __init__(self, title: str, table: object, keys: Collection[str]) -> None:
        self._title = title
        if not isinstance(table, dict):
            raise InputError(f"write [{title}] once, on a line of its own, with its keys below it")
        self.values: Mapping[str, Any] = table
        for key in table:
            if key not in keys:
                hint = did_you_mean(key, keys) or (
                    f": its keys are {', '.join(keys)}, and any other belongs above the first [heading]"
                )
                raise InputError(f"[{title}] has no key '{printable(key[:60])}'{hint}")

    def wrong(self, key: str, right: str) -> InputError:
        return InputError(f"write {key} in [{self._title}] as {right}")

    def hex(self, key: str) -> bytes:
        try:
            data = bytes.fromhex(re.sub(r"0[xX]|\\x|[\s,]", " ", self.values.get(key, "")))
        except (TypeError, ValueError):
            raise self.wrong(key, 'bytes in hex, two digits each and in quotes, such as "AA 55"') from None
        if len(data) > _MOST_BYTES:
            raise self.wrong(key, f"{_MOST_BYTES} bytes at most")
        return data

    def number(self, key: str, most: int) -> int:
        value = self.values.get(key, 0)
        if type(value) is not int or not 0 <= value <= most:
            raise self.wrong(key, f"a whole number up to {most:,}, with no quotes")
        return value

    def choice(self, key: str, *choices: str) -> Any:
        value = self.values.get(key, choices[0])
        if not isinstance(value, str) or value.lower() not in choices:
            raise self.wrong(key, " or ".join(f'"{choice}"' for choice in choices))
        return value.lower()


def read_frame(table: object) -> FrameShape:
    frame = _Table("frame", table, FRAME_KEYS)
    checksum = frame.values.get("checksum", "none")
    if not isinstance(checksum, str):
        raise frame.wrong("checksum", 'a name in quotes, such as "xor" or "crc-16/xmodem"')
    if has_checksum := checksum.lower() != "none":
        checksum_named(checksum)
    covers = frame.values.get("checksum_covers", ["length", "payload"])
    if not (isinstance(covers, list) and "payload" in covers and all(part in PARTS for part in covers)):
        raise frame.wrong("checksum_covers", 'a list of "payload" and any of "start", "length" and "end"')
    shape = FrameShape(
        frame.hex("start"),
        frame.hex("end"),
        frame.number("length_bytes", 4),
        frame.number("payload_bytes", MOST_PAYLOAD) or None,
        checksum if has_checksum else None,
        frame.choice("byte_order", "big", "little"),
        frame.choice("checksum_as", "bytes", "hex"),
        tuple(covers),
    )
    if shape.length_bytes and shape.payload_bytes:
        raise InputError("[frame] has both length_bytes and payload_bytes: keep one")
    if not (shape.end or shape.is_sized):
        raise InputError("[frame] does not say where a frame ends: add end, length_bytes or payload_bytes")
    if not (shape.start or shape.end or shape.payload_bytes):
        raise InputError('[frame] does not say where a frame starts: add start, such as start = "02"')
    return shape


def read_host(table: object, shape: FrameShape | None) -> HostBytes:
    host = _Table("host", table, HOST_KEYS)
    seconds = host.values.get("poll_seconds", _POLL_SECONDS)
    if type(seconds) not in (int, Decimal) or not (
        Decimal(seconds).is_finite() and _FASTEST_POLL <= seconds <= _SLOWEST_POLL
    ):
        raise host.wrong("poll_seconds", f"a number from {_FASTEST_POLL} to {_SLOWEST_POLL}, with no quotes")
    found = HostBytes(host.hex("ack"), host.hex("nak"), host.hex("poll"), float(seconds), host.hex("no_card"))
    for key in ("poll_seconds", "no_card"):
        if key in host.values and not found.poll:
            raise InputError(f'[host] has {key} and no poll: add one, such as poll = "05"')
    if found.ack and found.ack == found.nak:
        raise InputError("[host] has the same bytes for ack and nak: correct one")
    start = shape.start if shape else b""
    if found.no_card and (found.no_card.startswith(start) or start.startswith(found.no_card)):
        raise InputError(
            "no_card in [host] is for bytes that cannot start a frame: match a line or a frame with ignore"
        )
    return found
