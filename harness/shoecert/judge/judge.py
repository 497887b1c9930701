"""The incremental judge: rounds and shoe events in, a verdict on each round out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from shoecert.core.reasons import Reason, blocking, gap
from shoecert_drivers.logs.records import BadRecord, LogEntry, RoundRecord
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_engine.settings import Rules

from .difference import Difference
from .rounds.cut_off import with_last_row_doubted
from .rounds.house_procedure import HouseProcedure
from .rounds.repeats import PackCounter, SeenRounds
from .rounds.replay import Limits, Replay, replay, replay_plain
from .rounds.resettlements import replay_settlements
from .rounds.round_numbers import RoundNumbers
from .screening import Screened
from .shoe.aligner import Aligner
from .shoe.blame import weigh_disagreement
from .shoe.faults import NOT_SEEN
from .verdict import OTHER_TABLE, RoundVerdict

EARLIER_DEAL = blocking(
    "earlier-deal",
    "resettled, with no first record in the log, and with cards that the shoe did not deal here",
)

_BLOCK = 200
"""Rounds that go through each stage together. The processor's caches make that much faster."""
_EXTRAS_IN_BLOCK = 10_000
"""One round may have thousands of bets behind. A block of those ends early, to bound the memory."""


class Judge:
    """Judges under one fixed set of rules. `readings` runs it again where another reading fits better."""

    def __init__(
        self,
        rules: Rules,
        limits: Limits,
        aligner: Aligner | None = None,
        shoe_table: str | None = None,
        house: HouseProcedure | None = None,
    ) -> None:
        """`shoe_table` names the table that the shoe stood on. Otherwise it is the first round's."""
        self.rules = rules
        self._aligner = aligner
        self._limits = limits
        self._pack = PackCounter(rules)
        self._house = house or HouseProcedure(rules)
        self._seen = SeenRounds()
        self._shoe_table: list[str | None] = [] if shoe_table is None else [shoe_table]
        self._numbers = RoundNumbers()
        self._previous_round: str | None = None

    def add_round(self, entry: LogEntry) -> Iterator[RoundVerdict]:
        """Judge a round, and give the verdicts that are now final. With a shoe, they lag."""
        verdicts = self._without_shoe([entry])
        return map(self._finish, self._aligner.add_rounds(verdicts) if self._aligner else verdicts)

    def add_shoe_events(self, events: Sequence[ShoeEvent] | None) -> Iterator[RoundVerdict]:
        """Take the shoe's next events, or None at the end of its stream."""
        return map(self._finish, self._aligner.add_events(events) if self._aligner else ())

    def run(
        self, entries: Iterable[LogEntry], events: Iterable[Sequence[ShoeEvent]] = ()
    ) -> Iterator[RoundVerdict]:
        """Judge two recorded streams."""
        blocks = map(self._without_shoe, _blocks(entries))
        for block in self._aligner.run(blocks, events) if self._aligner else blocks:
            yield from [*map(self._finish, block)]

    def _without_shoe(self, entries: list[LogEntry]) -> list[RoundVerdict]:
        """The verdicts on money and play. Rounds of another table than the shoe's are marked."""
        verdicts = [*map(self._verdict, entries, replay_plain(self.rules, entries, self._limits))]
        for verdict in verdicts if self._aligner else ():
            if verdict.replay is not None:
                table = verdict.entry.table
                self._shoe_table = self._shoe_table or [table]
                if table != self._shoe_table[0] and None not in (table, self._shoe_table[0]):
                    verdict.unchecked = OTHER_TABLE
        return verdicts

    def reasons(self) -> Iterator[Reason]:
        """What the log as a whole leaves open, once all its rounds are in."""
        yield from filter(None, [self._numbers.reason()])
        if count := self._seen.changes.reused:
            text = "Whether the shoe was changed where an id came round again ({count:time}). It was taken to be."
            yield gap("shoe-id-reused", text, count=count)
        yield from self._house.reasons()

    def _verdict(self, entry: LogEntry, replayed: Replay | None) -> RoundVerdict:
        if isinstance(entry, BadRecord):
            self._numbers.add(entry)
            return _unreadable(entry, "a record that cannot be read")
        repeated = self._seen.is_repeat(entry)
        if repeated and entry.resettled is None:
            problem = "a round with this table, shoe and number came earlier in the log"
            repeat = BadRecord(entry.source, problem, entry.round, entry.table, entry.shoe, entry.dealer_id)
            return _unreadable(repeat, "a repeated round")
        if not repeated:
            self._numbers.add(entry)
        replayed = replayed or self._replay(entry)
        # Set afterwards, since keyword arguments are slow.
        verdict = RoundVerdict(entry, replayed, replayed.differences)
        verdict.shoe, verdict.dealt_before = self._seen.shoe, repeated
        verdict.judged_in_part = replayed.judged_in_part
        return verdict

    def _replay(self, record: RoundRecord) -> Replay:
        if record.resettlements:
            return replay_settlements(self.rules, record, self._limits)
        return record.replay if type(record) is Screened else replay(self.rules, record, self._limits)

    def _finish(self, verdict: RoundVerdict) -> RoundVerdict:
        """What can be said once a round's cards are settled."""
        record = verdict.entry
        if verdict.replay is None or not isinstance(record, RoundRecord):
            self._house.lose(record.table)
            return verdict
        cards = verdict.replay.cards
        if verdict.differences:
            if record.resettled is not None and any(d.cause == NOT_SEEN for d in verdict.differences):
                verdict.differences = [d for d in verdict.differences if d.cause != NOT_SEEN]
                verdict.unchecked, cards = EARLIER_DEAL, []
            if any(difference.card_number for difference in verdict.differences):
                # A card in dispute is left out, or it could make a later round's copy one too many.
                cards = list((Counter(cards) & Counter(verdict.read or cards)).elements())
                weigh_disagreement(
                    verdict, self._previous_round, lambda r: replay(self.rules, r, self._limits)
                )
            verdict.differences = with_last_row_doubted(record, verdict.differences)
        if verdict.witnessed:
            self._previous_round = record.round
        if not verdict.dealt_before:
            if excess := self._pack.count(record, cards, verdict.shoe, verdict.burned):
                verdict.differences.append(excess)
            self._house.add(verdict, record, len(verdict.replay.cards))
        if record.unreliable and verdict.differences:
            verdict.differences = [_not_proven(record.unreliable, verdict.differences[0])]
        return verdict


def _blocks(entries: Iterable[LogEntry]) -> Iterator[list[LogEntry]]:
    block, extras = [], 0
    for entry in entries:
        block.append(entry)
        extras += len(entry.extras) if isinstance(entry, RoundRecord) else 0
        if len(block) == _BLOCK or extras >= _EXTRAS_IN_BLOCK:
            yield block
            block, extras = [], 0
    if block:
        yield block


def _not_proven(why: str, first: Difference) -> Difference:
    text = f"{why}. As the log stands, {first.text}"
    return Difference("record", None, "a difference that may be the log's", text, seat=first.seat)


def _unreadable(record: BadRecord, cause: str) -> RoundVerdict:
    text = f"the record was not judged: {record.problem}"
    return RoundVerdict(record, None, [Difference("record", None, cause, text)])
