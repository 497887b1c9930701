"""Finds the gaps in a log's round numbers, where rounds may be missing."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from shoecert.core.reasons import Reason, gap
from shoecert_drivers.logs.numbering import split_number
from shoecert_drivers.logs.records import LogEntry

_MOST_RUNS = 100_000
_NAMED = 5
_Run = list[int]
"""The lowest and the highest of some numbers that follow one another."""


@dataclass(slots=True)
class _Series:
    """A table's numbers under one prefix, as a list of runs for each time that they started again."""

    shoe: str | None
    number: int
    counts: list[list[_Run]] = field(default_factory=list)


class RoundNumbers:
    def __init__(self) -> None:
        self._series: dict[tuple[str | None, str], _Series] = {}
        self._runs = 0

    def add(self, entry: LogEntry) -> None:
        prefix, number = split_number(entry.round)
        if number is None or self._runs >= _MOST_RUNS:
            return
        series = self._series.get((entry.table, prefix))
        if series is None:
            series = self._series[entry.table, prefix] = _Series(entry.shoe, number, [[]])
        elif number <= series.number and entry.shoe != series.shoe:
            series.counts.append([])
        runs = series.counts[-1]
        if runs and number == runs[-1][1] + 1:
            runs[-1][1] = number
        elif runs and number == runs[-1][0] - 1:
            runs[-1][0] = number
        else:
            runs.append([number, number])
            self._runs += 1
        series.shoe, series.number = entry.shoe, number

    def reason(self) -> Reason | None:
        gaps = list(self._gaps())
        if not gaps:
            return None
        named = "; ".join(
            f"{prefix}{first}" + f" to {prefix}{last}" * (last > first) + f" at table {table}" * bool(table)
            for table, prefix, first, last in gaps[:_NAMED]
        )
        return gap(
            "round-number-gaps",
            "Rounds that may be missing, at {least}{count:gap} in the round numbers: {gaps}.",
            least="least " * (self._runs >= _MOST_RUNS),
            count=len(gaps),
            gaps=named + "; and more" * (len(gaps) > _NAMED),
        )

    def _gaps(self) -> Iterator[tuple[str | None, str, int, int]]:
        every: dict[str, list[_Run]] = defaultdict(list)
        for (_, prefix), series in self._series.items():
            every[prefix] += chain.from_iterable(series.counts)
        # Tables that never use the same number may share one count.
        shared = {prefix: list(_gaps_in(runs)) for prefix, runs in every.items() if not _overlap(runs)}
        told: set[tuple[str, int]] = set()
        for (table, prefix), series in self._series.items():
            whole = list(chain.from_iterable(series.counts))
            own = [
                missing
                for runs in (series.counts if _overlap(whole) else [whole])
                for missing in _gaps_in(runs)
            ]
            if prefix not in shared or len(every[prefix]) == len(whole):
                yield from ((table, prefix, *missing) for missing in own)
                continue
            for first, last in (inner for missing in own for inner in _within(shared[prefix], *missing)):
                if (prefix, first) not in told:
                    told.add((prefix, first))
                    yield table, prefix, first, last


def _overlap(runs: Iterable[_Run]) -> bool:
    return any(later[0] <= earlier[1] for earlier, later in pairwise(sorted(runs)))


def _gaps_in(runs: Iterable[_Run]) -> Iterator[tuple[int, int]]:
    reached = None
    for first, last in sorted(runs):
        if reached is not None and first > reached + 1:
            yield reached + 1, first - 1
        reached = last if reached is None else max(reached, last)


def _within(gaps: list[tuple[int, int]], first: int, last: int) -> list[tuple[int, int]]:
    return gaps[bisect_left(gaps, (first,)) : bisect_left(gaps, (last + 1,))]
