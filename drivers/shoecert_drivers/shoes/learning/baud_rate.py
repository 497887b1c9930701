"""Tells from a few bytes whether a port is set to the shoe's baud rate, with no protocol known.

A port that is too fast samples each bit twice or more, so its bytes never have four bits in a row that
alternate. One that is too slow gives bytes that only text or a checksum can tell from the real ones. So the
rates are tried from the fastest down.
"""

import re
from collections import Counter
from enum import Enum

from .shapes import has_checksum

SAMPLE_BYTES = 96
"""No sample needs more."""
_LEAST_TEXT, _LEAST_BINARY = 24, 48
_LEAST_FRAMES = 5
_TEXT = re.compile(rb"[\x02\x03\t\r\n -~]")
_SEVEN_BITS = bytes(byte & 0x7F for byte in range(256))
_ALTERNATING = frozenset(byte for byte in range(256) if re.search("0101|1010", f"{byte:08b}0"))
"""With the start bit, which comes before the lowest."""


class Look(Enum):
    GARBLED, POSSIBLE, CERTAIN = range(3)


def look_of(data: bytes) -> Look | None:
    """None while more bytes are needed."""
    if len(data) >= _LEAST_TEXT and (_is_text(data) or seven_bit_framing(data)):
        return Look.CERTAIN
    if len(data) < _LEAST_BINARY:
        return None
    if sum(byte in _ALTERNATING for byte in data) <= len(data) // _LEAST_BINARY:
        return Look.GARBLED
    if has_checksum(data, _LEAST_FRAMES):
        return Look.CERTAIN
    if len(data) < SAMPLE_BYTES:
        return None
    return Look.POSSIBLE if _recurs(data[:SAMPLE_BYTES]) else Look.GARBLED


def _is_text(data: bytes) -> bool:
    """A digit is in nearly every text about cards, and in no garbling of bits sampled twice."""
    counts = Counter(data)
    is_marked = any(byte in counts for byte in b"\r\n\x03") and counts.most_common(1)[0][1] >= 3
    has_digits = sum(byte in counts for byte in b"0123456789") >= (1 if is_marked else 4)
    has_words = len(re.findall(rb"\w", data)) >= len(data) / 3
    return has_digits and has_words and len(_TEXT.findall(data)) >= 0.9 * len(data)


def _recurs(data: bytes) -> bool:
    """Random bytes would take about 80 values in 96."""
    return len(set(data)) <= 68


def seven_bit_framing(data: bytes) -> str | None:
    """7E1, 7O1 or 7N2, if the bytes are text with a parity bit or a stop bit read as the eighth."""
    if _is_text(data) or not _is_text(seven_bits(data)):
        return None
    fitting = {
        "7E1": sum(byte.bit_count() % 2 == 0 for byte in data),
        "7O1": sum(byte.bit_count() % 2 == 1 for byte in data),
        "7N2": sum(byte > 0x7F for byte in data),
    }
    return next((framing for framing, count in fitting.items() if count >= 0.95 * len(data)), None)


def seven_bits(data: bytes) -> bytes:
    return data.translate(_SEVEN_BITS)


def are_alike(one: bytes, other: bytes) -> bool:
    """Whether two samples look like one stream. At two rates, they show that the rate makes no difference."""
    values, other_values = set(one), set(other)
    return sum(byte in other_values for byte in one) > 0.6 * len(one) and (
        sum(byte in values for byte in other) > 0.6 * len(other)
    )
