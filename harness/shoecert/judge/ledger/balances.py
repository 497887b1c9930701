"""Follows each player's balance, and finds the round to which each break in it belongs.

One wrong row can break two links. A mistyped balance does not follow from the one before, and the next does not
follow from it. A missing row shows only at the player's next row, which may be in a sound round.
"""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from shoecert.core.reasons import Reason, blocking, gap
from shoecert.judge.difference import Difference
from shoecert_engine.money import EXACT, ZERO, add, format_amount, format_money

from .comparing import Comparison
from .store import Posted, Store

BALANCE_CAUSE = "a balance that does not follow from the last"
NO_BALANCES = gap("ledger-no-balances", "The balance after {count:transaction}: the ledger does not give it.")
NOT_A_CHAIN = blocking(
    "ledger-balances-unordered",
    "The balances: {count} of {links} do not follow from the player's last, so the rows may be out of order.",
    "Export all of each player's transactions in order of time, each with the balance after it.",
)
_AT_A_TRANSFER = blocking(
    "ledger-transfer-balance",
    "Why the balance does not follow from the player's last in {count:row} of no round, the first at {source}.",
    "Look for a transaction that the ledger lacks there.",
)
_OUTSIDE_THE_LOG = gap(
    "ledger-other-balances",
    "Why the balance does not follow from the player's last in {count:row} of other rounds, the first at {source}.",
)
_TABLES = """
CREATE TABLE links (link BLOB);
CREATE TABLE breaks (line INTEGER PRIMARY KEY, place INT, round TEXT, source TEXT, found BLOB);
CREATE INDEX breaks_by_place ON breaks (place);
CREATE TABLE wrong (player TEXT, place INT, tbl TEXT, missing TEXT);
CREATE INDEX wrong_by_place ON wrong (player, place);
CREATE INDEX wrong_by_amount ON wrong (player, missing, tbl);
"""
_LINKS_TO_KNOW_THE_ORDER = 20
_ROUNDS_BETWEEN = 1000


class Break(NamedTuple):
    difference: Difference
    doubt: str | None = None
    """Why it may not be this round's."""
    of_wrong_money: bool = False
    """Whether the player's transactions in this round are wrong, which is the same fault."""


@dataclass(slots=True)
class _Link:
    """A balance that does not follow."""

    before: Posted
    row: Posted
    due: Decimal
    jump: Decimal
    earlier_jumps: Decimal
    """Their sum in the rows of `before`'s round that lead up to it."""
    last_place: int | None
    """Of the latest row up to `before` that has one."""
    from_first_round: bool
    """Whether no earlier balance vouches for those of `before`'s round."""

    @property
    def in_one_round(self) -> bool:
        return _same_round(self.before, self.row)

    def difference(self) -> Difference:
        row, before = self.row.transaction, self.before.transaction
        assert row.balance is not None
        stated, due = (format_money(amount, row.currency) for amount in (row.balance, self.due))
        text = f"the balance of player {row.player!r} is {stated} at {row.source}"
        text += f", but {due} follows from {before.source}"
        if self.from_first_round and before.round and not self.in_one_round:
            text += f", unless that first balance, of round {before.round}, is the wrong one"
        values = format_amount(self.due), format_amount(row.balance)
        return Difference(
            "wallet", None, BALANCE_CAUSE, text, *values, under_any_rules=True, currency=row.currency
        )._replace(player=row.player)


def _same_round(one: Posted, other: Posted) -> bool:
    if one.place or other.place:
        return one.place == other.place
    return bool(one.transaction.round) and one.transaction.round == other.transaction.round


class Balances:
    def __init__(self, store: Store) -> None:
        self._store, self._run = store, store.database.execute
        self._links = self._without_balance = 0
        store.database.executescript(_TABLES)
        links = ((pickle.dumps(link),) for link in self._broken_links())
        self._broken = store.database.executemany("INSERT INTO links VALUES (?)", links).rowcount
        self._unordered = self._links >= _LINKS_TO_KNOW_THE_ORDER and 2 * self._broken > self._links
        if self._broken > 0 and not self._unordered:
            store.database.executemany("INSERT INTO wrong VALUES (?, ?, ?, ?)", self._wrong_money())
            self._blame()

    def breaks_in(self, place: int) -> list[Break]:
        found = self._run("SELECT found FROM breaks WHERE place = ? ORDER BY line", (place,))
        return [pickle.loads(each) for (each,) in found]

    def reasons(self) -> Iterator[Reason]:
        if self._unordered:
            yield NOT_A_CHAIN(count=self._broken, links=self._links)
        for reason, which in ((_AT_A_TRANSFER, "round = ''"), (_OUTSIDE_THE_LOG, "round != ''")):
            query = f"SELECT count(*), source, min(line) FROM breaks WHERE place IS NULL AND {which}"
            count, source, _ = self._store.one(query)
            if count:
                yield reason(count=count, source=source)
        if self._without_balance:
            yield NO_BALANCES(count=self._without_balance)

    def _broken_links(self) -> Iterator[_Link]:
        rows = self._store.rows_by_account()
        for _, own in groupby(rows, lambda row: (row.transaction.player, row.transaction.currency)):
            balance: Decimal | None = None
            before, jumps, last_place, first_round = None, ZERO, None, True
            for row in own:
                stated = row.transaction.balance
                due = None if balance is None else row.transaction.balance_after(balance, stated)
                if stated is None:
                    self._without_balance += 1
                    balance = due if row.transaction.type else None
                    continue
                jump = ZERO if due is None else EXACT.subtract(stated, due)
                self._links += due is not None
                if before and due is not None and jump:
                    yield _Link(before, row, due, jump, jumps, last_place, first_round)
                if before and not _same_round(before, row):
                    jumps, first_round = ZERO, False
                before, balance, jumps, last_place = (
                    row,
                    stated,
                    EXACT.add(jumps, jump),
                    row.place or last_place,
                )

    def _wrong_money(self) -> Iterator[tuple[str, int, str, str | None]]:
        """What each round's rows lack for a player, or None if that is not known. No name stands for everyone."""
        for played in self._store.all_played():
            if played.shared or (dues := played.dues) is None:
                yield "", played.place, played.table, None
                continue
            rows = [row.transaction for row in self._store.rows_of(played) if not row.transaction.problem]
            compared, missing = Comparison(dues, rows), defaultdict[str | None, Decimal](Decimal)
            for mismatch in compared.mismatches:
                player = mismatch.account.player
                missing[player] = EXACT.subtract(missing[player], mismatch.overpaid)
            for player in missing.keys() | compared.unknown.keys():
                amount = None if player in compared.unknown else format_amount(missing[player])
                yield player or "", played.place, played.table, amount

    def _blame(self) -> None:
        last: tuple[_Link, Break] | None = None
        for (pickled,) in self._run("SELECT link FROM links"):
            link: _Link = pickle.loads(pickled)
            if last and last[0].row.line == link.before.line and not add([last[0].jump, link.jump]):
                # The balance is back where it belongs, which shows that the one between was mistyped.
                self._note(last[0], last[1]._replace(doubt=None))
                last = None
            elif found := self._break_of(link):
                self._note(link, found)
                last = link, found

    def _note(self, link: _Link, found: Break) -> None:
        row = link.row.transaction
        values = (link.row.line, link.row.place, row.round, row.source, pickle.dumps(found))
        self._run("INSERT OR REPLACE INTO breaks VALUES (?, ?, ?, ?, ?)", values)

    def _break_of(self, link: _Link) -> Break | None:
        """None where a fault of another round accounts for it."""
        place, near = link.row.place, self._wrong_near(link)
        missing = {at: Decimal(amount) for _, at, amount in near if amount is not None}
        if place in missing:
            return Break(link.difference(), of_wrong_money=True)
        explained = {ZERO, add(missing.values()), *missing.values()}
        if explained & {link.jump, EXACT.add(link.jump, link.earlier_jumps)} or self._lacks_elsewhere(link):
            return None
        if link.from_first_round and link.before.place in missing:
            return None
        unknown = any(at != place and (amount is None or not player) for player, at, amount in near)
        return Break(link.difference(), self._doubt(link, unknown))

    def _wrong_near(self, link: _Link) -> list[tuple[str, int, str | None]]:
        """In the rounds of the link's two rows, and in those between them."""
        first, last = link.last_place or link.row.place, link.row.place or link.last_place
        if not (first and last):
            return []
        query = "SELECT player, place, missing FROM wrong WHERE player IN (?, '') AND place BETWEEN ? AND ? LIMIT ?"
        player = link.row.transaction.player
        return self._run(query, (player, min(first, last), max(first, last), _ROUNDS_BETWEEN)).fetchall()

    def _lacks_elsewhere(self, link: _Link) -> bool:
        """Whether a round whose time is not known against these rows lacks just this amount."""
        tables = {self._table_at(row.place) for row in (link.before, link.row)}
        query = "SELECT 1 FROM wrong WHERE player IN (?, '') AND missing = ? AND tbl IS NOT ?"
        values = (
            link.row.transaction.player,
            format_amount(link.jump),
            None if len(tables) > 1 else tables.pop(),
        )
        return self._store.one(query, *values) is not None

    def _table_at(self, place: int | None) -> str | None:
        return self._store.one("SELECT tbl FROM rounds WHERE place = ?", place)[0] if place else None

    def _doubt(self, link: _Link, after_unknown_round: bool) -> str | None:
        before, row = link.before, link.row
        unreadable = self._store.one(
            "SELECT source FROM rows INDEXED BY unreadable "
            "WHERE problem IS NOT NULL AND line BETWEEN ? AND ? AND coalesce(player = ?, 1)",
            *(before.line, row.line, row.transaction.player),
        )
        if unreadable:
            return f"the row at {unreadable[0]} cannot be read, and may have moved this balance"
        if row.transaction.may_be_cut or before.transaction.may_be_cut:
            return "the last row of the ledger has no line end, and may be cut off"
        unplaced = not before.place and (before.transaction.round or link.from_first_round)
        if not link.in_one_round and (after_unknown_round or unplaced):
            return "the fault may lie in earlier transactions, which could not be reconciled"
        return None
