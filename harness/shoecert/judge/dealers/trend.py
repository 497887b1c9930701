"""Counts each dealer's work by period. The periods grow longer, so that there are never many."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, count
from typing import Any, Literal

from shoecert_drivers.logs.timeline import SECOND

MOST_PERIODS = 12
_MINUTE = 60 * SECOND
_MINUTES_A_DAY = 1440
_PARTS_OF_A_DAY = (5, 15, 30, 60, 120, 240, 720)
_FEWEST_ROUNDS = 10
_DATES = range(10**9 * SECOND, 10**10 * SECOND)


@dataclass(slots=True)
class Counts:
    rounds: int = 0
    errors: int = 0
    voids: int = 0
    corrections: int = 0
    timed: int = 0
    """The rounds whose length is known, which `span` adds up."""
    span: int = 0

    @classmethod
    def of(cls, parts: Iterable["Counts"]) -> "Counts":
        rows = [(p.rounds, p.errors, p.voids, p.corrections, p.timed, p.span) for p in parts]
        return cls(*map(sum, zip(*rows, strict=True)))

    def fields(self) -> dict[str, Any]:
        pace = round(60 * _MINUTE * self.timed / self.span, 1) if self.span else None
        counts = {name: getattr(self, name) for name in ("rounds", "errors", "voids", "corrections")}
        return counts | {"rounds_an_hour": pace}


class Trend:
    """By the clock if its first round has a date, and otherwise by the log's order."""

    def __init__(self, first_moment: int | None) -> None:
        by_time = first_moment is not None and first_moment in _DATES
        self.unit: Literal["minute", "round"] = "minute" if by_time else "round"
        # Each length is a multiple of the one before, so periods join without being split.
        first = _MINUTES_A_DAY if by_time else _FEWEST_ROUNDS
        self._lengths = chain(_PARTS_OF_A_DAY if by_time else (), (first << n for n in count()))
        self.length = next(self._lengths)
        self.periods: dict[int, defaultdict[str, Counts]] = {}
        """By the minute or the round at which each starts."""
        self._place = -1

    def counts(self, dealer: str, moment: int | None) -> Counts:
        """Where the next round is to be counted. One with no date goes with the one before it."""
        if self.unit == "round":
            self._place += 1
        elif moment is not None and moment in _DATES:
            self._place = moment // _MINUTE
        while (start := self._place - self._place % self.length) not in self.periods:
            if len(self.periods) < MOST_PERIODS:
                self.periods[start] = defaultdict(Counts)
            else:
                self._lengthen()
        return self.periods[start][dealer]

    def _lengthen(self) -> None:
        self.length, shorter, self.periods = next(self._lengths), self.periods, {}
        for start, by_dealer in shorter.items():
            joined = self.periods.setdefault(start - start % self.length, defaultdict(Counts))
            for dealer, counts in by_dealer.items():
                joined[dealer] = Counts.of([joined[dealer], counts])

    def label(self, start: int) -> str:
        if self.unit == "round":
            return f"{start + 1:,}"
        written = f"{datetime.fromtimestamp(60 * start, UTC):%Y-%m-%d %H:%M}"
        return written if self.length < _MINUTES_A_DAY else written.removesuffix(" 00:00")
