"""Opens the files that users name, packed with gzip or not."""

import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, AnyStr

from shoecert_engine.errors import InputError

BLOCK = 1 << 16
DAMAGE = b"\xdc\xdc\xdc\xdc\x81\x81"
"""Ends a damaged archive. It is text in no encoding that is read, so the last line never looks whole."""


class _Unzipped(io.RawIOBase):
    """Gives all that can be saved from a gzip file, then `DAMAGE` if it is cut off or corrupt."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._file = file
        self._source: io.BufferedIOBase = gzip.GzipFile(fileobj=file)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._source.readinto1(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            self._source = io.BytesIO(DAMAGE)
            return self._source.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()


def open_bytes(path: Path, what: str) -> io.BufferedReader:
    """Open a file for streaming, unpacking it if it is gzip. `what` names it in errors."""
    try:
        if path.is_dir():
            raise InputError(f"{what} {path} is a folder: name a file inside it")
        file = path.open("rb")
        zipped = file.peek(3).startswith(b"\x1f\x8b\x08")
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{what} {path} does not exist: check the path") from None
    except PermissionError:
        raise InputError(f"{what} {path} may not be read: get read permission, or use a copy") from None
    except OSError as error:
        raise InputError(f"{what} {path} cannot be read ({error.strerror}): check the path") from None
    return io.BufferedReader(_Unzipped(file)) if zipped else file


def blocks(file: IO[AnyStr]) -> Iterator[AnyStr]:
    while block := file.read(BLOCK):
        yield block


def bounded_lines(file: IO[AnyStr], limit: int) -> Iterator[AnyStr | None]:
    """Each line, or None for one that is over `limit` with its line end."""
    while line := file.readline(limit + 1):
        if len(line) <= limit:
            yield line
            continue
        while line and line[-1:] not in ("\n", b"\n"):
            line = file.readline(limit)
        yield None
