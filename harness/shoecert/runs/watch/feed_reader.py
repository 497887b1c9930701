"""Reads a feed as the watch's audit will: through its mapping, and for its table."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.judge.recorded import binding_limits
from shoecert.judge.rounds.replay import replay
from shoecert_drivers.batches import batched
from shoecert_drivers.logs.feed_rounds import Edge, FeedRounds, Settled
from shoecert_drivers.logs.feed_shapes import WholeRounds
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.errors import InputError

from .edges import MAY_BE_PART
from .judging import WatchRun

LEFT_OUT = (Edge.JOINED_LATE, Edge.UNFINISHED)
BATCH = 1000
"""How many lines of a backlog are read together."""


class FeedReader:
    def __init__(
        self,
        run: WatchRun,
        folder: Path,
        profile: Profile,
        is_expected: Callable[[RoundRecord], bool] | None = None,
    ) -> None:
        audit = self._audit = run.audit
        self._rules, self._limits = profile.rules, binding_limits(profile)
        self._feed = FeedRounds(
            Path(audit.logs[0]).name,
            audit.layout(folder),
            self._looks_right,
            joined_late=run.from_mid_play,
            is_expected=is_expected,
        )
        self.other_tables: dict[str, None] = {}
        """The first few that the feed has named, beside the one that is watched."""

    @property
    def in_play(self) -> bool:
        return self._feed.in_play

    @property
    def lines(self) -> int:
        return self._feed.rows.lines

    def read_all(self, lines: Iterable[str]) -> Iterator[Settled]:
        return self._whole(lines, None, interrupted=False)

    def add(self, lines: Iterable[str], now: float = 0) -> Iterator[Settled]:
        return self._watched(self._feed.add(lines, now))

    def bound(
        self, lines: Iterable[str], unended: str | None, rounds: int | None, *, interrupted: bool
    ) -> int | None:
        """Note in the audit how the whole feed is to be read. Gives the last line to judge, or None for all.

        It is worked out anew, so that it does not depend on how much the live view had read.
        """
        audit, feed = self._audit, self._feed
        edges: list[Settled] = []
        count, last = 0, 0
        audit.lines_left_out = 0
        for each in self._whole(lines, unended, interrupted):
            edges += [each] * bool(each.edge)
            if each.is_round and each.edge not in LEFT_OUT:
                count, last = count + 1, max(last, each.last_line)
            if count == rounds or (rounds is None and isinstance(feed.shape, WholeRounds)):
                break
        audit.end_bounded = count == rounds
        audit.log_format = feed.rows.format
        if audit.end_bounded:
            audit.lines_left_out = 0
        audit.note_edges([*edges, *self._watched(feed.begun_by(last))] if audit.end_bounded else edges)
        if audit.lines_left_out:
            return feed.rows.lines - audit.lines_left_out
        return last if audit.end_bounded else None

    def _whole(self, lines: Iterable[str], unended: str | None, interrupted: bool) -> Iterator[Settled]:
        feed = self._feed
        for batch in batched(lines, BATCH):
            yield from self.add(batch)
        if not feed.has_small_records:
            yield from self.add(filter(None, [unended]))
        elif (unended is not None and not feed.add_unended(unended)) or feed.rows.open_element:
            self._audit.lines_left_out = feed.rows.lines + 1 - (feed.rows.open_element or feed.rows.lines)
        yield from self._watched(feed.finish(interrupted=interrupted))

    def _watched(self, settled: Iterable[Settled]) -> Iterator[Settled]:
        for each in settled:
            entry = each.entry
            if isinstance(entry, RoundRecord):
                entry.any_ten |= self._audit.any_ten
                if each.edge is Edge.IN_DOUBT:
                    entry.unreliable = entry.unreliable or MAY_BE_PART
            if entry.table not in (None, self._audit.window.table) and len(self.other_tables) < 5:
                self.other_tables[str(entry.table)] = None
            with suppress(InputError):  # The table may yet appear.
                for kept in self._audit.window.rounds([entry]):
                    yield each if kept is entry else replace(each, entry=kept, edge=None)

    def _looks_right(self, record: RoundRecord) -> bool:
        record.any_ten |= self._audit.any_ten
        return not replay(self._rules, record, self._limits).differences
