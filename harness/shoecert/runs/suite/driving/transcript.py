"""The journal of a run on a table: every request and reply, as it crossed the wire."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shoecert.core.release_0_1 import tells_of_a_stray_line
from shoecert_drivers import journal
from shoecert_drivers.tables.replies import Reply, parse_reply
from shoecert_engine.errors import InputError

SENT, RECEIVED, STACKED, TABLE = "to-table", "from-table", "stacked", "table"
"""The journal's sources. `stacked` holds the cards that went by the serial line, not in a request."""
STRAY_LINE = "stray-line"
"""The kind of mark for a table that was lost to a line that nobody asked for."""
OPEN, ASIDE = "open-outcome", "aside"
"""Marks on the next request of a scenario: a table may answer it either way, or the scenario does not have it."""

MOST_KEPT = 200_000
"""A transcript with more requests than this is read from its file each time, so that memory stays bounded."""
_BYTES_A_REQUEST = 400


@dataclass
class Exchanges:
    """One episode as it went."""

    round_id: str = ""
    scenario: int | None = None
    """The scenario's place in the run. None for an explored round, and for the hello."""
    wallet: bool = False
    """It is of betting, with a look after every request. False in the evidence of 0.1.0, which has fewer."""
    said: list[tuple[dict[str, Any], Reply]] = field(default_factory=list)
    roles: dict[int, str] = field(default_factory=dict)
    """`OPEN` or `ASIDE`, by the place in `said`."""
    lost: str | None = "the transcript stops in mid-round"
    """Why the episode did not end, if it did not."""
    stray_line: str | None = None
    """How the run ended, if a line that nobody asked for ended it here."""

    @property
    def in_session(self) -> bool:
        return self.wallet and self.scenario is None

    @property
    def deals_a_round(self) -> bool:
        return any(
            reply.ok and reply.round is not None and asked["op"] != "look" for asked, reply in self.said
        )

    def ends(self, kind: str, text: str) -> None:
        """Takes a mark of the journal that says how it ended."""
        self.lost = None if kind == journal.END else text
        if kind == STRAY_LINE or (kind == journal.GAP and tells_of_a_stray_line(text)):
            self.stray_line = self.stray_line or text


def read_transcript(path: Path) -> Iterable[Exchanges]:
    """The hello, then each episode. It can be read more than once."""
    stored = _Stored(path)
    return list(stored) if path.stat().st_size < MOST_KEPT * _BYTES_A_REQUEST else stored


@dataclass
class _Stored:
    path: Path

    def __iter__(self) -> Iterator[Exchanges]:
        current, request, cards = Exchanges(), {}, None
        for entry in journal.read_journal(self.path):
            if isinstance(entry, journal.Mark):
                if entry.kind == journal.NOTE:
                    yield current
                    current = Exchanges(**json.loads(entry.text))
                elif entry.kind in (OPEN, ASIDE):
                    current.roles[len(current.said)] = entry.kind
                else:
                    current.ends(entry.kind, entry.text)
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
