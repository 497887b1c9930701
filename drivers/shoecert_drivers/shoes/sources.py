"""Where a shoe's bytes come from: a live port, which is recorded first, or a capture."""

import math
import os
import re
import stat
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from shoecert_engine.errors import InputError

from ..files import BLOCK
from ..interrupts import held_interrupt
from ..journal import JournalWriter
from ..text import printable
from .base import ShoeProtocol
from .captures import (
    DECLARATIONS,
    SHOE,
    CaptureInfo,
    describe_capture,
    locate_cards,
    read_events,
    up_to_card,
)
from .events import ShoeEvent, count_cards
from .listener import LAST_READS, ShoeListener
from .port import is_url, line_settings

__all__ = ["CaptureInfo", "describe_capture", "is_live", "locate_cards", "read_events", "record_shoe"]

_POLL = 0.1
_STOPPED = "the operator stopped the recording"
_COM_PORT = re.compile(r"(\\\\\.\\)?COM\d+", re.IGNORECASE)


def is_live(source: str) -> bool:
    """True for a serial device or a pyserial URL, False for a file."""
    is_com_port = _COM_PORT.fullmatch(source)
    if is_url(source) or (is_com_port and os.name == "nt"):
        return True
    name = printable(source)
    try:
        mode = Path(source).stat().st_mode
    except PermissionError:
        raise InputError(f"shoe source {name} may not be read: get permission for its folder") from None
    except (OSError, ValueError):
        if is_com_port:
            return True
        if source.startswith("/dev/"):
            raise InputError(
                f"serial port {name} does not exist: plug the adapter in and check its name "
                "(those under /dev/serial/by-id survive a replug)"
            ) from None
        raise InputError(
            f"shoe source {name} does not exist: name a capture file, a serial port or socket://HOST:PORT"
        ) from None
    if stat.S_ISCHR(mode) or stat.S_ISREG(mode):
        return stat.S_ISCHR(mode)
    if stat.S_ISDIR(mode):
        raise InputError(f"shoe source {name or '.'} is a folder: name the capture file inside it")
    raise InputError(f"shoe source {name} is neither a file nor a serial port: save it to a file first")


def record_shoe(
    source: str,
    protocol: ShoeProtocol,
    journal_path: Path | None,
    *,
    count: int | None,
    idle: float | None,
    baud: int | None = None,
    line: str | None = None,
    listen_only: bool = False,
    declared: str = "undeclared",
    on_events: Callable[[list[ShoeEvent]], object] | None = None,
    on_open: Callable[[], object] | None = None,
    on_poll: Callable[[ShoeListener], object] | None = None,
    until: Callable[[], bool] | None = None,
    interrupt_ends: bool = False,
) -> None:
    """Record a live port until `count` physical cards, `idle` seconds of silence, or `until()` is true.

    A lost link is a gap, and counts as silence until it is back. Opening a port discards what waits in it,
    so drawing should start from `on_open`. `on_events` is given the events that replaying the journal will
    give. Ctrl-C ends the journal properly, and is raised again unless `interrupt_ends`.
    """
    _check_limits(count, idle, declared)
    settings = line_settings(protocol.line, baud, line)
    # A shoe that discloses late has drawn further cards by then, and stopping would make them unread.
    # A polled one may be in the middle of its answer.
    cut = count if protocol.discloses_late or protocol.poll_seconds else None
    cards = 0

    def report(events: list[ShoeEvent]) -> None:
        nonlocal cards
        if cut is not None:
            events = up_to_card(events, cut - cards)
        if count is not None:
            cards += count_cards(events)
        if events and on_events:
            on_events(events)

    def listen(listener: ShoeListener, interrupted: threading.Event) -> str:
        last_heard, last_reads = listener.clock.seconds, LAST_READS
        while count is None or cards < count:
            stopping = interrupted.is_set()
            if until and until():
                return "the run was complete"
            before, heard, was_connected = listener.bytes_read, listener.times_heard, listener.connected
            # A card takes at least a byte, so a read this short cannot run past the last card.
            report(listener.poll(0 if stopping else _POLL, min(count - cards, BLOCK) if count else BLOCK))
            if on_poll:
                on_poll(listener)
            last_reads -= stopping
            if stopping and (listener.bytes_read == before or not last_reads):
                return _STOPPED
            if listener.times_heard > heard:
                last_heard = listener.clock.seconds
            elif listener.lost_for_good:
                return "the shoe's pty was closed"
            elif idle is not None and listener.clock.seconds - last_heard >= idle:
                state = "the shoe was silent" if was_connected else "the link was down or silent"
                return f"{state} for {idle:g} seconds"
        return f"{count} cards were read"

    with ExitStack() as stack:
        listener = stack.enter_context(
            ShoeListener(source, protocol, None, line=settings, listen_only=listen_only)
        )
        if journal_path is not None:
            header = listener.metadata(declared)
            header[SHOE] |= {"count": cut} if cut else {}
            listener.journal = stack.enter_context(JournalWriter.create(journal_path, header))
        interrupted = stack.enter_context(held_interrupt()) if interrupt_ends else threading.Event()
        try:
            if on_open:
                on_open()
            ending = listen(listener, interrupted)
        except KeyboardInterrupt:
            report(listener.finish(_STOPPED))
            if not interrupt_ends:
                raise
        else:
            report(listener.finish(ending))


def _check_limits(count: int | None, idle: float | None, declared: str) -> None:
    if count is not None and count < 1:
        raise InputError(f"a count of {count} cards reads nothing: give 1 or more")
    if idle is not None and not 0 < idle < math.inf:
        raise InputError(f"an idle time of {idle:g} cannot be waited for: give a number of seconds above 0")
    if declared not in DECLARATIONS:
        raise InputError(f"a shoe cannot be declared as {declared!r}: use {', '.join(DECLARATIONS)}")
