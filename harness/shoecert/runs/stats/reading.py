"""Takes each round of the logs once, and counts what it has to leave out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from shoecert.judge.rounds.repeats import SeenRounds
from shoecert.judge.rounds.replay import replay
from shoecert_drivers.batches import batched
from shoecert_drivers.logs.records import BET_BEHIND, SIDE_BET, BadRecord, LogEntry, RoundRecord
from shoecert_engine.settings import Rules

from .ledger import Ledger
from .stretches import Dealt, Sorter, Stretch, encode
from .valuing import Replayed, Valuer

_BLOCK = 48
"""The processor's caches make a stage faster if it does many rounds together."""


def _is_played(record: RoundRecord) -> bool:
    return record.void is None and bool(record.seats)


class LogReader:
    def __init__(self, rules: Rules, ledger: Ledger, ignore_shuffles: bool = False) -> None:
        self.counts: Counter[str] = Counter()
        self.first: dict[str, str] = {}
        """Where each thing that is counted was first met."""
        self._rules, self._ledger = rules, ledger
        self._sorter = Sorter(rules, ignore_shuffles)
        self._valuer, self._seen = Valuer(rules), SeenRounds()

    def stretches(self, entries: Iterable[LogEntry], step: Callable[[], object]) -> Iterator[Stretch]:
        sorter, last = self._sorter, Dealt(b"")
        for block in batched(entries, _BLOCK):
            block = [entry for entry in block if self._is_new(entry, step)]
            rounds = iter(self._dealt([entry for entry in block if isinstance(entry, RoundRecord)]))
            for entry in block:
                if isinstance(entry, BadRecord):
                    last.lost += 1
                elif (dealt := next(rounds)).cards:
                    dealt.lost += 0 if last.cards else last.lost
                    last = dealt
                    yield from sorter.add(entry.table, entry.shoe, dealt)
        yield from sorter.rest()

    def _is_new(self, entry: LogEntry, step: Callable[[], object]) -> bool:
        step()
        if isinstance(entry, BadRecord):
            self._note("unreadable", entry.source)
        elif self._seen.is_repeat(entry):
            self._note("repeated" if entry.resettled is None else "resettled", entry.source)
            return False
        return True

    def _dealt(self, records: list[RoundRecord]) -> list[Dealt]:
        replayed = iter(self._valuer.replay([record for record in records if _is_played(record)]))
        return [self._counted(record, next(replayed) if _is_played(record) else None) for record in records]

    def _counted(self, record: RoundRecord, replayed: Replayed | None) -> Dealt:
        if record.burned:
            self.counts["burned"] += record.burned
        for thing in record.unjudged:
            self.counts["side bet"] += thing in (SIDE_BET, BET_BEHIND)
        if replayed is None:
            self._note("void", record.source)
            if replay(self._rules, record).differences:
                self._note("differs", record.source)
            return Dealt(encode(record.cards), record.dealer_id, in_order=False)
        cards, in_order, played, differs = replayed
        if differs:
            self._note("differs", record.source)
        if played:
            self._ledger.add(played)
        else:
            self._note("off rule", record.source)
        return Dealt(
            encode(cards), record.dealer_id, in_order, played, int(not in_order), in_order and not played
        )

    def _note(self, what: str, where: str) -> None:
        self.counts[what] += 1
        self.first.setdefault(what, where)
