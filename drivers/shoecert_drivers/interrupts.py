"""Ctrl-C, and the other signals that ask a program to stop."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]
stopping = threading.Event()
"""Once it is set, only Ctrl-C interrupts. `timeout` and a closing terminal both send their signal twice, and
the second must not cut the sealing short."""
terminated = threading.Event()
"""Set by any of them but Ctrl-C, after which nobody is there to answer a question."""


def stop_as_on_ctrl_c() -> None:
    """A signal that is ignored, as under `nohup`, stays so."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    sys.unraisablehook = _unraisable


def ignore_stop_signals() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def _interrupt(number: int, _: FrameType | None) -> None:
    if number != signal.SIGINT:
        terminated.set()
    if number == signal.SIGINT or not stopping.is_set():
        stopping.set()
        raise KeyboardInterrupt


def _unraisable(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an interrupt that falls in a finalizer. The run goes on, so the next signal must count."""
    if lost.exc_type is KeyboardInterrupt:
        stopping.clear()
    else:
        sys.__unraisablehook__(lost)


@contextmanager
def held_interrupt() -> Iterator[threading.Event]:
    """The first interrupt only sets the event, so that it cannot fall between a read and its report."""
    interrupted = threading.Event()
    handlers = {
        number: handler
        for number in (STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ())
        if callable(handler := signal.getsignal(number))
        and handler in (signal.default_int_handler, _interrupt)
    }

    def restore() -> None:
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def hold(number: int, frame: FrameType | None) -> None:
        with suppress(KeyboardInterrupt):
            handlers[number](number, frame)
        interrupted.set()
        restore()

    for number in handlers:
        signal.signal(number, hold)
    try:
        yield interrupted
    finally:
        restore()
