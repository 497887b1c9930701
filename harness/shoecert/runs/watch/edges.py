"""The audit of a watch, which as a rule starts and ends in the middle of a round."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import not_
from pathlib import Path

from pydantic import Field, PrivateAttr

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking, gap
from shoecert.core.result import Result
from shoecert.judge.difference import Difference
from shoecert.judge.evidence import Remarks
from shoecert.judge.notable_events import first_keys
from shoecert.judge.recorded import RecordedPlay
from shoecert.judge.rounds.continuity import RoundsBefore
from shoecert.judge.screening import Screener
from shoecert.judge.shoe.aligner import Aligner
from shoecert.judge.shoe.faults import DOUBLED
from shoecert.judge.verdict import RoundVerdict
from shoecert.runs.audit import AuditRun
from shoecert_drivers.logs.feed_rounds import Edge, Settled
from shoecert_drivers.logs.mapping.load import load_mapping
from shoecert_drivers.logs.mapping.model import Mapping
from shoecert_drivers.logs.records import LogEntry, RoundRecord
from shoecert_drivers.shoes.events import count_cards
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Rules

JOINED_LATE = gap("joined-late", "{count:round} that began before the watch: {rounds}.")
UNFINISHED = gap("unfinished", "{count:round} still in play when the watch ended: {rounds}.")
UNFINISHED_RECORD = gap(
    "unfinished-record", "The feed's last record, which was not whole when the watch ended."
)
CARDS_LEFT_OUT = gap(
    "cards-at-edge",
    "{count:card} from the shoe {side} round that was judged, taken for those of the one left out.",
)
TOO_MANY_CARDS = blocking(
    "too-many-cards-at-edge",
    "The capture has {count:card} {side} round that was judged, too many for the one left out.",
    "Check that the feed ran for as long as the shoe.",
)
NOT_READ = blocking("feed-not-read", "No round could be judged: {problem}.")
CARRIES_ON = gap(
    "carries-on",
    "Repeats of earlier rounds, and any cards that the shoe dealt to them: the watch carries on from {run}.",
)
MAY_BE_PART = "the watch began or ended near this round, and may have only some of its records"
_LARGER_ROUND = 1.5
"""How many times as many cards as any other a round that was left out is believed to have had."""


def name_of(entry: LogEntry) -> str:
    """With its source, since a log may use an id twice."""
    return f"{'/'.join(filter(None, (entry.table, entry.shoe, entry.round)))} at {entry.source}"


class WatchAudit(AuditRun):
    joined_late: list[str] = Field(default=[])
    unfinished: list[str] = Field(default=[])
    in_doubt: list[str] = Field(default=[])
    """These three hold the `name_of` each round at an edge of the watch."""
    cards_at_edge: int = 0
    """The most that the feed gave for one of them."""
    lines_left_out: int = 0
    """Those of a last record that was not whole. They are in the journal only."""
    follows: str | None = Field(default=None, exclude_if=not_)
    """The name of the folder that has the same watch's earlier rounds."""
    before: RoundsBefore | None = Field(default=None, exclude_if=not_)
    _problem: str | None = PrivateAttr(default=None)

    def layout(self, folder: Path) -> Mapping:
        return load_mapping(folder / self.mapping) if self.mapping else Mapping()

    def note_edges(self, edges: Iterable[Settled]) -> None:
        names: dict[Edge | None, list[str]] = {edge: [] for edge in Edge}
        for each in edges:
            names[each.edge].append(name_of(each.entry))
            self.cards_at_edge = max(self.cards_at_edge, each.cards)
        self.joined_late, self.unfinished = names[Edge.JOINED_LATE], names[Edge.UNFINISHED]
        self.in_doubt = names[Edge.IN_DOUBT]

    def entries(self, folder: Path) -> Iterator[LogEntry]:
        left_out, in_doubt = {*self.joined_late, *self.unfinished}, set(self.in_doubt)
        try:
            for entry in super().entries(folder):
                name = name_of(entry) if left_out or in_doubt else None
                if name in in_doubt and isinstance(entry, RoundRecord):
                    entry.unreliable = entry.unreliable or MAY_BE_PART
                if name not in left_out:
                    yield entry
        except InputError as error:
            # An audit can be run again with other options. What was watched must be sealed as it is.
            self._problem = str(error)

    def play(self, folder: Path, profile: Profile, others: Screener | None = None) -> RecordedPlay:
        play = super().play(folder, profile, others)
        play.before = self.before
        if not (self.joined_late or self.unfinished):
            return play
        play.start_bounded |= bool(self.joined_late)
        play.end_bounded |= bool(self.unfinished)
        return _PlayWithEdges(**vars(play), audit=self)

    def left_out(self, folder: Path) -> Iterator[Reason]:
        for reason, names in ((JOINED_LATE, self.joined_late), (UNFINISHED, self.unfinished)):
            if names:
                yield reason(count=len(names), rounds=printable(first_keys(names)))
        if self.lines_left_out:
            yield UNFINISHED_RECORD
        if self.follows:
            yield CARRIES_ON(run=printable(self.follows))
        yield from super().left_out(folder)

    def describe(self, result: Result, folder: Path, profile: Profile) -> Result:
        if self._problem:
            result.add_reasons([NOT_READ(problem=printable(self._problem))], first=True)
        return super().describe(result, folder, profile)


@dataclass
class _PlayWithEdges(RecordedPlay):
    """Excuses the shoe's cards of a round that was left out, but not so many as show that the feed lost more."""

    audit: WatchAudit = field(kw_only=True)
    largest: int = 0
    """The most cards of any round so far."""

    def judge(self, rules: Rules, remarks: Remarks) -> Iterator[RoundVerdict]:
        for verdict in super().judge(rules, remarks):
            if isinstance(record := verdict.entry, RoundRecord) and verdict.witnessed:
                self.largest = max(self.largest, len(record.cards) + (record.burned or 0))
            verdict.differences[:] = [each for each in verdict.differences if not self._is_edge_card(each)]
            yield verdict

    def _is_edge_card(self, difference: Difference) -> bool:
        """A lone card of a round that was left out may be the same as its neighbour, and is then no repeat."""
        if difference.cause != DOUBLED or self.events is None:
            return False
        if difference.card_number == 1:
            return bool(self.audit.joined_late)
        return bool(self.audit.unfinished) and difference.card_number == sum(map(count_cards, self.events()))

    def _reasons_from_shoe(self, aligner: Aligner) -> Iterator[Reason]:
        yield from super()._reasons_from_shoe(aligner)
        audit = self.audit
        spare = {
            "before the first": aligner.cards_before_log if audit.joined_late else 0,
            "after the last": aligner.cards_after_log if audit.unfinished and not audit.end_bounded else 0,
        }
        most = _LARGER_ROUND * max(self.largest, audit.cards_at_edge)
        for side, count in spare.items():
            if count > 0 and aligner.position:
                yield (CARDS_LEFT_OUT if count <= most else TOO_MANY_CARDS)(count=count, side=side)
