"""Tells which shoe each round came from. An id may come round again, and a log may be out of order."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from shoecert_drivers.logs.numbering import moment_of, split_number
from shoecert_drivers.logs.records import RoundRecord

PAUSE_HOURS = 6
"""No shoe stays on a table for so long between two rounds."""
_ROUNDS_OF_A_SHOE = 2
"""A single round under an id is more likely mistyped or misplaced than a whole shoe."""
_SHOES_KEPT = 1000


class ShoeInUse(NamedTuple):
    serial: int
    """Different for each shoe, whatever its id."""
    numbering: int
    """How often the table's round numbers had started again, by its clock."""
    resumed: int = 0
    """How often the log came back to its id, with nothing to show whether that was a new shoe."""


@dataclass(slots=True)
class _Shoe:
    use: ShoeInUse
    first_round: int
    """This and `last_round` count the table's records."""
    number: int | None = None
    moment: float | None = None
    last_round: int = 0


@dataclass(slots=True)
class _Table:
    shoes: dict[str, _Shoe] = field(default_factory=dict)
    current: _Shoe | None = None
    rounds: int = 0
    changed_at: int = 0
    went_back_at: int = 0
    lowest: int | None = None
    restarts: list[float] = field(default_factory=list)


class ShoeChanges:
    def __init__(self) -> None:
        self.reused = 0
        """How often an id was taken for a new shoe."""
        self._tables: dict[str | None, _Table] = {}
        self._serials = count()

    def shoe_of(self, record: RoundRecord) -> ShoeInUse | None:
        """Give it the rounds in the log's order."""
        if record.shoe is None:
            return None
        table = self._tables.get(record.table) or self._tables.setdefault(record.table, _Table())
        shoe, before = table.shoes.get(record.shoe), table.current
        if shoe and record.resettled is not None:
            return shoe.use
        number, moment = split_number(record.round)[1], moment_of(record.time)
        table.rounds += 1
        if before and (_falls(before.moment, moment) or (shoe is before and _falls(before.number, number))):
            table.went_back_at = table.rounds
        if shoe is None or shoe is not before or (moment is not None and _paused(shoe.moment, moment)):
            shoe = table.current = self._changed(table, record.shoe, number, moment)
        shoe.number, shoe.moment, shoe.last_round = number, moment, table.rounds
        return shoe.use

    def _changed(self, table: _Table, name: str, number: int | None, moment: float | None) -> _Shoe:
        old, before = table.shoes.pop(name, None), table.current
        restarted = before is not None and _falls(before.number, number) and not _falls(number, table.lowest)
        if restarted and before and moment is not None and _falls(moment, before.moment):
            table.restarts.append(moment)
        if table.lowest is None or _falls(table.lowest, number):
            table.lowest = number
        if before and not restarted and _falls(before.number, number):
            table.went_back_at = table.rounds
        runs_on = restarted or (before is not None and _falls(number, before.number))
        if old and not _paused(old.moment, moment) and not _is_new(table, old, number, runs_on):
            shoe = old
            shoe.use = shoe.use._replace(resumed=shoe.use.resumed + 1)
        else:
            self.reused += old is not None
            numbering = 0 if moment is None else bisect_right(table.restarts, moment)
            if old and not runs_on and not _falls(old.moment, moment):
                # A lone old number is a round logged again, however late.
                numbering = old.use.numbering
            shoe = _Shoe(ShoeInUse(next(self._serials), numbering), table.rounds)
        if len(table.shoes) >= _SHOES_KEPT:
            del table.shoes[next(iter(table.shoes))]
        table.shoes[name], table.changed_at = shoe, table.rounds
        return shoe


def _is_new(table: _Table, old: _Shoe, number: int | None, runs_on: bool) -> bool:
    """Whether another shoe was dealt since, and the log ran forward all the while."""
    shortest = min(old.last_round + 1 - old.first_round, table.rounds - table.changed_at)
    if shortest < _ROUNDS_OF_A_SHOE or table.went_back_at > old.last_round:
        return False
    if number is None or old.number is None:
        return True
    return runs_on and number != old.number + 1 and not old.use.resumed


def _falls(one: float | None, other: float | None) -> bool:
    return one is not None and other is not None and other < one


def _paused(one: float | None, other: float | None) -> bool:
    if one is None or other is None or abs(one - other) < PAUSE_HOURS * 3600:
        return False
    # A plain number is a time only if it counts seconds, or thousandths and so on, since 1970.
    return any(
        1e9 < one / unit < 4e9 and abs(one - other) / unit >= PAUSE_HOURS * 3600
        for unit in (1, 1e3, 1e6, 1e9)
    )
