"""Brings each round's records together, however late one comes.

No round is given out before every file is read. They wait in a temporary database, which keeps memory flat.
"""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any, NamedTuple, Protocol

from shoecert_engine.errors import InputError

from ..mapping.grouping import Identity, alike
from ..records import BadRecord, RawRound
from ..rows import Row
from ..timeline import MAX_EVENTS

MAX_TABLES = 10_000
_IN_ORDER = """
    SELECT first, blob FROM (
        SELECT name, coalesce(min(dealt), min(began)) AS time, min(number) AS first FROM runs GROUP BY name
    ) JOIN runs USING (name) ORDER BY time, first, number"""


class Piece(NamedTuple):
    """One record of a round."""

    identity: Identity
    """Its `round` is None where the record is too damaged to say."""
    source: str
    content: Any = None
    problem: str | None = None
    at: int = 0
    is_card: bool = False
    """Rounds are put in the order of their first cards, which is the shoe's."""
    doubt: str | None = None
    """Why it may not be what the table wrote."""


@dataclass(slots=True)
class Group:
    identity: Identity
    source: str
    contents: list[Any] = field(default_factory=list)
    """In the order of the log."""
    problem: tuple[str, str] | None = None
    """The source of the first record that could not be read, and why."""
    doubt: str | None = None
    """Why a difference in the round may be the log's."""
    number: int = 0
    began: int | None = None
    dealt: int | None = None

    def add(self, piece: Piece) -> None:
        if piece.problem:
            self.problem = self.problem or (piece.source, piece.problem)
        elif len(self.contents) < MAX_EVENTS:
            self.contents.append(piece.content)
            self.doubt = self.doubt or piece.doubt
            if self.began is None or piece.at < self.began:
                self.began = piece.at
            if piece.is_card and (self.dealt is None or piece.at < self.dealt):
                self.dealt = piece.at
        else:
            self.problem = self.problem or (self.source, _TOO_MANY)

    def take_in(self, later: "Group") -> None:
        self.problem, self.doubt = self.problem or later.problem, self.doubt or later.doubt
        if len(self.contents) + len(later.contents) > MAX_EVENTS:
            self.problem = self.problem or (self.source, _TOO_MANY)
        else:
            self.contents += later.contents

    def bad(self, problem: str, **more: Any) -> BadRecord:
        table, shoe, name = self.identity
        return BadRecord(self.source, problem, name, table, shoe, **more)


_TOO_MANY = f"the round has over {MAX_EVENTS:,} records"


class Stream(Protocol):
    """One kind of log. It is given every row before it is asked for the rounds, except in a watch."""

    buffered: int
    """How many of its records may be kept in memory."""

    def piece(self, row: Row) -> Piece | None:
        """None for a record that is no part of any round."""

    def round_of(self, group: Group, is_last: bool) -> RawRound | None:
        """`is_last` is whether the log has no later round of that table. None if play had not begun."""


def stream_rounds(stream: Stream, rows: Iterable[Row]) -> Iterator[RawRound]:
    last: dict[str | None, tuple[int, int, Identity]] = {}
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as store:
            store.execute("CREATE TABLE runs (name TEXT, number INT, began INT, dealt INT, blob BLOB)")
            runs = _runs(filter(None, map(stream.piece, rows)), stream.buffered)
            store.executemany("INSERT INTO runs VALUES (?, ?, ?, ?, ?)", (_stored(run, last) for run in runs))
            store.execute("CREATE INDEX by_name ON runs (name)")
            for _, stored in groupby(store.execute(_IN_ORDER), key=lambda run: run[0]):
                parts = (pickle.loads(run[1]) for run in stored)
                group = next(parts)
                for later in parts:
                    group.take_in(later)
                is_last = group.identity == last.get(group.identity.table, (0, 0, None))[2]
                if raw := finished_round(stream, group, is_last):
                    yield raw
    except sqlite3.OperationalError as error:
        raise InputError(
            f"the log's events could not be sorted ({error}): free some temporary space"
        ) from None


def finished_round(stream: Stream, group: Group, is_last: bool) -> RawRound | None:
    if group.problem:
        group.source, problem = group.problem
        return group.bad(problem)
    raw = stream.round_of(group, is_last)
    if group.doubt and isinstance(raw, tuple) and isinstance(raw[1], dict):
        raw[1].setdefault("unreliable", group.doubt)
    return raw


def _stored(run: Group, last: dict[str | None, tuple[int, int, Identity]]) -> tuple[Any, ...]:
    place, table = (run.began or 0, run.number, run.identity), run.identity.table
    if run.contents and (table not in last or place[:2] > last[table][:2]):
        last[table] = place
    name = ascii(run.identity) if run.identity.round else str(run.number)
    return name, run.number, run.began, run.dealt, pickle.dumps(run)


def _runs(pieces: Iterable[Piece], buffered: int) -> Iterator[Group]:
    """The pieces of each round that came near one another."""
    waiting: dict[Identity, Group] = {}
    by_name: dict[str | None, Group] = {}
    latest: dict[str | None, Group] = {}
    damage, told, held, at = None, set[str | None](), 0, 0
    for number, piece in enumerate(pieces):
        identity, at = piece.identity, at if piece.problem else piece.at
        if identity.round is None:
            yield Group(identity, piece.source, [], (piece.source, piece.problem or ""), None, number, at)
            # It may be of the round before it or of the one after it, at any table.
            damage = f"the unreadable record at {piece.source} may be of this round"
            for group in latest.values():
                yield Group(group.identity, group.source, [], None, damage, number, group.began)
            told, latest = set(), {}
            continue
        if (run := waiting.get(identity)) is None:
            if (run := by_name.get(identity.round)) and alike(run.identity, identity):
                filled = run.identity.filled_from(identity)
                if filled not in waiting:
                    waiting[filled] = waiting.pop(run.identity)
                    run.identity = filled
            else:
                run = waiting[identity] = by_name[identity.round] = Group(
                    identity, piece.source, number=number
                )
                run.began = at if piece.problem else None
        run.add(piece)
        if damage and identity.table not in told:
            run.doubt = damage
            told.add(identity.table)
        latest[identity.table] = run
        if (held := held + 1) > buffered:
            if len(latest) > MAX_TABLES:
                raise InputError(f"the log has over {MAX_TABLES:,} tables: check which column is the table's")
            for name in list(islice(waiting, (len(waiting) + 1) // 2)):
                yield waiting.pop(name)
            by_name = {each.identity.round: each for each in waiting.values()}
            held = sum(len(each.contents) for each in waiting.values())
    yield from waiting.values()
