"""The part of a log and of a capture that the user asks about."""

from collections.abc import Iterable, Iterator, Sequence

from pydantic import BaseModel, ConfigDict

from shoecert_drivers.logs.records import BadRecord, LogEntry
from shoecert_drivers.shoes.events import CardRead, ShoeEvent, Unread
from shoecert_engine.errors import InputError

from .reasons import Reason, gap


class Window(BaseModel):
    """Rounds are named `ROUND` or `SHOE/ROUND`. Cards count from 1, burns included. Both ends are inside."""

    model_config = ConfigDict(frozen=True)

    table: str | None = None
    from_round: str | None = None
    to_round: str | None = None
    from_card: int | None = None
    to_card: int | None = None

    def left_out(self) -> Reason | None:
        bounds = [f"--{name.replace('_', '-')} {value}" for name, value in self if value is not None]
        return gap("window", "Everything outside the window ({bounds}).", bounds=bounds) if bounds else None

    def rounds(self, entries: Iterable[LogEntry]) -> Iterable[LogEntry]:
        if self.table is not None:
            entries = self._of_table(entries)
        return entries if self.from_round is None and self.to_round is None else self._between(entries)

    def cards(self, batches: Iterable[Sequence[ShoeEvent]]) -> Iterable[Sequence[ShoeEvent]]:
        if self.to_card is not None and self.to_card < (self.from_card or 1):
            raise InputError("--to-card is before --from-card: give the earlier card first")
        return batches if self.from_card is None and self.to_card is None else self._cards_between(batches)

    def _of_table(self, entries: Iterable[LogEntry]) -> Iterator[LogEntry]:
        tables = set()
        for entry in entries:
            tables.add(entry.table)
            # A record too damaged to name its table may be this table's.
            if entry.table == self.table or entry.round is None:
                yield entry
            elif entry.table is None:
                yield BadRecord(entry.source, "it names no table, so it may be this one's", entry.round)
        if self.table not in tables:
            named = ", ".join(sorted(table for table in tables if table)[:20]) or "none"
            raise InputError(f"the log has no table {self.table!r}: the tables that it names are {named}")

    def _between(self, entries: Iterable[LogEntry]) -> Iterator[LogEntry]:
        started, last = self.from_round is None, None
        for entry in entries:
            names = (entry.round, f"{entry.shoe}/{entry.round}")
            started = started or self.from_round in names
            # A repeat of the last round is still inside the window.
            if started and last in (None, (entry.table, *names)):
                yield entry
                if self.to_round is not None and self.to_round in names:
                    last = (entry.table, *names)
        if not started:
            raise InputError(f"--from-round {self.from_round}: the log has no such round")
        if self.to_round is not None and last is None:
            raise InputError(
                f"--to-round {self.to_round}: the log has no such round from the window's start on"
            )

    def _cards_between(self, batches: Iterable[Sequence[ShoeEvent]]) -> Iterator[list[ShoeEvent]]:
        number = 0
        for batch in batches:
            kept = []
            for event in batch:
                number += isinstance(event, CardRead | Unread)
                if number >= (self.from_card or 0):
                    kept.append(event)
                if number == self.to_card:
                    yield kept
                    return
            yield kept
