"""Which rounds of a log a ledger covers, and what it has beside them."""

from collections.abc import Iterator

from shoecert.core.reasons import Reason, blocking, gap
from shoecert_drivers.logs.mapping.model import DEBIT

from .store import SEVERAL, Played, Store

_UNREADABLE = blocking(
    "ledger-unreadable",
    "{count:row} of the ledger that cannot be read. The first is at {source}: {note}",
    "Correct the ledger, or say how to read it in a file given with --ledger-mapping.",
)
_UNRELATED = blocking(
    "ledger-unrelated",
    "No transaction of the ledger is of a round of the log.",
    "Check that both write the ids of rounds, tables and shoes alike.",
)
_AMONG_THE_LOGGED = blocking(
    "ledger-rounds-unlogged",
    "{count:round} that the ledger has and the log lacks, among those of the log: the first is {round}, at {source}.",
    "Export the missing rounds, or find out why the table has no record of them.",
)
_BEYOND_THE_LOG = gap(
    "ledger-other-rounds", "{count:other round} in the ledger: the first is {round}, at {source}."
)
# A payment can come long after its round, so only the debits show which rounds a ledger spans.
_SPANS = f"""
SELECT rounds.tbl, min(number), max(number) FROM rows JOIN rounds USING (place)
WHERE type = '{DEBIT}' GROUP BY rounds.tbl
"""
_UNLOGGED = """
WITH logged AS (
    SELECT {table} AS tbl, min(line) AS first, max(line) AS last FROM rows WHERE place IS NOT NULL GROUP BY 1
),
unlogged AS (
    SELECT {table} AS tbl, round, source, min(line) AS line FROM rows
    WHERE place IS NULL AND round != '' AND problem IS NULL GROUP BY rows.tbl, shoe, round
)
SELECT count(*), round, source, min(line), coalesce(? AND line BETWEEN first AND last, 0) AS among
FROM unlogged LEFT JOIN logged USING (tbl) GROUP BY among ORDER BY among DESC
"""


class Coverage:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._spans = {table: (first, last) for table, first, last in store.database.execute(_SPANS)}
        self.has_shared_ids = store.one("SELECT 1 FROM rows WHERE place = ?", SEVERAL) is not None
        stray = store.one("SELECT source FROM rows WHERE problem IS NOT NULL AND round = ''")
        self.stray_row: str | None = stray and stray[0]
        """Where the first unreadable row is that may be of any round."""

    def spans(self, played: Played) -> bool:
        first, last = self._spans.get(played.table, (0, 0))
        return bool(first <= played.number <= last)

    def may_be_cut(self, played: Played) -> bool:
        """Whether the log goes on beyond an end of the ledger, and this round's rows could lie beyond it too."""
        rounds, number = self._store.rounds_by_table[played.table], played.number
        first, last = self._spans.get(played.table, (number, number))
        starts_with_the_log, ends_with_the_log = number == 1 and first <= 2, number == rounds <= last + 1
        return bool(
            (number <= first and not starts_with_the_log)
            or (number >= last and not ends_with_the_log)
            or (played.resettled_after or 0) > max(last, number)
        )

    def reasons(self, bounded: bool) -> Iterator[Reason]:
        """`bounded` is whether the user asked about a part of the log only."""
        store = self._store
        count, source, problem, _ = store.one(
            "SELECT count(*), source, problem, min(abs(line)) FROM rows WHERE problem IS NOT NULL"
        )
        if count:
            yield _UNREADABLE(count=count, source=source, note=f"{problem}.")
        if store.one("SELECT 1 FROM rows WHERE place IS NOT NULL") is None:
            yield _UNRELATED
        by_table = store.one("SELECT 1 FROM rows WHERE round != '' AND tbl = ''") is None
        query = _UNLOGGED.format(table="tbl" if by_table else "''")
        for count, name, source, _, among in store.database.execute(query, (not bounded,)):
            yield (_AMONG_THE_LOGGED if among else _BEYOND_THE_LOG)(count=count, round=name, source=source)
