"""A table that runs as a child process."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from shoecert_drivers.closable import Closable
from shoecert_engine.errors import InputError

from .masking import Mask
from .pipes import Pipes
from .process_tree import Guard, ProcessTree
from .stderr_log import StderrLog

_GRACE = 1.0
_GRACES_TO_FINISH = 5


def split_command(command: str, windows: bool = sys.platform == "win32") -> list[str]:
    """On Windows a backslash separates folders and an apostrophe is a letter, so only double quotes group."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if windows:
        lexer.escape, lexer.quotes = "", '"'
    try:
        words = list(lexer)
    except ValueError as error:
        raise InputError(
            f"the table's command {command!r} cannot be read ({str(error).lower()}): check its quotes"
        ) from None
    if not words or not words[0]:
        raise InputError("exec: names no command: write one after it, such as exec:python adapter.py")
    return words


class TableProcess:
    def __init__(self, command: str, stderr_path: Path, mask: Mask) -> None:
        words = split_command(command)
        self._log = StderrLog(stderr_path)
        self._stderr_path, self._mask = stderr_path, mask
        try:
            self._process = _start(words)
        except InputError:
            self._log.close()
            raise
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._stdin, self._stdout = self._process.stdin, self._process.stdout
        self._pipes = Pipes(self._stdin, self._stdout)
        self._tree = ProcessTree(self._process.pid)
        self._guard = _guarded(self._process.pid)
        self._closed = False
        self._log.follow(self._process.stderr)

    def read(self, seconds: float) -> bytes | None:
        if (data := self._pipes.read(seconds)) == b"":
            self._wait(_GRACE)  # The pipe closes a moment before there is an exit code.
        return data

    def write(self, data: bytes, seconds: float) -> None:
        self._pipes.write(data, seconds)

    def ending(self) -> str | None:
        code = self._process.poll()
        if code is None:
            return None
        self._log.wait()
        if code >= 0:
            return f"ended with exit code {code}"
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"

    def close(self, patient: bool) -> None:
        """A sound table gets the end of its input first, and a moment to finish by itself."""
        if self._closed:
            return
        self._closed = True
        self._pipes.close()
        try:
            self._tree.refresh()
            if patient:
                self._stdin.close()
                self._wait(_GRACE * _GRACES_TO_FINISH)
            self._tree.terminate(_GRACE / 2)
        finally:  # Also on a second Ctrl-C.
            self._tree.kill()
            self._wait(_GRACE)
            self._guard.close()
            self._log.close()
            self._mask_stderr()
            for pipe in (self._stdin, self._stdout):
                with suppress(OSError):
                    pipe.close()

    def _mask_stderr(self) -> None:
        """The table inherits the headers' variables, and may log them."""
        with suppress(OSError):
            kept = self._stderr_path.read_bytes()
            if (masked := self._mask.prose(kept)) != kept:
                self._stderr_path.write_bytes(masked)

    def _wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)


def _guarded(pid: int) -> Closable:
    """Until it is closed, it stops the table if shoecert is killed."""
    if sys.platform == "win32":
        from .windows_job import WindowsJob

        return WindowsJob(pid)
    return Guard(pid, _GRACE)


def _start(words: list[str]) -> "subprocess.Popen[bytes]":
    name, flags = words[0], 0
    try:
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
        # Windows finds npx.cmd and the like only by their full names.
        program = (shutil.which(name) if os.name == "nt" else None) or name
        return subprocess.Popen(
            [program, *words[1:]],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=flags,
        )
    except FileNotFoundError:
        cause, advice = "was not found", "check its name, and put a path with spaces in double quotes"
    except (OSError, ValueError) as error:
        cause = f"cannot be started ({getattr(error, 'strerror', None) or error})"
        advice = "name a program, with a script's interpreter first, as in exec:python adapter.py"
    raise InputError(f"the table's command {name!r} {cause}: {advice}")
