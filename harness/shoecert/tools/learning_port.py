"""Hears an unknown shoe's decks on a live port, and keeps them in a journal. It never sends a byte."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from shoecert_drivers.closable import Closable
from shoecert_drivers.files import BLOCK
from shoecert_drivers.journal import END, NOTE, JournalWriter
from shoecert_drivers.shoes.base import LineSettings
from shoecert_drivers.shoes.baud_search import FASTEST_FIRST, BaudSearch, FoundRate
from shoecert_drivers.shoes.captures import SHOE
from shoecert_drivers.shoes.learning.baud_rate import seven_bit_framing, seven_bits
from shoecert_drivers.shoes.learning.readings import best_reading
from shoecert_drivers.shoes.port import LinkDown, Port, is_pty, is_url, line_settings

from .learning import MOST_BYTES, Heard

_SPARE = "spare cards"
"""The journal's source for bytes that belong to no deck."""
_PAUSE, _LONGEST_PAUSE_WAIT = 0.3, 2.0
_AFTER_SPARES = 5.0
_LONGEST_RUN = 10
"""In idle times. A shoe with a heartbeat is never silent."""
_LAST_READS = 16
UNKNOWN_RATE = (
    "The baud rate, which this source does not show. The file says {line}: give --baud if it is another."
)


class ShoeHearing(Closable):
    def __init__(
        self, source: str, baud: int | None, framing: str | None, idle: float, journal: Path, protocol: Path
    ) -> None:
        self.journal_path = journal
        self.decks: list[bytearray] = []
        self._source, self._framing, self._idle, self._protocol = source, framing, idle, protocol
        is_socket = source.lower().startswith("socket://")
        self.searches = baud is None and not is_socket
        self.line = line_settings(LineSettings(), FASTEST_FIRST[0] if self.searches else baud, framing)
        self.first_bytes = b""
        self._untold = [UNKNOWN_RATE.format(line=self.line)] if is_socket and baud is None else []
        self._spares = b""
        self._spares_due = self._strips_parity = False
        self._last_heard = time.monotonic()
        self._stack = ExitStack()
        self._journal: JournalWriter | None = None
        # An RFC 2217 server must be told the rate, which is no byte to the shoe.
        listen_only = not source.lower().startswith("rfc2217://")
        self._port = self._stack.enter_context(Port(source, self.line, listen_only=listen_only))

    def find_rate(self, on_try: Callable[[LineSettings], object]) -> bool:
        search = BaudSearch(self._port, self.line, self._idle)
        try:
            if found := search.run(on_try):
                self._adopt(found)
        finally:
            # The journal's header names the rate, so it begins only now.
            for trial in search.trials:
                if trial.data:
                    self.first_bytes = self.first_bytes or bytes(trial.data)
                    self._record(f"{_SPARE} at {trial.line}", bytes(trial.data))
        return found is not None

    def _adopt(self, found: FoundRate) -> None:
        self.line, self._spares = found.line, found.data
        if self._framing is None and (framing := seven_bit_framing(found.data)):
            # The port stays at 8N1, which hears the same bits.
            self.line, self._strips_parity = self.line.framed(framing), True
            self._spares = seven_bits(found.data)
        if is_pty(self._source) and not found.compared:
            self._untold.append(UNKNOWN_RATE.format(line=self.line))
        elif not found.certain:
            self._untold.append(f"That {self.line.baud} baud is exact: no text or checksum bears it out.")
        if self._framing is None and not self._strips_parity:
            self._untold.append("A parity bit after eight data bits, or a second stop bit. Both pass unseen.")

    def pass_over(self, wait: Callable[[], object]) -> None:
        """Bytes that come during `wait` belong to no deck."""
        with self._listening(_SPARE, bytearray()):
            wait()

    def hear_deck(self, wait: Callable[[], object]) -> None:
        """The bytes that come during `wait` are one deck."""
        self.decks.append(bytearray())
        with self._listening(SHOE, self.decks[-1]):
            wait()
        if self._journal:
            self._journal.mark(SHOE, NOTE, "the tech said that a deck was through")

    def hear_both_decks(self) -> None:
        """With nobody to say when a deck is through, listen until the bytes hold two, or stop coming."""
        self._spares_due = True
        self.decks.append(heard := bytearray(self._spares))
        if self._spares:
            self._record(SHOE, self._spares)
        began = tried_at = self._last_heard = time.monotonic()
        tried, enough_quiet = 0, self._idle
        with self._listening(SHOE, heard) as listening:
            while not listening.done():
                time.sleep(_PAUSE / 3)
                now = time.monotonic()
                quiet = now - self._last_heard
                if (quiet > enough_quiet and tried == len(heard)) or now - began > _LONGEST_RUN * self._idle:
                    return
                if len(heard) > tried and (quiet > _PAUSE or now - tried_at > _LONGEST_PAUSE_WAIT):
                    tried, reading = len(heard), best_reading([bytes(heard)])
                    if reading and len(reading.decks) == 2 and reading.is_whole and reading.is_shuffled:
                        if reading.decks[0].cards[0].part.start >= len(self._spares):
                            # A card that came after the decks must not spoil them.
                            self.decks[-1] = heard[:tried]
                            return
                        # The spare cards may have been a whole deck, with the shuffled one still to come.
                        enough_quiet = min(self._idle, _AFTER_SPARES)
                    else:
                        enough_quiet = self._idle
                    tried_at = time.monotonic()

    def heard(self) -> Heard:
        heard = Heard([bytes(deck) for deck in self.decks], self.line, self._untold)
        return replace(heard, spares_due=self._spares_due)

    @contextmanager
    def _listening(self, source: str, heard: bytearray) -> Iterator["Future[None]"]:
        stop = threading.Event()
        with ThreadPoolExecutor(1) as pool:
            listening = pool.submit(self._listen, source, heard, stop)
            try:
                yield listening
            finally:
                stop.set()
        listening.result()

    def _listen(self, source: str, heard: bytearray, stop: threading.Event) -> None:
        last_reads = _LAST_READS
        while last_reads and len(heard) < MOST_BYTES:
            stopping = stop.is_set()
            try:
                data = self._port.read(min(BLOCK, MOST_BYTES - len(heard)))
            except LinkDown:
                return
            if data:
                data = seven_bits(data) if self._strips_parity else data
                self._record(source, data)
                heard += data
                self._last_heard = time.monotonic()
            last_reads = last_reads - stopping if data or not stopping else 0

    def _record(self, source: str, data: bytes) -> None:
        """A run that hears nothing leaves no file."""
        if self._journal is None:
            header = {
                "transport": self._source if is_url(self._source) else f"serial {self._source}",
                "declared": "undeclared",
                "protocol": str(self._protocol),
                "options": {},
                "line": str(self.line),
            }
            self._journal = self._stack.enter_context(JournalWriter.create(self.journal_path, {SHOE: header}))
        self._journal.write(source, data)

    def close(self) -> None:
        with self._stack:
            if self._journal:
                self._journal.mark(SHOE, END, "the listening ended")
