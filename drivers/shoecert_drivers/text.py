"""Opens files, turns their bytes into text, and escapes text for the terminal."""

import codecs
import gzip
import io
import re
import tomllib
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing
from decimal import Decimal
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, AnyStr, TextIO

from shoecert_engine.errors import InputError

BLOCK = 1 << 16
HEAD = 256
"""How many bytes tell UTF-16 and UTF-32 from the rest."""
ESCAPE = "shoecert-escape"
"""The error handler that turns bytes that do not decode into lone surrogates."""
DAMAGED_END = "\udcdc\udcdc"
"""How the text of a damaged archive ends."""

_SMALL_FILE = 16 << 20
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_NARROW = ("ascii", "utf-8", "cp1252")
_HIGH_BYTES = bytes(range(0x80, 0x100))
# From a byte that is not ASCII to the end of its line or JSON object.
_NOT_ASCII = re.compile(rb"([\x80-\xff]+)[^\r\n}]*")
# Invalid in UTF-8, UTF-16 and UTF-32, so a damaged archive ends in a line that nothing can take as whole.
_DAMAGE = b"\xdc" * 4
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)

# What a web page or a word processor leaves for a space.
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_TOML_TEXT_OR_BARE = re.compile(
    r"""#.*|"{3}(?:\\[\s\S]|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'.*?'|(?P<bare>[^#"']+)"""
)
_TOML_SLIPS = (
    (r"^\s*(```|~~~)", "Remove the lines that mark a block of code"),
    (r"""^[^#"']*[\u2018\u2019\u201c-\u201e]""", 'Write straight "quotes" for the curly ones'),
    (r'=\s*"[^"]*\\', "Put text that has a backslash, such as a Windows path, in 'single quotes'"),
    (r"=\s*(True|TRUE|False|FALSE)\b", "Write true and false in small letters"),
    (r"=\s*[0-9]+,[0-9]", "Write a number with a decimal point and no commas"),
    ("", 'Write each setting once, as name = value, with text in "quotes"'),
)


def _escape(error: UnicodeError) -> tuple[str, int]:
    """`surrogateescape`, extended to the low bytes that it refuses in broken UTF-16."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC80 | byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(ESCAPE, _escape)


def _encoding(data: bytes, candidates: tuple[str, ...]) -> str | None:
    import chardet

    return chardet.detect(data, include_encodings=candidates, compat_names=False)["encoding"]


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec of a stream that starts with `head`, or None if it is neither."""
    found = _encoding(head[: min(len(head), HEAD) // 4 * 4], _WIDE + _NARROW)
    return found if found in _WIDE else None


@lru_cache(maxsize=1 << 14)
def _narrow_encoding(sample: bytes) -> str:
    # Without the space, chardet may take the last bytes for a UTF-8 character that was cut off.
    return _encoding(sample + b" ", _NARROW) or "utf-8"


class _Stream(io.RawIOBase):
    """A file that is read from `pieces`. Closing it closes `source`."""

    def __init__(self, pieces: Generator[bytes, None, None], source: IO[bytes]) -> None:
        self._pieces, self._source, self._rest = pieces, source, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(filter(None, self._pieces), b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size

    def close(self) -> None:
        with closing(self._pieces), self._source:
            super().close()


def blocks(file: IO[AnyStr]) -> Iterator[AnyStr]:
    while block := file.read(BLOCK):
        yield block


def _unzipped(file: IO[bytes]) -> Generator[bytes, None, None]:
    """All that can be saved from a gzip file, then `_DAMAGE` if it is cut off or corrupt."""
    try:
        with gzip.GzipFile(fileobj=file) as archive:
            yield from iter(partial(archive.read1, io.DEFAULT_BUFFER_SIZE), b"")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        yield _DAMAGE


def _as_utf8(file: IO[bytes]) -> Generator[bytes, None, None]:
    """The encoding is detected wherever ASCII ends, and not once for the file.

    The first accent may come a million lines in, exports are joined, and a damaged line must spoil no other.
    """

    def recoded(part: re.Match[bytes]) -> bytes:
        return part[0].decode(_narrow_encoding(part[1]), ESCAPE).encode("utf-8", "surrogateescape")

    held = b""
    for block in blocks(file):
        data = held + block
        # A block may end inside a character.
        whole = data.rstrip(_HIGH_BYTES) or data[:-BLOCK]
        held = data[len(whole) :]
        yield whole if whole.isascii() else _NOT_ASCII.sub(recoded, whole)
    yield held if held.endswith(_DAMAGE) else _NOT_ASCII.sub(recoded, held)


def open_bytes(path: Path, what: str) -> io.BufferedReader:
    """Open a file for streaming, unpacking it if it is gzip. `what` names it in errors."""
    name = printable(str(path))
    try:
        if path.is_dir():
            raise InputError(f"{what} {name} is a folder: name a file inside it")
        file = path.open("rb")
        zipped = file.peek(3).startswith(b"\x1f\x8b\x08")
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{what} {name} does not exist: check the path") from None
    except PermissionError:
        raise InputError(f"{what} {name} may not be read: get read permission, or use a copy") from None
    except OSError as error:
        raise InputError(f"{what} {name} cannot be read ({error.strerror}): check the path") from None
    return io.BufferedReader(_Stream(_unzipped(file), file)) if zipped else file


def open_text(path: Path, what: str) -> TextIO:
    """Stream a text file. Bytes that do not decode arrive as lone surrogates and spoil only their line."""
    file = open_bytes(path, what)
    if wide := wide_encoding(file.peek(HEAD)):
        return io.TextIOWrapper(file, wide, ESCAPE)
    return io.TextIOWrapper(io.BufferedReader(_Stream(_as_utf8(file), file), BLOCK), "utf-8-sig", ESCAPE)


def read_text(path: Path, what: str) -> str:
    """The whole of a small file."""
    name = printable(str(path))
    with open_text(path, what) as file:
        text = file.read(_SMALL_FILE + 1)
    if text.endswith(DAMAGED_END):
        raise InputError(f"{what} {name} is a damaged gzip file: copy it again")
    if len(text) > _SMALL_FILE:
        raise InputError(f"{what} {name} is over {_SMALL_FILE >> 20} MB: check that it is the right file")
    return text


def plain_spaces(text: str) -> str:
    """`text` with an ordinary space for each no-break or typographic one."""
    return _ODD_SPACE.sub(" ", text)


def read_toml(path: Path, what: str) -> dict[str, Any]:
    """A TOML file, with every number that has a fraction as an exact `Decimal`."""
    text = read_text(path, what)
    if _ODD_SPACE.search(text):
        text = _TOML_TEXT_OR_BARE.sub(lambda part: plain_spaces(part[0]) if part["bare"] else part[0], text)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        lines = text.rstrip("\n").split("\n")
        reason = printable(str(error)).replace("end of document", f"line {len(lines)}")
        at = re.search(r"\(at line ([0-9]+)[^(]*$", reason)
        line = "".join(lines[int(at[1]) - 1 : int(at[1])]).strip()[:200] if at else ""
        cure = next(cure for slip, cure in _TOML_SLIPS if re.search(slip, line))
        shown = f" in `{printable(line[:60])}`" if line else ""
        raise InputError(
            f"{what} {printable(str(path))} is not valid TOML: {reason}{shown}. {cure}"
        ) from None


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
