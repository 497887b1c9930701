"""Reads the shoe and the feed on threads of their own, so that nothing is lost while a question waits."""

import math
import queue
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.logs.exact_json import is_object
from shoecert_drivers.logs.feed import Feed
from shoecert_drivers.logs.feed_file import POLL
from shoecert_drivers.logs.feed_text import SOURCE
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_drivers.shoes.listener import LAST_READS, ListeningClock, ShoeListener

_POLL_SECONDS = 0.05


class Pace(NamedTuple):
    poll: float = _POLL_SECONDS
    """The seconds for which a link is waited on, between looks at whether the watch has ended."""
    file_poll: float = POLL
    backlog: int = 10_000
    backlog_characters: int = 16 << 20
    """With `backlog`, which counts reads, how far the links are read ahead of the judge."""


AT_A_TERMINAL = Pace()
ON_A_FLOOR = Pace(0.25, 0.25, 256, 1 << 18)
"""Hundreds of watches share one process."""


@dataclass(frozen=True)
class Arrival:
    events: Sequence[ShoeEvent] = ()
    lines: Sequence[str] = ()
    shoe_ended: bool = False


class _Stream:
    def __init__(self, poll: Callable[[float], Arrival | None]) -> None:
        """`poll` waits that many seconds at most, and gives None if nothing came."""
        self.poll = poll
        self.waited = 0.0
        """Seconds spent in polls that found nothing. The two marks are readings of it."""
        self.heard_at = self.excused_until = 0.0
        self.ended = False

    @property
    def quiet_for(self) -> float:
        return math.inf if self.ended else self.waited - max(self.heard_at, self.excused_until)


class _FeedLines:
    """Gives a whole record without waiting for its line end, which some tables write with the next one."""

    def __init__(self, feed: Feed, journal: JournalWriter) -> None:
        self._feed, self._journal = feed, journal
        self._given_early = 0

    def __call__(self, seconds: float) -> Arrival | None:
        before = self._journal.received[SOURCE]
        if lines := self._feed.poll(seconds):
            given, self._given_early = self._given_early, 0
            return Arrival(lines=lines[given:])
        if not self._given_early and (lines := self._feed.unfinished()) and is_object(lines[-1]):
            self._given_early = len(lines)
            return Arrival(lines=lines)
        return Arrival() if self._journal.received[SOURCE] > before else None


class Streams:
    def __init__(
        self,
        feed: Feed | None,
        listener: ShoeListener | None,
        capture: Iterable[Sequence[ShoeEvent]] | None,
        journal: JournalWriter,
        pace: Pace = AT_A_TERMINAL,
    ) -> None:
        self.feed, self._pace = feed, pace
        self.listener = listener
        self._arrivals: queue.Queue[Arrival] = queue.Queue(pace.backlog)
        self._stopping = threading.Event()
        self._error: Exception | None = None
        self._characters_put = self._characters_taken = 0
        self._feed = _Stream(_FeedLines(feed, journal)) if feed else None
        self._shoe: _Stream | None = None
        if listener is not None:
            self._shoe = _Stream(lambda wait: Arrival(events) if (events := listener.poll(wait)) else None)
        elif capture is not None:
            batches = iter(capture)
            self._shoe = _Stream(
                lambda _: Arrival(batch) if (batch := next(batches, None)) else Arrival(shoe_ended=True)
            )
        self._streams = [each for each in (self._feed, self._shoe) if each]
        self._threads = [threading.Thread(target=self._pump, args=(s,), daemon=True) for s in self._streams]

    @property
    def quiet_for(self) -> float:
        """How long every stream has waited for input. A file is not quiet until it is read to its end."""
        quiet = min((each.quiet_for for each in self._streams), default=0)
        return quiet if self._arrivals.empty() else 0

    @property
    def shoe_quiet_for(self) -> float:
        quiet = self._shoe.quiet_for if self._shoe else math.inf
        return quiet if self._arrivals.empty() else 0

    def restart_quiet(self) -> None:
        for each in self._streams:
            each.excused_until = each.waited

    def next(self, seconds: float) -> Arrival | None:
        if self._error is not None:
            raise self._error
        try:
            arrival = self._arrivals.get(timeout=seconds)
        except queue.Empty:
            return None
        self._characters_taken += sum(map(len, arrival.lines))
        return arrival

    def _pump(self, stream: _Stream) -> None:
        try:
            while not (self._stopping.is_set() or stream.ended):
                wait = ListeningClock()
                with wait.waiting(self._pace.poll):
                    arrival = stream.poll(self._pace.poll)
                if arrival is None:
                    stream.waited += wait.seconds
                else:
                    stream.heard_at = stream.waited
                    self._put(arrival)
                    stream.ended = arrival.shoe_ended
        except Exception as error:
            self._error = error

    def _put(self, arrival: Arrival) -> None:
        if arrival.lines:
            while self._characters_put - self._characters_taken > self._pace.backlog_characters:
                if self._stopping.wait(_POLL_SECONDS):
                    return
            self._characters_put += sum(map(len, arrival.lines))
        while not self._stopping.is_set():
            with suppress(queue.Full):
                self._arrivals.put(arrival, timeout=_POLL_SECONDS)
                return

    def _journal_what_waits(self) -> None:
        for stream in filter(None, (self._feed, self.listener and self._shoe)):
            for _ in range(LAST_READS):
                if stream.poll(0) is None:
                    break

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()
        # Input that could not be journalled is missing from the verdict, however late it came.
        if self._error is not None:
            raise self._error
        if kind and issubclass(kind, KeyboardInterrupt):
            self._journal_what_waits()
