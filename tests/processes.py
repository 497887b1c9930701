"""Runs shoecert as a program, for what cannot be seen inside the tests' own process."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses signals and a shell's redirections")
SHOECERT = (sys.executable, "-m", "shoecert")


def wait_until(condition):
    """For an event that nothing announces. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def still_running(processes):
    """Those that do not end. They are killed, so that a failing test leaves none."""

    def running():
        found = []
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                found += [process] * (process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
        return found

    wait_until(lambda: not running())
    for process in (left := running()):
        process.kill()
    return left


@contextmanager
def started(*arguments, ignoring=(), **options):
    """The process has a group of its own, and ignores just the signals named."""

    def set_signals():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN if number in ignoring else signal.SIG_DFL)

    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
    command = [*SHOECERT, *map(str, arguments)]
    with subprocess.Popen(
        command, encoding="utf-8", start_new_session=True, preexec_fn=set_signals, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(stream, text):
    assert any(text in line for line in stream), f"it ended before it said {text!r}"
