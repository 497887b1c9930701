"""Decides where a table's watch ends one folder and begins the next."""

import time
from collections.abc import Callable
from datetime import datetime

from shoecert.judge.rounds.continuity import follows, opening_number
from shoecert.runs.watch.carrying_on import Division, cut_after, cut_before
from shoecert.runs.watch.recording import Recording
from shoecert_drivers.logs.records import RoundRecord

from .file import Table
from .live_run import LiveRun, Round

HOUR = 3600
LONGEST_SHOE = 2 * HOUR
MOST_ROUNDS, MOST_BYTES = 5000, 32 << 20
"""They bound the memory that a folder takes, and the time to seal it."""
IDLE_SECONDS, OVERDUE_SECONDS = 120, 1800


class Cutter:
    """A cut falls between two rounds on which the shoe and the log agree, so that it hides no finding."""

    def __init__(
        self, table: Table, recording: Recording, live: LiveRun, is_rushed: Callable[[], bool]
    ) -> None:
        self._table, self._recording, self._live, self._is_rushed = table, recording, live, is_rushed
        self.division: Division | None = None
        self._began = datetime.fromisoformat(recording.folder.started).timestamp()
        self._with_shoe = table.keys.shoe is not None
        # A capture is a file that cannot be divided.
        self._may_cut = recording.listener is not None or not self._with_shoe
        self._most_rounds = min(table.keys.rounds or MOST_ROUNDS, MOST_ROUNDS)
        self._next_try = self._tried_at_end = 0
        live.ends_before = self._before

    def _due_at(self) -> float:
        latest = self._live.latest and self._live.latest.settled.entry
        has_shoes = latest and latest.shoe is not None and self._table.profile.rules.shuffle != "per-round"
        if self._table.keys.seal == "shoe" and has_shoes:
            return self._began + LONGEST_SHOE
        return (self._began // HOUR + 1) * HOUR

    def _is_due(self, rounds: int) -> bool:
        return rounds >= self._most_rounds or (
            self._live.started is not None and time.time() >= self._due_at()
        )

    def _before(self, round_: Round) -> bool:
        previous, record = round_.previous, round_.settled.entry
        if not (self._may_cut and previous and round_.place > max(self._live.published_to, self._next_try)):
            return False
        earlier = previous.settled.entry
        if not (isinstance(record, RoundRecord) and isinstance(earlier, RoundRecord)):
            return False
        new_shoe = None not in (record.shoe, earlier.shoe) and record.shoe != earlier.shoe
        by_shoe = new_shoe and self._table.keys.seal == "shoe" and not self._is_rushed()
        if not (
            (by_shoe or self._is_due(round_.place)) and self._is_plain(previous, round_, new_shoe=new_shoe)
        ):
            return False
        assert round_.verdict is not None
        span, recording = round_.verdict.place, self._recording
        cut = cut_before(
            recording.folder.path,
            recording.run,
            self._table.profile,
            record,
            round_.settled.first_line,
            span.before.start - 1 if span else None,
        )
        self.division = Division(cut, round_.before) if cut else None
        # Each try reads the whole journal.
        self._next_try = round_.place + round_.place // 20
        return cut is not None

    def _is_plain(self, previous: Round, round_: Round, *, new_shoe: bool) -> bool:
        record, earlier = round_.settled.entry, previous.settled.entry
        assert isinstance(record, RoundRecord) and isinstance(earlier, RoundRecord)
        if not all(
            each.agrees_with(shoe=self._with_shoe) and not each.settled.edge for each in (previous, round_)
        ):
            return False
        assert round_.verdict is not None
        places = round_.before.places
        if not (places and record.cards and earlier.cards) or record.resettled or earlier.resettled:
            return False
        runs_on = (
            follows(places, (record.round, record.time, record.shoe))
            or opening_number(record.round) is not None
        )
        # In mid-shoe, the next folder could not judge a burn or a change of dealer.
        steady = new_shoe or (
            record.dealer_id == earlier.dealer_id and not (record.burned or round_.verdict.burned)
        )
        return runs_on and steady and previous.settled.last_line < round_.settled.first_line

    def is_done(self) -> bool:
        """Asked after each step. A table that stands idle, or never has two such rounds, is sealed all the same."""
        if self.division is None and self._may_cut and self._live.started:
            if self._is_due(self._live.logged) and self._live.logged > self._tried_at_end:
                self.division = self._at_end()
            received = self._recording.journal.received.total()
            is_overdue = time.time() >= self._due_at() + OVERDUE_SECONDS and (self._live.logged or received)
            if not self.division and (
                is_overdue or self._live.logged >= 2 * MOST_ROUNDS or received > MOST_BYTES
            ):
                self.division = Division(None, None)
        return self.division is not None

    def _at_end(self) -> Division | None:
        watch, last, recording = self._live.started, self._live.latest, self._recording
        assert watch and last and recording.feed
        if watch.streams.quiet_for < IDLE_SECONDS or watch.reader.in_play or watch.live.cards_waiting:
            return None
        if not last.agrees_with(shoe=self._with_shoe) or recording.feed.unfinished():
            return None
        assert last.verdict is not None
        span, self._tried_at_end = last.verdict.place, self._live.logged
        cards = span.cards[-1] if span and span.cards else None
        cut = cut_after(recording.folder.path, recording.run, watch.reader.lines, cards)
        return Division(cut, self._live.rounds_before()) if cut else None
