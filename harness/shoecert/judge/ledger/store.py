"""A ledger and the rounds of a log, joined in a temporary database so that memory does not grow with them."""

import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, count, islice
from typing import Any, NamedTuple

from shoecert_drivers.logs.ledger import ROWS_TO_KNOW_A_LEDGER, Transaction
from shoecert_drivers.logs.records import LogEntry

from .dues import Dues

# An id that is not given is the empty text, so that it can be compared and indexed.
_TABLES = """
CREATE TABLE rounds (
    place INTEGER PRIMARY KEY, tbl TEXT, shoe TEXT, round TEXT, number INT, resettled_after INT, dues BLOB,
    shared INT DEFAULT 0
);
CREATE INDEX rounds_by_table ON rounds (round, tbl, shoe);
CREATE INDEX rounds_by_shoe ON rounds (round, shoe);
CREATE TABLE rows (
    line INTEGER PRIMARY KEY, source TEXT, tbl TEXT, shoe TEXT, round TEXT, player TEXT, id TEXT, type TEXT,
    amount TEXT, balance TEXT, currency TEXT, checksum INT, may_be_cut TEXT, problem TEXT,
    place INT, alike INT DEFAULT 0
);
"""
_READ_ALIKE = "id, tbl, shoe, round, player, type, amount, balance, currency"
_DROP_RETRIES = f"""
DELETE FROM rows WHERE id IS NOT NULL AND line NOT IN (SELECT min(line) FROM rows GROUP BY {_READ_ALIKE}, checksum)
"""
_MARK_ALIKE = (
    f"UPDATE rows SET alike = 1 WHERE line NOT IN (SELECT min(line) FROM rows GROUP BY {_READ_ALIKE})"
)
_FILL_IN_CURRENCIES = """
CREATE TABLE currencies (player TEXT PRIMARY KEY, currency TEXT);
INSERT INTO currencies SELECT player, min(currency) FROM rows GROUP BY player HAVING count(DISTINCT currency) = 1;
UPDATE rows SET currency = (SELECT currency FROM currencies WHERE player = rows.player) WHERE currency IS NULL;
"""
_SHARED_IN_THE_LOG = """
UPDATE rounds SET shared = 1
WHERE (round, tbl, shoe) IN (SELECT round, tbl, shoe FROM rounds GROUP BY 1, 2, 3 HAVING count(*) > 1)
"""
_SHARED_IN_THE_LEDGER = """
UPDATE rounds SET shared = 1 WHERE place IN (
    SELECT place FROM rows GROUP BY place
    HAVING count(DISTINCT nullif(tbl, '')) > 1 OR count(DISTINCT nullif(shoe, '')) > 1
)
"""
SEVERAL = 0
"""The place of a row whose ids fit several rounds of the log."""


class Played(NamedTuple):
    """A round of the log."""

    place: int
    """In the whole log, from 1."""
    table: str
    number: int
    """Among the rounds of its table, from 1."""
    resettled_after: int | None
    """The `number` of the round after which the log last resettles it."""
    pickled_dues: bytes
    shared: bool
    """Whether the ledger's ids do not tell it from another round."""

    @property
    def dues(self) -> Dues | None:
        """By its last record. None if that cannot be read."""
        dues: Dues | None = pickle.loads(self.pickled_dues)
        return dues


class Posted(NamedTuple):
    """A row of the ledger."""

    line: int
    """Grows with time, whichever way the ledger is listed."""
    transaction: Transaction
    place: int | None
    """Of its round in the log."""
    alike: bool
    """Whether it reads as an earlier row does, and is not known to be a retry."""


_PLAYED = "SELECT place, tbl, number, resettled_after, dues, shared FROM rounds"


class Store:
    def __init__(
        self,
        database: sqlite3.Connection,
        transactions: Iterator[Transaction],
        rounds: Iterable[tuple[LogEntry, Dues | None]],
    ) -> None:
        self.database = database
        self.rounds_by_table: Counter[str] = Counter()
        database.executescript(_TABLES)
        self._add_rows(transactions)
        self.retries = database.execute(_DROP_RETRIES).rowcount
        database.execute(_MARK_ALIKE)
        self._add_rounds(rounds)
        self._place_rows()

    def one(self, query: str, *values: object) -> Any:
        """The first row that the query gives, or None."""
        return self.database.execute(query, values).fetchone()

    def played(self, entry: LogEntry) -> Played | None:
        """None for a round that was added to the log after it was first read."""
        found = self.one(f"{_PLAYED} WHERE tbl = ? AND shoe = ? AND round = ?", *_name(entry))
        return Played(*found) if found else None

    def all_played(self) -> Iterator[Played]:
        return map(Played._make, self.database.execute(_PLAYED))

    def rows_of(self, played: Played) -> list[Posted]:
        query = "SELECT * FROM rows WHERE place = ? ORDER BY line"
        return [*map(_posted, self.database.execute(query, (played.place,)))]

    def rows_by_account(self) -> Iterator[Posted]:
        query = "SELECT * FROM rows WHERE problem IS NULL ORDER BY player, currency, line"
        return map(_posted, self.database.execute(query))

    def _add_rows(self, transactions: Iterator[Transaction]) -> None:
        first = list(islice(transactions, ROWS_TO_KNOW_A_LEDGER))
        step = -1 if _balances_that_follow(reversed(first)) > _balances_that_follow(first) else 1
        rows = map(_stored, count(step, step), chain(first, transactions))
        self.database.executemany(f"INSERT INTO rows VALUES ({'?, ' * 14}NULL, 0)", rows)
        self.database.execute("CREATE INDEX unreadable ON rows (line) WHERE problem IS NOT NULL")
        total, with_currency = self.one("SELECT count(*), count(currency) FROM rows")
        if 0 < with_currency < total:
            self.database.executescript(_FILL_IN_CURRENCIES)

    def _add_rounds(self, rounds: Iterable[tuple[LogEntry, Dues | None]]) -> None:
        resettle = "UPDATE rounds SET resettled_after = ?, dues = ? WHERE tbl = ? AND shoe = ? AND round = ?"
        resettled_first = set()
        for entry, dues in rounds:
            name, pickled, after = _name(entry), pickle.dumps(dues), None
            if dues and dues.resettled:
                after = self.rounds_by_table[name[0]]
                if self.database.execute(resettle, (after, pickled, *name)).rowcount:
                    continue
                resettled_first.add(name)
            elif name in resettled_first:
                resettled_first.remove(name)
                continue
            self.rounds_by_table[name[0]] += 1
            values = (*name, self.rounds_by_table[name[0]], after, pickled)
            self.database.execute("INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)", values)
        self.database.execute(_SHARED_IN_THE_LOG)

    def _place_rows(self) -> None:
        """A table or a shoe tells rounds apart only where both the ledger and the log give it."""
        run = self.database.execute
        ids = [key for key in ("tbl", "shoe") if self.one(f"SELECT 1 FROM rounds WHERE {key} != ''")]
        columns = ", ".join(["round", *ids])
        run(f"CREATE INDEX rows_by_name ON rows ({columns})")
        run(f"CREATE TABLE names AS SELECT DISTINCT {columns} FROM rows WHERE round != ''")
        own_rows = " AND ".join(f"{key} = ?" for key in ("round", *ids))
        for name in run("SELECT * FROM names"):
            given = {key: value for key, value in zip(ids, name[1:], strict=True) if value}
            fitting = "WHERE round = ?" + "".join(f" AND {key} IN (?, '')" for key in given)
            values = (name[0], *given.values())
            places = [place for (place,) in run(f"SELECT place FROM rounds {fitting} LIMIT 2", values)]
            if len(places) > 1:
                run(f"UPDATE rounds SET shared = 1 {fitting}", values)
            if places:
                run(
                    f"UPDATE rows SET place = ? WHERE {own_rows}",
                    (SEVERAL if places[1:] else places[0], *name),
                )
        run("CREATE INDEX rows_by_place ON rows (place)")
        run(_SHARED_IN_THE_LEDGER)


def _name(entry: LogEntry) -> tuple[str, str, str]:
    return entry.table or "", entry.shoe or "", entry.round or ""


def _balances_that_follow(transactions: Iterable[Transaction]) -> int:
    last: dict[tuple[str | None, str | None], Decimal | None] = {}
    following = 0
    for each in transactions:
        before, last[each.player, each.currency] = last.get((each.player, each.currency)), each.balance
        following += before is not None and each.balance_after(before, each.balance) == each.balance
    return following


def _stored(line: int, row: Transaction) -> tuple[object, ...]:
    return (
        *(line, row.source, row.table or "", row.shoe or "", row.round or "", row.player, row.id, row.type),
        *(str(row.amount), None if row.balance is None else str(row.balance), row.currency),
        *(row.checksum, row.may_be_cut, row.problem),
    )


def _posted(stored: Any) -> Posted:
    row = Transaction(*stored[1:14])
    row.amount, row.balance = Decimal(stored[8]), stored[9] and Decimal(stored[9])
    return Posted(stored[0], row, *stored[14:])
