"""Adds what the ledger shows to the verdict on each round."""

import sqlite3
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator

from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.judge.difference import Difference
from shoecert.judge.evidence import Remarks
from shoecert.judge.rounds.replay import replay
from shoecert.judge.verdict import RoundVerdict
from shoecert_drivers.logs.ledger import Transaction
from shoecert_drivers.logs.records import DECISIONS, LogEntry, OpenEnded, RoundRecord
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Rules

from .balances import Balances
from .comparing import Comparison
from .coverage import Coverage
from .dues import Dues, dues_of
from .store import Played, Posted, Store

RECONCILED = routine(
    "ledger",
    "Money that the ledger does not list. Reconciled: {transactions:transaction} in {rounds:round}.",
)
RETRIES = routine(
    "ledger-retries", "Why the ledger repeats {count:row} exactly. Each counts once, as a retry."
)
BY_TOTALS = gap(
    "ledger-totals",
    "Whose each transaction was in {count:round} with unnamed players: the totals were compared.",
)
SHARED_ID = blocking(
    "ledger-shared-id",
    "the ledger's rows cannot be told from those of another round with this id",
    "Give the table and the shoe in both the ledger and the log.",
)
OUTSIDE = blocking(
    "outside-ledger",
    "outside the ledger's span",
    "Export more of the ledger, or bound the audit with --table, --from-round and --to-round.",
)
AT_AN_END = blocking(
    "ledger-cut",
    "the ledger starts or ends here, and lacks some of the transactions",
    "Export more of the ledger, or bound the audit with --from-round and --to-round.",
)


class Ledger:
    """`entries` are all those of the log, whatever the window. `bounded` is whether there is one."""

    def __init__(
        self, transactions: Iterator[Transaction], entries: Iterable[LogEntry], rules: Rules, *, bounded: bool
    ) -> None:
        self._rules = rules
        database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, database.close)
        rounds = ((entry, self._dues_beforehand(entry)) for entry in entries if entry.round is not None)
        try:
            self._store = Store(database, transactions, rounds)
            self._coverage, self._balances = Coverage(self._store), Balances(self._store)
            self._reasons = [*self._coverage.reasons(bounded), *self._balances.reasons()]
        except sqlite3.OperationalError as error:
            raise InputError(f"the ledger could not be sorted ({error}): free some temporary space") from None

    def _dues_beforehand(self, entry: LogEntry) -> Dues | None:
        if not isinstance(entry, RoundRecord):
            return None
        implied = replay(self._rules, entry).as_played if DECISIONS in entry.lacks else None
        return dues_of(implied or entry, self._rules)

    def reconcile(self, verdicts: Iterator[RoundVerdict], remarks: Remarks) -> Iterator[RoundVerdict]:
        counts: Counter[str] = Counter()
        for verdict in verdicts:
            if isinstance(record := verdict.as_played, RoundRecord) and not verdict.dealt_before:
                unchecked = self._reconcile_round(verdict, record, counts)
                if verdict.why_unchecked is None:
                    verdict.unchecked = unchecked
            yield verdict
        remarks.reasons += self._reasons
        if counts["by totals"]:
            remarks.reasons.append(BY_TOTALS(count=counts["by totals"]))
        remarks.reasons.append(RECONCILED(rounds=counts["rounds"], transactions=counts["rows"]))
        if self._store.retries:
            remarks.reasons.append(RETRIES(count=self._store.retries))

    def _reconcile_round(
        self, verdict: RoundVerdict, record: RoundRecord, counts: Counter[str]
    ) -> Reason | None:
        """Adds the differences, and gives the reason if the round could not be reconciled."""
        played = self._store.played(record)
        if played is None or played.shared:
            return SHARED_ID if played else OUTSIDE
        rows = self._store.rows_of(played)
        if not rows and not self._coverage.spans(played):
            return OUTSIDE if record.seats else None
        if unreadable := [row.transaction for row in rows if row.transaction.problem]:
            verdict.differences = [*verdict.differences, *map(_unreadable, unreadable)]
            return None
        dues = (played.resettled_after is not None and played.dues) or dues_of(record, self._rules)
        compared = Comparison(dues, [row.transaction for row in rows])
        found, unchecked = self._money_differences(verdict, played, rows, compared)
        for difference, doubt, of_wrong_money in self._balances.breaks_in(played.place):
            if not (of_wrong_money and compared.mismatches):
                found.append(_not_proven(doubt, difference) if doubt else difference)
        verdict.differences = verdict.differences + found
        if unchecked is None and all(each.kind == "wallet" for each in found):
            counts.update({"rounds": 1, "rows": len(rows), "by totals": not dues.names_players})
        return unchecked

    def _money_differences(
        self, verdict: RoundVerdict, played: Played, rows: list[Posted], compared: Comparison
    ) -> tuple[list[Difference], Reason | None]:
        mismatches, unchecked = compared.mismatches, next(iter(compared.unknown.values()), None)
        if not mismatches:
            return [], unchecked
        if rows and not compared.agreed and self._coverage.has_shared_ids:
            return [], SHARED_ID  # They may be the rows of a round that the log lacks.
        if self._coverage.may_be_cut(played) and any(each.may_lack_rows for each in mismatches):
            mismatches, unchecked = [each for each in mismatches if not each.may_lack_rows], AT_AN_END
        # A finding on the table's own money may have counted this amount already.
        counted = any(each.overpayments for each in verdict.differences)
        doubt, stray, found = _doubt(verdict, rows), self._coverage.stray_row, []
        for mismatch in mismatches:
            difference = mismatch.difference()
            if doubt or (stray and mismatch.may_lack_rows):
                why = doubt or f"the row at {stray} cannot be read, and may be of this round"
                found.append(_not_proven(why, difference))
            else:
                found.append(difference._replace(overpaid=None) if counted else difference)
        return found, unchecked


def _doubt(verdict: RoundVerdict, rows: list[Posted]) -> str | None:
    """Why a difference in the money may be a flaw of the files."""
    record = verdict.entry
    assert isinstance(record, RoundRecord)
    if isinstance(record, OpenEnded) and any(cell.amount is not None for cell in record.end.cells):
        return "the last row of the log has no line end, and may be cut off"
    for row in rows:
        if row.alike:
            return f"the row at {row.transaction.source} reads like an earlier one, and may be a retry"
        if row.transaction.may_be_cut == "amount":
            return "the last row of the ledger has no line end, and may be cut off"
    return record.unreliable or record.incomplete


def _not_proven(why: str, difference: Difference) -> Difference:
    text = f"{why}. As the files stand, {difference.text}"
    return Difference("record", None, "a difference that may be the ledger's", text, seat=difference.seat)


def _unreadable(row: Transaction) -> Difference:
    text = f"the transaction at {row.source} was not read: {row.problem}"
    return Difference("record", None, "a transaction that cannot be read", text)
