"""Turns the bytes of every file into text, and escapes text for the terminal."""

import codecs
import io
import re
from itertools import islice
from pathlib import Path
from typing import IO, TextIO

from shoecert_engine.errors import InputError

from .files import BLOCK, DAMAGE, blocks, open_bytes

ESCAPE = "shoecert-escape"
"""The error handler that turns bytes that do not decode into lone surrogates."""
SAMPLE = 256
"""How many bytes the encoding is detected from. With few, damage further on cannot change the answer."""

_SMALL_FILE = 16 << 20
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_ENCODINGS = ("utf-8", "utf-8-sig", "cp1252", *_WIDE)
_NOT_ASCII = re.compile(rb"[^\x01-\x7f]")
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)

# What a web page or a word processor leaves for a space.
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")


def _escape(error: UnicodeError) -> tuple[str, int]:
    """`surrogateescape`, extended to the low bytes that it refuses in broken UTF-16."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC80 | byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(ESCAPE, _escape)


def _encoding(file: IO[bytes]) -> str:
    """Detected where plain ASCII ends, since the first accent may come thousands of lines in."""
    for block in islice(blocks(file), _SMALL_FILE // BLOCK):
        if (b"\0" in block or not block.isascii()) and (first := _NOT_ASCII.search(block)):
            import chardet

            sample = (block + file.read(SAMPLE))[: first.start() + SAMPLE]
            return (
                chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
                or "utf-8"
            )
    return "utf-8"


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec of a stream that starts with `head`, or None if it is neither."""
    found = _encoding(io.BytesIO(head[:SAMPLE]))
    return found if found in _WIDE else None


def open_text(path: Path, what: str) -> TextIO:
    """Stream a text file. Bytes that do not decode arrive as lone surrogates and affect only their line."""
    with open_bytes(path, what) as file:
        encoding = _encoding(file)
    return io.TextIOWrapper(open_bytes(path, what), encoding, ESCAPE)


def read_text(path: Path, what: str) -> str:
    """The whole of a small file. It is read once, so it may be a pipe."""
    name = printable(str(path))
    with open_bytes(path, what) as file:
        data = file.read(_SMALL_FILE + 1)
    if data.endswith(DAMAGE):
        raise InputError(f"{what} {name} is a damaged gzip file: copy it again")
    if len(data) > _SMALL_FILE:
        raise InputError(f"{what} {name} is over {_SMALL_FILE >> 20} MB: check that it is the right file")
    return io.TextIOWrapper(io.BytesIO(data), _encoding(io.BytesIO(data)), ESCAPE).read()


def plain_spaces(text: str) -> str:
    """`text` with an ordinary space for each no-break or typographic one."""
    return _ODD_SPACE.sub(" ", text)


def check_format(value: object, what: str, newest: int = 1) -> None:
    """Refuse a `format` that this release cannot read. None stands for absent, which means 1."""
    if value is None:
        return
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        shown = repr(value) if isinstance(value, str) else str(value)
        raise InputError(
            f"{what} gives its format as {printable(shown[:40])}: write a whole number, such as {newest}"
        )
    if value > newest:
        raise InputError(
            f"{what} is in format {value}, and this shoecert reads up to format {newest}: upgrade shoecert"
        )


def printable(text: str) -> str:
    """`text` with control, direction and surrogate characters written as visible escapes."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode("ascii"), text)
