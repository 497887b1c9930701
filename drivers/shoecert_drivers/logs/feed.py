"""A table's log as it is written: a growing file, or lines over TCP."""

import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from shoecert_engine.errors import InputError

from ..closable import Closable
from ..journal import JournalWriter, read_journal
from ..network import server_of
from ..text import printable
from .feed_file import POLL, FollowedFile
from .feed_tcp import TcpLines
from .feed_text import SOURCE, LineSplitter


class Feed(Closable):
    """Set `journal` before the first poll. What was lost comes out as a line that reads as a bad record."""

    def __init__(self, link: FollowedFile | TcpLines, splitter: LineSplitter) -> None:
        self._link, self._splitter = link, splitter
        self.journal: JournalWriter | None = None
        self.transport: str = link.transport

    @property
    def connected(self) -> bool:
        return self._link.connected

    def poll(self, seconds: float) -> list[str]:
        """The next complete lines, without their ends. A backlog comes a bounded piece at a time."""
        deadline = time.monotonic() + seconds
        lines: list[str] = []
        while True:
            events = self._link.read(max(0.0, deadline - time.monotonic()))
            for event in events:
                if self.journal is not None:
                    if isinstance(event, bytes):
                        self.journal.write(SOURCE, event)
                    else:
                        self.journal.mark(SOURCE, *event)
                lines += self._splitter.take(event)
            only_marks = bool(events) and not isinstance(events[-1], bytes)
            if lines or (time.monotonic() >= deadline and not only_marks):
                return lines

    def unfinished(self) -> list[str]:
        """The last line if it has no end, which `feed_lines` gives too. For when the watch is over."""
        return self._splitter.unfinished()

    def close(self) -> None:
        self._link.close()


def check_feed_source(source: str) -> None:
    """Only its spelling: nothing is opened."""
    if source.lower().startswith("tcp://"):
        server_of(source, "feed")
    elif "://" in source or "\0" in source or not source:
        raise InputError(f"'{printable(source)}' cannot be followed: name a file, or tcp://HOST:PORT")


def open_feed(
    source: str,
    *,
    resume: Path | None = None,
    from_end: bool = False,
    mapping: Path | None = None,
    awaited: bool = False,
    poll: float = POLL,
) -> Feed:
    """`resume` is an earlier journal to carry on from. `from_end` skips the records that a file already has.

    An `awaited` server need not be running yet. A file is looked at every `poll` seconds.
    """
    splitter = LineSplitter()
    if resume is not None:
        deque(splitter.replay(read_journal(resume), complete_only=True), maxlen=0)
    check_feed_source(source)
    if "://" in source:
        return Feed(TcpLines(source, resume is not None, awaited=awaited), splitter)
    return Feed(FollowedFile(Path(source), splitter.position, from_end, mapping, poll), splitter)


def feed_lines(journal_path: Path, *, complete_only: bool = False) -> Iterator[str]:
    """The lines that a feed gave, again from its journal. `complete_only` leaves out a last line with no end."""
    return LineSplitter().replay(read_journal(journal_path), complete_only=complete_only)
