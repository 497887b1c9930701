"""The journal of a run on a table: every request and reply, as it crossed the wire."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from shoecert.core.release_0_1 import tells_of_a_stray_line
from shoecert_drivers import journal
from shoecert_drivers.tables.replies import Reply, parse_reply
from shoecert_engine.errors import InputError

from .player import Request

SENT, RECEIVED, STACKED, TABLE = "to-table", "from-table", "stacked", "table"
"""The journal's sources. `stacked` holds the cards that went by the serial line, not in a request."""
STRAY_LINE = "stray-line"
"""The kind of mark for a table that was lost to a line that nobody asked for."""


@dataclass
class Exchanges:
    """One episode as it went."""

    round_id: str = ""
    scenario: int | None = None
    """The scenario's place in the run. None for a generated round, and for the hello."""
    said: list[tuple[Request, Reply]] = field(default_factory=list)
    lost: str | None = "the transcript stops in mid-round"
    """Why the episode did not end, if it did not."""


def stray_line_in(path: Path) -> str | None:
    """How the run ended, if a line that nobody asked for ended it."""
    for mark in journal.read_journal(path):
        if isinstance(mark, journal.Mark) and (
            mark.kind == STRAY_LINE or (mark.kind == journal.GAP and tells_of_a_stray_line(mark.text))
        ):
            return mark.text
    return None


def read_transcript(path: Path) -> Iterator[Exchanges]:
    """The hello, then each episode."""
    current, request, cards = Exchanges(), {}, None
    for entry in journal.read_journal(path):
        if isinstance(entry, journal.Mark):
            if entry.kind == journal.NOTE:
                yield current
                current = Exchanges(**json.loads(entry.text))
            else:
                current.lost = None if entry.kind == journal.END else entry.text
        elif entry.source == STACKED:
            cards = entry.data.decode().split()
        elif entry.source == SENT:
            request = json.loads(entry.data)
            if "shoe_cards" in request:
                request["cards"] = cards
        elif entry.source == RECEIVED:
            try:
                current.said.append((request, parse_reply(request["op"], entry.data)))
            except InputError:
                # The run ended here, and the mark that follows says why.
                continue
    yield current
