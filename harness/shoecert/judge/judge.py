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
from .rounds.repeats import PackCounter, SeenRounds
from .rounds.replay import Limits, Replay, replay
from .screening import Screened, stakes_of
from .shoe.aligner import Aligner
from .shoe.blame import weigh_disagreement
from .verdict import OTHER_TABLE, RoundVerdict

OTHER_DEAL = blocking(
    "other-deal", "resettled, and not on the cards and stakes of a recent record of that round"
)

_RESETTLED_WITHIN = 1000
_BLOCK = 48
"""Rounds that go through each stage together. The processor's caches make that a fifth faster."""

_Dealt = tuple[object, list[Card], bool]


class Judge:
    """Judges under one fixed set of rules. `readings` runs it again where another reading fits better."""

    def __init__(
        self, rules: Rules, limits: Limits, aligner: Aligner | None = None, shoe_table: str | None = None
    ) -> None:
        """`shoe_table` names the table that the shoe stood on. Otherwise it is the first round's."""
        self.rules = rules
        self._aligner = aligner
        self._limits = limits
        self._pack = PackCounter(rules)
        self._seen = SeenRounds()
        self._shoe_table: list[str | None] = [] if shoe_table is None else [shoe_table]
        self._recent: deque[_Dealt] = deque(maxlen=_RESETTLED_WITHIN)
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
        blocks = map(self._without_shoe, batched(entries, _BLOCK))
        for block in self._aligner.run(blocks, events) if self._aligner else blocks:
            yield from [*map(self._finish, block)]

    def _without_shoe(self, entries: list[LogEntry]) -> list[RoundVerdict]:
        """The verdicts on money and play. Rounds of another table than the shoe's are marked."""
        verdicts = [*map(self._replayed, entries)]
        for verdict in verdicts if self._aligner else ():
            if verdict.replay is not None:
                table = verdict.entry.table
                self._shoe_table = self._shoe_table or [table]
                if table != self._shoe_table[0] and None not in (table, self._shoe_table[0]):
                    verdict.unchecked = OTHER_TABLE
        return verdicts

    def _replayed(self, entry: LogEntry) -> RoundVerdict:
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


def _as_dealt(record: RoundRecord, replayed: Replay) -> _Dealt:
    stakes = record.stakes if type(record) is Screened else stakes_of(record)
    return (record.round, record.table, record.shoe, stakes), replayed.cards, replayed.in_order


def _unreadable(record: BadRecord, cause: str) -> RoundVerdict:
    text = f"the record was not judged: {record.problem}"
    return RoundVerdict(record, None, [Difference("record", None, cause, text)])
