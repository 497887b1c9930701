"""Finds where a log is out of playing order, so that neither the reader nor the table is blamed for that.

Numbers also go backwards when they wrap, and times when a clock is set. So those alone are not enough: the
rounds are sorted and aligned with the capture again, and a stretch counts only if more of it is then found.
If just as much is found, it excuses only rounds that then fall where the capture shows nothing.
The rounds wait in a temporary database, which keeps memory flat.
"""

import pickle
import re
import sqlite3
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, pairwise

from shoecert.core.reasons import Reason, blocking
from shoecert.judge.rounds.replay import Replay
from shoecert.judge.verdict import RoundVerdict
from shoecert_drivers.logs.numbering import moment_of
from shoecert_drivers.logs.records import BadRecord, LogEntry, RoundRecord
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_engine.cards import same_card
from shoecert_engine.errors import InputError

from .aligner import Aligner

BY_TIME, BY_NUMBER = "time", "shoe and round number"
_NUMBERED = re.compile(r"[^0-9]*([0-9]{1,18})")
NOT_IN_ORDER = blocking(
    "log-out-of-order",
    "the log is out of playing order, first where {round} follows {before}",
    "Sort it by {order}, name its files oldest first, and audit again.",
)
_LOST, _ALIKE, _EXACT = 0, 1, 2
_SORTED_BY = {BY_TIME: "moment, shoe, number, rowid", BY_NUMBER: "shoe, number, rowid"}
_Events = Callable[[], Iterable[Sequence[ShoeEvent]]]


def _number_in(name: str | None) -> int | None:
    """The number of `12` or `R-12`."""
    found = _NUMBERED.fullmatch(name or "")
    return int(found[1]) if found else None


class Claims:
    """The order that a table's own times and numbers claim. `backwards` names each one that the log breaks."""

    def __init__(self, entries: Iterable[LogEntry], table: str | None) -> None:
        """`table` is the one that the shoe stood on. Otherwise it is the first round's."""
        spans: dict[str | None, list[int]] = {}
        backwards: set[str] = set()
        latest, shoe = float("-inf"), None
        for entry in entries:
            if not isinstance(entry, RoundRecord) or entry.resettled is not None:
                continue
            table = table or entry.table
            if entry.table not in (None, table):
                continue
            if (moment := moment_of(entry.time)) is not None:
                if moment < latest:
                    backwards.add(BY_TIME)
                latest = moment
            if (number := _number_in(entry.round)) is not None:
                if (span := spans.get(entry.shoe)) is None:
                    spans[entry.shoe] = [number, number]
                elif number > span[1] and entry.shoe == shoe:
                    span[1] = number
                else:
                    span[:] = min(span[0], number), max(span[1], number)
                    backwards.add(BY_NUMBER)
                shoe = entry.shoe
        self.shoe_places = {shoe: place for place, shoe in enumerate(sorted(spans, key=_shoe_key(spans)))}
        if list(self.shoe_places) != list(spans):
            backwards.add(BY_NUMBER)
        self.backwards = sorted(backwards)


def _shoe_key(spans: dict[str | None, list[int]]) -> Callable[[str | None], int]:
    """Shoes go by their rounds if the count runs on through them, else by their own numbers, else as met."""
    ends = [end for span in sorted(spans.values()) for end in span]
    if all(last < first for last, first in zip(ends[1::2], ends[2::2], strict=False)):
        return lambda shoe: spans[shoe][0]
    numbered = None not in map(_number_in, spans)
    return lambda shoe: (_number_in(shoe) or 0) * numbered


@dataclass
class Disorder:
    reason: Reason
    excused: bytearray
    """A flag for each entry of the log."""
    gain: int
    ends: Aligner | None
    """The sorted alignment, if the log's own first or last round is misplaced."""

    def excuse(self, verdicts: Iterable[RoundVerdict]) -> Iterator[RoundVerdict]:
        for place, verdict in enumerate(verdicts):
            if self.excused[place]:
                verdict.differences = [d for d in verdict.differences if d.card_number is None]
                verdict.unchecked, verdict.read, verdict.place = self.reason, None, None
                verdict.witnessed = verdict.unplaced = False
            yield verdict


class _Outcomes:
    """For each round: how well it was found in the capture, and a fingerprint of its shoe findings or 0."""

    def __init__(self) -> None:
        self.found, self.faults = bytearray(), array("q")
        self.uncovered = bytearray()
        """Whether some of it falls before the capture, after it or in a gap."""

    def add(self, verdict: RoundVerdict) -> None:
        due = verdict.replay.cards if verdict.replay and verdict.witnessed else []
        read = verdict.read or due
        if due and verdict.replay and not verdict.replay.in_order:
            due, read = sorted(due), sorted(read)
        exact = len(read) == len(due) and all(map(same_card, due, read))
        self.found.append(_LOST if not due else _EXACT if exact else _ALIKE)
        faults = tuple((d.cause, d.expected, d.observed) for d in verdict.differences if d.card_number)
        self.faults.append(hash(faults) if faults else 0)
        self.uncovered.append(verdict.unchecked is not None and not faults)


def find_disorder(claims: Claims, verdicts: Iterable[RoundVerdict], events: _Events) -> Disorder | None:
    """`verdicts` are those of the log as it stands."""
    try:
        with closing(sqlite3.connect("")) as store:
            trial = _Trial(store, claims, verdicts)
            found = [trial.sorted_by(order, events) for order in claims.backwards]
    except sqlite3.OperationalError as error:
        raise InputError(
            f"the log's rounds could not be sorted ({error}): free some temporary space"
        ) from None
    return max(filter(None, found), key=lambda disorder: disorder.gain, default=None)


class _Trial:
    """Rounds are counted from 0 among those that drew from this shoe."""

    def __init__(self, store: sqlite3.Connection, claims: Claims, verdicts: Iterable[RoundVerdict]) -> None:
        self._store, self._logged = store, _Outcomes()
        self._places, self._entries = array("q"), 0
        store.execute("CREATE TABLE rounds (moment REAL, shoe INT, number INT, name TEXT, dealt BLOB)")
        store.executemany("INSERT INTO rounds VALUES (?, ?, ?, ?, ?)", self._rows(claims, verdicts))

    def _rows(self, claims: Claims, verdicts: Iterable[RoundVerdict]) -> Iterator[tuple[object, ...]]:
        # A round that does not say when it was played stays behind the one before it.
        moment: float | None = None
        shoe = number = 0
        for place, verdict in enumerate(verdicts):
            self._entries += 1
            if verdict.drew_nothing:
                continue
            self._places.append(place)
            self._logged.add(verdict)
            entry, replay, dealt = verdict.entry, verdict.replay, None
            moment = (moment_of(entry.time) if isinstance(entry, RoundRecord) else None) or moment
            if entry.shoe in claims.shoe_places and (own := _number_in(entry.round)) is not None:
                shoe, number = claims.shoe_places[entry.shoe], own
            if replay is not None and isinstance(entry, RoundRecord):
                play = [d for d in verdict.differences if d.kind in ("deal", "dealer")]
                dealt = play, replay.cards, replay.in_order, entry.burned
            name = f"round {entry.round} ({entry.source})" if entry.round else entry.source
            yield moment, shoe, number, pickle.dumps(name), pickle.dumps(dealt)

    def sorted_by(self, order: str, events: _Events) -> Disorder | None:
        count, logged = len(self._places), self._logged
        aligner, tried, ranks = Aligner(), _Outcomes(), array("q", bytes(8 * count))
        blocks = ([verdict] for verdict in self._in_order(order, ranks))
        for verdict in chain.from_iterable(aligner.run(blocks, events())):
            tried.add(verdict)
        if aligner.matched_by_chance:
            return None
        excused, gain, first, at_an_end = bytearray(self._entries), 0, None, False
        for start, end in _unsorted_stretches(ranks):
            gained = sum(tried.found[start:end]) - sum(logged.found[start:end])
            if gained < 0:
                continue
            displaced = self._displaced(start, end, tried, ranks)
            if gained == 0:
                displaced = [n for n in displaced if logged.faults[n] and tried.uncovered[ranks[n]]]
                if not displaced:
                    continue
            gain, at_an_end = gain + (gained or len(displaced)), at_an_end or start == 0 or end == count
            first = first or next(n for m, n in pairwise(range(start, end)) if ranks[n] < ranks[m])
            for n in displaced:
                excused[self._places[n]] = True
        if first is None or not any(excused):
            return None
        reason = NOT_IN_ORDER(round=self._name(first), before=self._name(first - 1), order=order)
        return Disorder(reason, excused, gain, aligner if at_an_end else None)

    def _displaced(self, start: int, end: int, tried: _Outcomes, ranks: Sequence[int]) -> list[int]:
        logged = self._logged
        # The alignment may need some rounds to find its place again.
        while end < len(ranks) and (logged.faults[end] or logged.found[end] != _EXACT):
            end += 1
        return [
            n
            for n in range(max(start - 1, 0), end)
            # What is wrong with a round in both orders is no matter of order.
            if logged.faults[n] not in (0, tried.faults[ranks[n]])
            or (not logged.faults[n] and logged.found[n] < tried.found[ranks[n]])
        ]

    def _in_order(self, order: str, ranks: "array[int]") -> Iterator[RoundVerdict]:
        """Also notes in `ranks` where each round comes."""
        rows = self._store.execute(f"SELECT rowid - 1, dealt FROM rounds ORDER BY {_SORTED_BY[order]}")
        for rank, (number, stored) in enumerate(rows):
            ranks[number] = rank
            if dealt := pickle.loads(stored):
                play, cards, in_order, burned = dealt
                yield RoundVerdict(RoundRecord("", [], [], burned=burned), Replay([], cards, in_order), play)
            else:
                yield RoundVerdict(BadRecord("", ""), None, [])

    def _name(self, number: int) -> str:
        (stored,) = self._store.execute("SELECT name FROM rounds WHERE rowid = ?", (number + 1,)).fetchone()
        return str(pickle.loads(stored))


def _unsorted_stretches(ranks: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The shortest stretches that, each sorted by itself, put the whole in order."""
    start = highest = 0
    for place, rank in enumerate(ranks):
        highest = max(highest, rank)
        if highest == place:
            if place > start:
                yield start, place + 1
            start = place + 1
