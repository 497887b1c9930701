"""The history of runs, findings and dealers' work, in SQLite. All of it can be built again from the folders."""

import hashlib
import json
import math
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from shoecert.core.dealing import Work
from shoecert.core.result import Example, Finding, RoundCounts, Verdict
from shoecert_drivers.closable import Closable
from shoecert_drivers.text import printable

from .data import Kind
from .holding import Hold, without_cards

FORMAT = 1
"""An index of any other is thrown away, and built again."""
_SCHEMA = f"""
CREATE TABLE runs (
    name TEXT PRIMARY KEY, table_name TEXT, kind TEXT, started REAL, finished REAL, verdict TEXT,
    rounds TEXT, findings INTEGER, subject TEXT, not_checked TEXT, held_until REAL, round_frees INTEGER
);
CREATE INDEX runs_by_time ON runs (finished);
CREATE INDEX runs_by_table ON runs (table_name, finished);
CREATE TABLE findings (
    id TEXT UNIQUE, run TEXT, place INTEGER, table_name TEXT, time REAL, kind TEXT, dealer TEXT, round TEXT,
    state TEXT, finding TEXT, example TEXT, held_until REAL, round_frees INTEGER
);
CREATE INDEX findings_by_run ON findings (run, place);
CREATE INDEX findings_by_time ON findings (time);
CREATE INDEX findings_by_table ON findings (table_name, time);
CREATE INDEX open_findings ON findings (table_name) WHERE state = 'open';
CREATE INDEX held_findings ON findings (table_name, held_until);
CREATE INDEX held_runs ON runs (table_name, held_until);
CREATE TABLE acknowledgements (id TEXT, time TEXT, name TEXT, note TEXT, UNIQUE (id, time, name, note));
CREATE TABLE work (
    run TEXT, dealer TEXT, table_name TEXT, time REAL,
    rounds INTEGER, errors INTEGER, voids INTEGER, corrections INTEGER, PRIMARY KEY (run, dealer)
);
CREATE INDEX work_by_time ON work (time);
PRAGMA user_version = {FORMAT};
"""
State = Literal["open", "acknowledged", "withdrawn"]
"""A finding is withdrawn if later evidence, or the sealed run, does not bear it out."""


class Entry(NamedTuple):
    """A finding to be stored."""

    id: str
    finding: Finding
    example: Example | None
    hold: Hold


@dataclass(frozen=True)
class Found:
    """A stored finding. While it is `held`, nothing in it names a card."""

    id: str
    run: str
    table: str | None
    time: float
    state: State
    finding: Finding
    example: Example | None
    held: bool


class Acknowledgement(NamedTuple):
    id: str
    time: str
    name: str
    note: str


@dataclass(frozen=True)
class Run:
    name: str
    table: str | None
    kind: Kind
    started: float
    finished: float
    verdict: Verdict
    rounds: RoundCounts | None
    findings: int
    subject: str | None
    """The shoe that a check was of."""
    not_checked: list[str]
    """Empty while the run is held."""
    hold: Hold

    @property
    def held(self) -> bool:
        return self.hold.until > time.time()


class DealerWork(NamedTuple):
    dealer: str
    table: str
    time: float
    work: Work


@dataclass(frozen=True)
class Filter:
    table: str = ""
    kind: str = ""
    dealer: str = ""
    round: str = ""
    state: str = ""
    run: str = ""

    def clause(self) -> tuple[str, list[str]]:
        given = {{"table": "table_name"}.get(key, key): value for key, value in vars(self).items() if value}
        return " AND ".join([*(f"{column} = ?" for column in given), "1"]), [*given.values()]


def ids_of(run: str, findings: Iterable[Finding]) -> Iterator[str]:
    """The same for a finding as it is shown live and as it is sealed, though its kind or wording may change."""
    seen: Counter[str] = Counter()
    for each in findings:
        line = each.source.rpartition(":")[2]
        key = json.dumps(
            [run, line, each.round, each.seat, each.hand, each.wager, each.wager_number, each.cause]
        )
        seen[key] += 1
        yield hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest()[:16]


class Index(Closable):
    """Threads share it. Text that SQLite could not store, as from a log in a wrong encoding, is escaped."""

    def __init__(self, path: Path, *, anew: bool = False) -> None:
        self._lock = threading.RLock()
        # Both spare a query at every round, which would make hundreds of tables wait for one another.
        self._trouble: dict[str, tuple[int, list[Any]]] = {}
        self._nothing_held: set[str] = set()
        try:
            self._db = _opened(path, anew=anew)
        except sqlite3.DatabaseError:
            self._db = _opened(path, anew=True)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _writing(self, table: str | None = None) -> Iterator[sqlite3.Connection]:
        """With no table, what is written may be any table's."""
        with self._lock, self._db:
            for name in [*self._trouble, *self._nothing_held] if table is None else [table]:
                self._trouble.pop(name, None)
                self._nothing_held.discard(name)
            yield self._db

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    def put_round(self, run: str, table: str, place: int, entries: Sequence[Entry]) -> list[str]:
        """All that a round of a running watch has now. Gives the ids of those that are news."""
        with self._writing(table):
            return self._put(run, table, place, time.time(), entries)

    def put_run(self, run: Run, entries: Sequence[Entry], work: Mapping[str, Work]) -> list[str]:
        with self._writing(run.table) as db:
            rounds = run.rounds and run.rounds.model_dump_json()
            when = run.name, run.table, run.kind, run.started, run.finished
            what = run.verdict, rounds, run.findings, run.subject, json.dumps(run.not_checked)
            db.execute("REPLACE INTO runs VALUES (?,?,?,?,?,?,?,?,?,?,?,?)", (*when, *what, *run.hold))
            for dealer, each in work.items():
                counts = each.rounds, each.errors, each.voids, each.corrections
                row = run.name, printable(dealer), run.table, run.finished, *counts
                db.execute("REPLACE INTO work VALUES (?,?,?,?,?,?,?,?)", row)
            return self._put(run.name, run.table, None, run.finished, entries)

    def _put(
        self, run: str, table: str | None, place: int | None, when: float, entries: Sequence[Entry]
    ) -> list[str]:
        """They take the place of the round's, or with no `place` of the whole run's."""
        db, news = self._db, []
        query = "SELECT id, kind, state, time, place, finding, held_until FROM findings WHERE run = ?"
        rows = (
            db.execute(query, (run,)) if place is None else db.execute(f"{query} AND place = ?", (run, place))
        )
        known = {row[0]: row[1:] for row in rows}
        for id_, finding, example, hold in entries:
            kind, state, found, at, text, held = known.pop(id_, (None, None, when, place, None, None))
            if kind != finding.kind or state == "withdrawn":
                news.append(id_)
            written = json.dumps(finding.model_dump())
            if text and held is not None and json.loads(text)["observed"] == finding.observed:
                hold = hold._replace(until=min(hold.until, held))  # What was freed is not held again.
            is_seen = db.execute("SELECT 1 FROM acknowledgements WHERE id = ?", (id_,)).fetchone()
            names = [each and printable(each) for each in (finding.dealer_id, finding.round)]
            keys = id_, run, at, table, found, finding.kind, *names, "acknowledged" if is_seen else "open"
            shown = written, example and json.dumps(example.model_dump())
            db.execute("REPLACE INTO findings VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)", (*keys, *shown, *hold))
        db.executemany("UPDATE findings SET state = 'withdrawn' WHERE id = ?", [(each,) for each in known])
        return news

    def free(self, table: str, run: str, place: int) -> bool:
        """The table has settled the round at this place. Gives whether that freed anything."""
        if table in self._nothing_held:
            return False
        held, values = "table_name = ? AND held_until > ? AND round_frees", (table, time.time())
        with self._writing(table) as db:
            freed = db.execute(f"UPDATE runs SET held_until = 0 WHERE {held}", values).rowcount
            earlier = f"UPDATE findings SET held_until = 0 WHERE {held} AND (run != ? OR place < ?)"
            freed += db.execute(earlier, (*values, run, place)).rowcount
            if not db.execute(f"SELECT 1 FROM findings WHERE {held} LIMIT 1", values).fetchall():
                self._nothing_held.add(table)
        return freed > 0

    def last_place(self, run: str) -> int:
        """Of a round with a finding, or -1."""
        return int(self._rows("SELECT coalesce(max(place), -1) FROM findings WHERE run = ?", run)[0][0])

    def acknowledge(self, said: Sequence[Acknowledgement]) -> None:
        with self._writing() as db:
            db.executemany("INSERT OR IGNORE INTO acknowledgements VALUES (?,?,?,?)", said)
            seen = "UPDATE findings SET state = 'acknowledged' WHERE id = ? AND state = 'open'"
            db.executemany(seen, [(each.id,) for each in said])

    def forget(self, runs: Iterable[str]) -> None:
        with self._writing() as db:
            for name in runs:
                db.execute("DELETE FROM runs WHERE name = ?", (name,))
                db.execute("DELETE FROM findings WHERE run = ?", (name,))
                db.execute("DELETE FROM work WHERE run = ?", (name,))

    def run_names(self) -> set[str]:
        return {name for (name,) in self._rows("SELECT name FROM runs")}

    def runs(self, table: str = "", *, most: int = 50, skip: int = 0, until: float = math.inf) -> list[Run]:
        where, values = Filter(table=table).clause()
        query = f"SELECT * FROM runs WHERE {where} AND finished <= ? ORDER BY finished DESC, name DESC LIMIT ? OFFSET ?"
        return [*map(_run, self._rows(query, *values, until, most, skip))]

    def run(self, name: str) -> Run | None:
        return next(map(_run, self._rows("SELECT * FROM runs WHERE name = ?", name)), None)

    def findings(self, wanted: Filter, *, most: int = 50, skip: int = 0) -> list[Found]:
        """Newest first."""
        where, values = wanted.clause()
        query = f"SELECT * FROM findings WHERE {where} ORDER BY time DESC, rowid DESC LIMIT ? OFFSET ?"
        return [*map(_found, self._rows(query, *values, most, skip))]

    def finding(self, id_: str) -> Found | None:
        return next(map(_found, self._rows("SELECT * FROM findings WHERE id = ?", id_)), None)

    def ids(self, wanted: Filter, *, until: float) -> list[str]:
        where, values = wanted.clause()
        return [
            id_
            for (id_,) in self._rows(f"SELECT id FROM findings WHERE {where} AND time <= ?", *values, until)
        ]

    def count(self, wanted: Filter) -> int:
        where, values = wanted.clause()
        return int(self._rows(f"SELECT count(*) FROM findings WHERE {where}", *values)[0][0])

    def trouble(self, table: str) -> tuple[int, Found | None]:
        """How many of the table's findings are open, and the last that stands."""
        if (known := self._trouble.get(table)) is None:
            where = "FROM findings WHERE table_name = ? AND state"
            with self._lock:
                count = self._rows(f"SELECT count(*) {where} = 'open'", table)[0][0]
                last = self._rows(
                    f"SELECT * {where} != 'withdrawn' ORDER BY time DESC, rowid DESC LIMIT 1", table
                )
                known = self._trouble[table] = count, last
        return known[0], next(map(_found, known[1]), None)

    def acknowledgements(self, id_: str) -> list[Acknowledgement]:
        rows = self._rows("SELECT * FROM acknowledgements WHERE id = ? ORDER BY time", id_)
        return [*map(Acknowledgement._make, rows)]

    def work(self, since: float, step: float) -> list[DealerWork]:
        """Added up by dealer, table and period."""
        sums = "min(time), sum(rounds), sum(errors), sum(voids), sum(corrections)"
        period = "CAST((time - ?1) / ?2 AS INT)"
        query = f"SELECT dealer, table_name, {sums} FROM work WHERE time >= ?1 GROUP BY 1, 2, {period}"
        return [
            DealerWork(
                dealer, table, when, Work(rounds=rounds, errors=errors, voids=voids, corrections=corrected)
            )
            for dealer, table, when, rounds, errors, voids, corrected in self._rows(query, since, step)
        ]


def _opened(path: Path, *, anew: bool) -> sqlite3.Connection:
    for ending in ("", "-wal", "-shm") if anew else ():
        path.with_name(path.name + ending).unlink(missing_ok=True)
    db = sqlite3.connect(path, check_same_thread=False)
    try:
        # A write that is lost in a power cut is made again from the folders.
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version == 0:
            db.executescript(_SCHEMA)
        elif version != FORMAT:
            raise sqlite3.DatabaseError("another format")
        db.execute("SELECT count(*) FROM runs")
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db


def _run(row: Sequence[Any]) -> Run:
    name, table, kind, started, finished, verdict, rounds, findings, subject, gaps, until, frees = row
    counts = RoundCounts.model_validate_json(rounds) if rounds else None
    hold, not_checked = Hold(until, bool(frees)), [] if until > time.time() else json.loads(gaps)
    return Run(name, table, kind, started, finished, verdict, counts, findings, subject, not_checked, hold)


def _found(row: Sequence[Any]) -> Found:
    id_, run, _, table, when, _, _, _, state, text, shown, held_until, _ = row
    finding = Finding.model_construct(**json.loads(text))
    if held_until > time.time():
        return Found(id_, run, table, when, state, without_cards(finding), None, held=True)
    example = Example.model_construct(**json.loads(shown)) if shown else None
    return Found(id_, run, table, when, state, finding, example, held=False)
