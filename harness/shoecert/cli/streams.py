"""The standard streams, set up so that no system, pipe or full disk changes what a run does."""

import io
import os
import sys
from typing import TextIO


class _Output(io.TextIOWrapper):
    """After a write has failed it discards the rest, so that the run goes on to its own end."""

    error: OSError | None = None

    def __init__(self, stream: TextIO) -> None:
        self._original, self._terminal = stream, _is_terminal(stream)
        # A pipe or a file gets the same bytes on every system.
        encoding, newline = (stream.encoding, None) if self._terminal else ("utf-8", "\n")
        by_line = self._terminal or stream is sys.stderr or bool(getattr(stream, "write_through", False))
        super().__init__(stream.buffer, encoding, "backslashreplace", newline, by_line)

    def isatty(self) -> bool:
        return self._terminal

    def write(self, text: str, /) -> int:
        try:
            super().write(text)
        except OSError as error:
            self._give_up(error)
        return len(text)

    def flush(self) -> None:
        try:
            super().flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self.error = error
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), self.fileno())


class _PipedInput(io.TextIOWrapper):
    def __init__(self, stream: TextIO) -> None:
        self._original = stream
        # An operator's note in another encoding must not end the run.
        super().__init__(stream.buffer, "utf-8-sig", "backslashreplace")

    def isatty(self) -> bool:
        return False


def set_up_streams() -> None:
    # A closed stream is opened on nothing, or the next file of evidence would be given its descriptor.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    if not _is_terminal(sys.stdin):
        sys.stdin = _PipedInput(sys.stdin)
    sys.stdout, sys.stderr = _Output(sys.stdout), _Output(sys.stderr)


def stdout_error() -> OSError | None:
    """Why stdout has stopped taking output, if it has."""
    return sys.stdout.error if isinstance(sys.stdout, _Output) else None


def _is_terminal(stream: TextIO) -> bool:
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # isatty() is true of NUL and of a COM port too, but only a console has a mode.
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return stream.isatty()
