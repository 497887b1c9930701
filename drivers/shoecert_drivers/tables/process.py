"""A table that runs as a child process."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from shoecert_drivers.files import BLOCK
from shoecert_engine.errors import InputError

from .stderr_log import StderrLog


class ProcessTree:
    def __init__(self, root: int) -> None:
        self._root = root
        self._members: set[psutil.Process] = set()
        with suppress(psutil.Error):  # It may have ended already.
            self._members.add(psutil.Process(root))

    def refresh(self) -> None:
        """Note the descendants while their parents live. On POSIX, the child's session also holds its orphans."""
        for pid in psutil.pids() if os.name == "posix" else ():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self._root:
                    self._members.add(psutil.Process(pid))
        running = set()
        for member in self._members:
            with suppress(psutil.Error):
                family = (member, *member.children(recursive=True))
                running |= {each for each in family if _is_running(each)}
        self._members = running

    def terminate(self, timeout: float) -> None:
        self._stop(psutil.Process.terminate, timeout)

    def kill(self) -> None:
        self._stop(psutil.Process.kill, 2)

    def _stop(self, send: Callable[[psutil.Process], None], timeout: float) -> None:
        """`psutil.wait_procs` would take the child's exit code from its owner, and miss a late fork."""
        deadline, signalled = time.monotonic() + timeout, set[psutil.Process]()
        self.refresh()
        while self._members and time.monotonic() < deadline:
            for member in self._members - signalled:
                with suppress(psutil.Error):
                    send(member)
            signalled |= self._members
            time.sleep(0.005)
            self.refresh()


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


_GRACE = 1.0
_FATAL_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]
_running: list["TableProcess"] = []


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
    def __init__(self, command: str, stderr_path: Path) -> None:
        words = split_command(command)
        self._log = StderrLog(stderr_path)
        try:
            self._process = _start(words)
        except InputError:
            self._log.close()
            raise
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._stdin, self._stdout = self._process.stdin, self._process.stdout
        self._tree = ProcessTree(self._process.pid)
        _running.append(self)
        _swap_handlers(signal.SIG_DFL, _stop_all_and_exit)
        self._log.follow(self._process.stderr)

    def read(self) -> bytes:
        if not (data := self._stdout.read(BLOCK)):
            self._wait(_GRACE)  # The pipe closes a moment before there is an exit code.
        return data

    def write(self, data: bytes) -> None:
        while data:
            data = data[self._stdin.write(data) :]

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
        if self not in _running:
            return
        try:
            self._tree.refresh()
            if patient:
                self._stdin.close()
                self._wait(_GRACE)
            self._tree.terminate(_GRACE / 2)
        finally:  # Also on a second Ctrl-C.
            self._tree.kill()
            self._wait(_GRACE)
            _running.remove(self)
            if not _running:
                _swap_handlers(_stop_all_and_exit, signal.SIG_DFL)
            self._log.close()
            for pipe in (self._stdin, self._stdout):
                with suppress(OSError):
                    pipe.close()

    def _wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)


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


def _swap_handlers(old: object, new: "signal._HANDLER") -> None:
    """A program that handles or ignores a signal itself is left to do so."""
    if threading.current_thread() is threading.main_thread():
        for number in _FATAL_SIGNALS:
            if signal.getsignal(number) == old:
                signal.signal(number, new)


def _stop_all_and_exit(number: int, _: object) -> None:
    # An exception could be swallowed on its way up, so the signal keeps its usual effect.
    try:
        for table in list(_running):
            table.close(patient=False)
    finally:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
