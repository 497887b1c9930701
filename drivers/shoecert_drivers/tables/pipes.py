"""Reads and writes a child's pipes with a time limit."""

import os
import queue
import select
import sys
import threading
import time
from contextlib import suppress
from typing import IO

from shoecert_drivers.files import BLOCK

_TRIES_BEFORE_SLEEP = 200


class ThreadedPipes:
    """For Windows, which cannot put a time limit on a pipe. The hand-overs make it several times slower."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self._unwritten: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._unread: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._may_read = threading.Semaphore()
        self._closed = False
        for work, pipe in ((self._write_all, stdin), (self._read_all, stdout)):
            threading.Thread(target=work, args=(pipe,), name=f"table{work.__name__}", daemon=True).start()

    def read(self, seconds: float) -> bytes | None:
        try:
            data = self._unread.get(timeout=seconds)
        except queue.Empty:
            return None
        self._may_read.release()
        return data

    def write(self, data: bytes, seconds: float) -> None:
        self._unwritten.put(data)

    def close(self) -> None:
        self._closed = True
        self._unwritten.put(None)
        self._may_read.release()

    def _write_all(self, pipe: IO[bytes]) -> None:
        with suppress(OSError, ValueError):
            while data := self._unwritten.get():
                while data:
                    data = data[pipe.write(data) :]

    def _read_all(self, pipe: IO[bytes]) -> None:
        with suppress(OSError, ValueError):
            while self._may_read.acquire() and not self._closed and (data := pipe.read(BLOCK)):
                self._unread.put(data)
        self._unread.put(b"")


if sys.platform == "win32":
    Pipes = ThreadedPipes
else:

    class Pipes:
        def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
            self._stdin, self._stdout = stdin.fileno(), stdout.fileno()
            os.set_blocking(self._stdin, False)
            self._writable, self._readable = select.poll(), select.poll()
            self._writable.register(self._stdin, select.POLLOUT)
            self._readable.register(self._stdout, select.POLLIN)

        def read(self, seconds: float) -> bytes | None:
            # A quick table answers sooner than a sleeping processor wakes, which was a sixth of an exchange.
            for _ in range(_TRIES_BEFORE_SLEEP if seconds else 0):
                if self._readable.poll(0):
                    return os.read(self._stdout, BLOCK)
                os.sched_yield()
            return os.read(self._stdout, BLOCK) if self._readable.poll(seconds * 1000) else None

        def write(self, data: bytes, seconds: float) -> None:
            deadline = time.monotonic() + seconds
            while data:
                try:
                    data = data[os.write(self._stdin, data) :]
                except BlockingIOError:
                    if not self._writable.poll(max(deadline - time.monotonic(), 0) * 1000):
                        raise TimeoutError from None
                except BrokenPipeError:
                    return

        def close(self) -> None:
            """It holds nothing of its own."""
