"""Replays rounds in other processes, for `--jobs`.

Only what a round shows by itself is worked out there. Repeats, the pack and the shoe's order stay with the
one judge, which takes the rounds in order, so the number of processes cannot change a result.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

from shoecert_drivers.batches import batched
from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.records import LogEntry, RawRound, RoundRecord
from shoecert_drivers.logs.timeline import NO_TIMELINE
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Rules

from .rounds.replay import Limits, Replay, replay

_BLOCK = 500
_Summary = tuple[Any, ...]
Screener = Callable[[Iterable[RawRound], Rules, Limits], Iterator[LogEntry]]


class Screened(RoundRecord):
    """A round that was found sound elsewhere. Its hands are parsed only if something asks for them."""

    __slots__ = ("_raw", "replay")

    def __init__(self, raw: RawRound, summary: _Summary) -> None:
        self._raw = raw
        self.round, self.source, self.table, self.shoe, self.dealer_id, self.burned = summary[:6]
        self.extras, self.currencies, self.ignored_keys, self.time = summary[6:10]
        cards, arose, settings_used, paid_on = summary[10:]
        self.void = self.resettled = None
        self.corrected = self.resettlements = ()
        self.any_ten, self.timeline, self.lacks = False, NO_TIMELINE, ()
        self.incomplete = self.unreliable = None
        self.replay = Replay([], cards.split(), True, arose, settings_used, paid_on=paid_on)

    def __getattr__(self, name: str) -> Any:
        if name not in ("dealer", "seats"):
            raise AttributeError(name)
        whole = parse_raw(self._raw)
        assert isinstance(whole, RoundRecord)
        self.dealer, self.seats = whole.dealer, whole.seats
        return getattr(self, name)


@contextmanager
def screener(jobs: int) -> Iterator[Screener | None]:
    if jobs <= 1:
        yield None
        return
    from shoecert_drivers.workers import worker_pool

    def entries(raws: Iterable[RawRound], rules: Rules, limits: Limits) -> Iterator[LogEntry]:
        # A copy leaves behind the answers that the rules have kept.
        fresh, blocks = replace(rules), batched(raws, _BLOCK)
        waiting: deque[tuple[list[RawRound], Future[list[_Summary | None]]]] = deque()
        while True:
            for block in islice(blocks, 2 * jobs - len(waiting)):
                waiting.append((block, pool.submit(_screen, block, fresh, limits)))
            if not waiting:
                return
            block, summaries = waiting.popleft()
            for raw, summary in zip(block, summaries.result(), strict=True):
                yield parse_raw(raw) if summary is None else Screened(raw, summary)

    with worker_pool(jobs) as pool:
        yield entries


@cache
def _first_copy(rules: Rules) -> Rules:
    """It has the answers that earlier blocks worked out."""
    return rules


def _screen(block: list[RawRound], rules: Rules, limits: Limits) -> list[_Summary | None]:
    rules = _first_copy(rules)
    # Equal sets are pickled once if they are one object.
    shared: dict[frozenset[str], frozenset[str]] = {}

    def summary(raw: RawRound) -> _Summary | None:
        try:
            record = parse_raw(raw)
        except InputError:
            return None
        if type(record) is not RoundRecord or record.corrected or record.resettled is not None:
            return None
        if record.timeline or record.lacks or record.unreliable:
            return None
        replayed = replay(rules, record, limits)
        if replayed.differences or replayed.doubt or not replayed.in_order:
            return None
        arose, settings_used = frozenset(replayed.arose), frozenset(replayed.settings_used)
        return (
            *(record.round, record.source, record.table, record.shoe, record.dealer_id, record.burned),
            *(record.extras, record.currencies, record.ignored_keys, record.time, " ".join(replayed.cards)),
            *(shared.setdefault(arose, arose), shared.setdefault(settings_used, settings_used)),
            replayed.paid_on,
        )

    return list(map(summary, block))
