"""Keeps a table's stderr in a file of bounded size: its beginning and its end."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import IO

from shoecert_engine.errors import InputError

from ..files import BLOCK
from ..text import printable

KEPT = 256 << 10
"""Bytes kept at each end."""


class StderrLog:
    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("wb", buffering=0)
        except OSError as error:
            raise InputError(
                f"the table's stderr cannot be kept in {printable(str(path))} ({error.strerror}): "
                "choose a folder that can be written to"
            ) from None
        self._lock = threading.RLock()
        self._tail = bytearray()
        self._size = 0
        self._drainer: threading.Thread | None = None

    def follow(self, stream: IO[bytes]) -> None:
        self._drainer = threading.Thread(target=self._drain, args=(stream,), name="table_stderr", daemon=True)
        self._drainer.start()

    def wait(self) -> None:
        """Wait for the rest of what a table wrote before it ended."""
        if self._drainer:
            self._drainer.join(1)

    def close(self) -> None:
        self.wait()
        with self._lock, suppress(OSError, ValueError), self._file:
            unwritten = self._size - KEPT
            if unwritten > KEPT:
                self._file.write(f"\n[{unwritten - KEPT} bytes left out]\n".encode("ascii"))
            if unwritten > 0:
                self._file.write(self._tail[-unwritten:])

    def _drain(self, stream: IO[bytes]) -> None:
        with stream, suppress(OSError):
            while data := stream.read(BLOCK):
                with self._lock:
                    # A full disk must not stop the draining, or the table would block and look hung.
                    with suppress(OSError, ValueError):
                        if self._size < KEPT:
                            self._file.write(data[: KEPT - self._size])
                    self._size += len(data)
                    self._tail += data
                    del self._tail[:-KEPT]
