"""The incremental judge: rounds and shoe events in, a verdict on each round out."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence

from shoecert.core.reasons import blocking
from shoecert_drivers.batches import batched
from shoecert_drivers.logs.records import BadRecord, LogEntry, RoundRecord
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_engine.cards import Card
from shoecert_engine.settings import Rules

from .difference import Difference
from .rounds.cut_off import doubt_last_row
from .rounds.pack import PackCounter
from .rounds.repeats import SeenRounds
from .rounds.replay import NO_LIMITS, Limits, Replay, replay
from .screening import Screened, stakes_of
from .shoe.aligner import Aligner
from .shoe.blame import weigh_disagreement
from .verdict import RoundVerdict

OTHER_TABLE = blocking(
    "other-table", "from another table than the shoe's", "Audit each table with --table and its own capture."
)
OTHER_DEAL = blocking(
    "other-deal", "resettled, and not on the cards and stakes of a recent record of that round"
)

_RESETTLED_WITHIN = 1000
_BLOCK = 48
"""Rounds that go through each stage together. The processor's caches make that a fifth faster."""

_Dealt = tuple[object, list[Card], bool]


class Judge:
    """Judges under one fixed set of rules. `readings.py` runs it again where another reading fits better."""

    def __init__(
        self,
        rules: Rules,
        limits: Limits = NO_LIMITS,
        aligner: Aligner | None = None,
        shoe_table: str | None = None,
    ) -> None:
        """`shoe_table` names the table that the shoe stood on. Otherwise it is the first round's."""
        self.rules = rules
        self.aligner = aligner
        self._limits = limits
        self._pack = PackCounter(rules)
        self._seen = SeenRounds()
        self._shoe_table: list[str | None] = [] if shoe_table is None else [shoe_table]
        self._recent: deque[_Dealt] = deque(maxlen=_RESETTLED_WITHIN)
        self._previous_round: str | None = None

    def add_round(self, entry: LogEntry) -> Iterable[RoundVerdict]:
        """Judge a round, and give the verdicts that are now final. With a shoe, they lag."""
        return self._add_rounds([entry])

    def _add_rounds(self, entries: list[LogEntry]) -> list[RoundVerdict]:
        verdicts = [*map(self.judge_alone, entries)]
        if self.aligner is not None:
            for verdict in verdicts:
                self._queue(self.aligner, verdict)
            verdicts = [*self.aligner.ready()]
        return [*map(self._finish, verdicts)]

    def _queue(self, aligner: Aligner, verdict: RoundVerdict) -> None:
        entry = verdict.entry
        if verdict.replay is not None:
            self._shoe_table = self._shoe_table or [entry.table]
            if entry.table != self._shoe_table[0] and None not in (entry.table, self._shoe_table[0]):
                verdict.unchecked = OTHER_TABLE
        if verdict.dealt_before or verdict.unchecked is OTHER_TABLE:
            aligner.add_bystander(verdict)
        else:
            aligner.add(verdict)

    def add_shoe_events(self, events: Sequence[ShoeEvent] | None) -> Iterable[RoundVerdict]:
        """Take the shoe's next events, or None at the end of its stream."""
        assert self.aligner is not None
        if events is None:
            self.aligner.stream.ended = True
        else:
            self.aligner.stream.extend(events)
        return map(self._finish, self.aligner.ready())

    def end_log(self) -> Iterable[RoundVerdict]:
        if self.aligner is None:
            return ()
        self.aligner.log_ended = True
        return map(self._finish, self.aligner.ready())

    def judge_alone(self, entry: LogEntry) -> RoundVerdict:
        """The verdict on a round's money and play, before the shoe is heard."""
        if isinstance(entry, BadRecord):
            return _unreadable(entry, "a record that cannot be read")
        if self._seen.is_repeat(entry):
            if entry.resettled is not None:
                return self._resettlement(entry)
            problem = "a round with this table, shoe and number came earlier in the log"
            repeat = BadRecord(entry.source, problem, entry.round, entry.table, entry.shoe)
            return _unreadable(repeat, "a repeated round")
        replayed = entry.replay if type(entry) is Screened else replay(self.rules, entry, self._limits)
        self._recent.append(_as_dealt(entry, replayed))
        return RoundVerdict(entry, replayed, replayed.differences)

    def _resettlement(self, entry: RoundRecord) -> RoundVerdict:
        """A second record of a round is judged on its money. The first stays judged as it was paid."""
        replayed = replay(self.rules, entry, self._limits)
        round_and_stakes, cards, in_order = _as_dealt(entry, replayed)
        same_deal = any(
            # A void record does not give the order.
            first_cards == cards if in_order and first_in_order else sorted(first_cards) == sorted(cards)
            for first, first_cards, first_in_order in self._recent
            if first == round_and_stakes
        )
        return RoundVerdict(
            entry, replayed, replayed.differences, None if same_deal else OTHER_DEAL, dealt_before=True
        )

    def _finish(self, verdict: RoundVerdict) -> RoundVerdict:
        """What can be said once a round's cards are settled."""
        if verdict.replay is not None and isinstance(verdict.entry, RoundRecord) and not verdict.dealt_before:
            cards = verdict.replay.cards
            if verdict.differences:
                if any(difference.card_number for difference in verdict.differences):
                    # A card in dispute is left out, or it could make a later round's copy one too many.
                    cards = list((Counter(cards) & Counter(verdict.read or cards)).elements())
                    weigh_disagreement(
                        verdict, self._previous_round, lambda r: replay(self.rules, r, self._limits)
                    )
                doubt_last_row(verdict)
            if verdict.witnessed:
                self._previous_round = verdict.entry.round
            if excess := self._pack.count(verdict.entry, cards):
                verdict.differences.append(excess)
        elif verdict.dealt_before:
            doubt_last_row(verdict)
        return verdict

    def run(
        self, entries: Iterable[LogEntry], events: Iterable[Sequence[ShoeEvent]] = ()
    ) -> Iterator[RoundVerdict]:
        """Judge two recorded streams, taking from the shoe's only as much as the log needs."""
        aligner, batches = self.aligner, iter(events)
        for block in batched(entries, _BLOCK):
            yield from self._add_rounds(block)
            while aligner and aligner.wants_cards:
                yield from self.add_shoe_events(next(batches, None))
        yield from self.end_log()
        while aligner and not aligner.stream.ended:
            yield from self.add_shoe_events(next(batches, None))
            if not aligner.pending and aligner.last is None:
                aligner.stream.let_go(aligner.stream.end)


def _as_dealt(record: RoundRecord, replayed: Replay) -> _Dealt:
    stakes = record.stakes if type(record) is Screened else stakes_of(record)
    return (record.round, record.table, record.shoe, stakes), replayed.cards, replayed.in_order


def _unreadable(record: BadRecord, cause: str) -> RoundVerdict:
    text = f"the record was not judged: {record.problem}"
    return RoundVerdict(record, None, [Difference("record", None, cause, text)])
