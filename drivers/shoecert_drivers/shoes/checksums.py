"""The checksums that a protocol file can name: a few sums, and the catalogue of CRCs."""

from collections.abc import Callable
from functools import reduce
from operator import xor
from typing import NamedTuple

from crccheck.crc import ALLCRCCLASSES

from shoecert_engine.errors import InputError, did_you_mean


class Checksum(NamedTuple):
    size: int
    """In bytes."""
    of: Callable[[bytes], int]


_SUMS = {
    "xor": Checksum(1, lambda data: reduce(xor, data, 0)),
    "sum8": Checksum(1, lambda data: sum(data) & 0xFF),
    "sum8-negated": Checksum(1, lambda data: -sum(data) & 0xFF),
    "sum8-inverted": Checksum(1, lambda data: ~sum(data) & 0xFF),
    "sum16": Checksum(2, lambda data: sum(data) & 0xFFFF),
}
_BY_NAME = _SUMS | {
    name.lower(): Checksum(crc.bytewidth(), crc.calc) for crc in ALLCRCCLASSES for name in crc._names
}
_COMMON_CRCS = (
    *("crc-8/smbus", "crc-8/maxim-dow", "crc-16/modbus", "crc-16/xmodem", "crc-16/ibm-3740"),
    *("crc-16/kermit", "crc-16/arc", "crc-16/ibm-sdlc", "crc-32/iso-hdlc"),
)
CHECKSUM_NAMES = tuple(
    dict.fromkeys([*_SUMS, *_COMMON_CRCS, *(crc._names[0].lower() for crc in ALLCRCCLASSES if crc._names)])
)
"""One name for each checksum, the commonest first."""


def checksum_named(name: str) -> Checksum:
    """Any of the catalogue's names for a CRC will do, in either case."""
    if found := _BY_NAME.get(name.strip().lower()):
        return found
    raise InputError(
        f"there is no checksum {name[:40]!r}{did_you_mean(name.lower(), _BY_NAME)}: "
        f"write {', '.join(_SUMS)}, or a CRC's catalogue name such as crc-16/xmodem"
    )
