"""A log, and perhaps a shoe's capture, as evidence."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.core.result import Result
from shoecert_drivers.logs.records import LogEntry, RoundRecord
from shoecert_drivers.shoes.events import CardRead, ShoeEvent, Unread
from shoecert_engine.cards import same_card
from shoecert_engine.settings import Rules

from .evidence import Remarks
from .judge import Judge
from .rounds.continuity import Outline, RoundsBefore
from .rounds.house_procedure import HouseProcedure
from .rounds.replay import Limits, replay
from .rounds.resettlements import Resettlements, replay_settlements
from .shoe.aligner import ENDS_EARLY, STARTS_LATE, Aligner, Picker
from .shoe.card_stream import CardStream, encode, lacks_suits, ranks_only
from .shoe.disorder import NOT_IN_ORDER, Claims, Disorder, find_disorder
from .shoe.faults import sorted_ranks
from .shoe.fitting import FAR
from .verdict import RoundVerdict

SAME_READER = routine(
    "same-reader",
    "A misread that is in both streams, as when the table takes its cards from this reader.",
    "Only a known card order proves the reader.",
)
NO_SHOE = gap(
    "no-shoe", "No shoe witnessed the cards: they are the table's own word, and their order was not checked."
)
FOREIGN = blocking(
    "foreign-capture",
    "The capture and the log agree no more than by chance.",
    "Check that both are of one table and time.",
)
OTHER_SUITS = gap(
    "other-suits",
    "Whether the reader or the log has the suits wrong: the ranks agree in order, and most suits do not.",
)
_ROUNDS_NOT_FOUND = (STARTS_LATE, ENDS_EARLY, FOREIGN, NOT_IN_ORDER)
_ROUNDS_TO_KNOW_A_TABLE = 100
_ROUNDS_TO_KNOW_THE_SUITS = 1000
_RANKS_BEYOND_CHANCE = 16


def binding_limits(profile: Profile) -> Limits:
    """A bet limit that is only assumed is not held against a table."""
    rules, assumed = profile.rules, profile.open_settings
    return None if "min_bet" in assumed else rules.min_bet, None if "max_bet" in assumed else rules.max_bet


@dataclass
class RecordedPlay:
    entries: Callable[[], Iterable[LogEntry]]
    events: Callable[[], Iterable[Sequence[ShoeEvent]]] | None
    limits: Limits
    start_bounded: bool = False
    """The user chose the first round, so cards before it are expected."""
    end_bounded: bool = False
    spares: bool = False
    """Each round was stacked with spare cards, which leave the shoe after it."""
    shoe_table: str | None = None
    screened: Callable[[Rules], Iterable[LogEntry]] | None = None
    """The same entries, got faster by other processes that know the rules."""
    foreign: bool = False
    """An earlier pass showed that the capture is not of these rounds."""
    by_rank: bool = False
    """An earlier pass showed that rounds must be found by their ranks, since the suits disagree."""
    disorder: Disorder | None = None
    """Where an earlier pass showed the log to be out of playing order."""
    resettlements: Resettlements | None = None
    """Where an earlier pass showed that the log has some."""
    locate: Picker | None = None
    """Picks the rounds whose verdicts say where they lie in the capture."""
    reconcile: Callable[[Iterator[RoundVerdict], Remarks], Iterator[RoundVerdict]] | None = None
    """Holds the judged rounds to the wallet's ledger."""
    outline: Outline | None = None
    """Where an earlier pass needed one."""
    before: RoundsBefore | None = None

    def judge(self, rules: Rules, remarks: Remarks) -> Iterator[RoundVerdict]:
        verdicts = self._judged(rules, remarks)
        return self.reconcile(verdicts, remarks) if self.reconcile else verdicts

    def _judged(self, rules: Rules, remarks: Remarks) -> Iterator[RoundVerdict]:
        entries = self.screened(rules) if self.screened else self.entries()
        aligner = Aligner(spares=self.spares, locate=self.locate)
        aligner.stream.bare = self.by_rank
        aligned = self.events is not None and not self.foreign
        house = HouseProcedure(
            rules, self._outlined, start_bounded=self.start_bounded, stacked=self.spares, before=self.before
        )
        judge = Judge(rules, self.limits, aligner if aligned else None, self.shoe_table, house)
        verdicts = judge.run(self._joined(entries), self.events() if self.events and aligned else ())
        if self.events is None:
            yield from verdicts
            remarks.reasons.append(NO_SHOE)
        elif self.foreign:
            for verdict in verdicts:
                verdict.unchecked = STARTS_LATE if verdict.replay else None
                yield verdict
            deque(aligner.run([], self.events()), maxlen=0)
            remarks.reasons += [FOREIGN, *aligner.stream.messages.reasons()]
        else:
            yield from self.disorder.excuse(verdicts) if self.disorder else verdicts
            remarks.reasons += aligner.stream.messages.reasons()
            aligner = (self.disorder and self.disorder.ends) or aligner
            remarks.reasons += self._reasons_from_shoe(aligner)
            if aligner.position:
                remarks.settings_used.add("hole_card")
        remarks.reasons += judge.reasons()

    def _outlined(self) -> Outline:
        if self.outline is None:
            self.outline = Outline.of(self.entries())
            if self.events and not self.outline.has_burns:
                events = chain.from_iterable(self.events())
                self.outline.has_burn_marks = any(isinstance(e, CardRead | Unread) and e.burn for e in events)
        return self.outline

    def find_resettlements(self) -> bool:
        """Set `resettlements`, if any round has a second record."""
        self.resettlements = Resettlements(self.entries())
        return bool(self.resettlements)

    def _joined(self, entries: Iterable[LogEntry]) -> Iterable[LogEntry]:
        return self.resettlements.joined(entries) if self.resettlements else entries

    def look_for_disorder(self, rules: Rules, result: Result) -> bool:
        """Set `disorder`, if the result has rounds that disagree with the shoe and the log's order is the cause."""
        disagree = result.has(*_ROUNDS_NOT_FOUND) or any(each.finding.card_number for each in result.symptoms)
        return disagree and self.find_disorder(rules.changed(**result.unresolved))

    def find_disorder(self, rules: Rules) -> bool:
        if self.events and (claims := Claims(self.entries(), self.shoe_table)).backwards:
            judge = Judge(rules, self.limits, Aligner(), self.shoe_table)
            self.disorder = find_disorder(
                claims, judge.run(self._joined(self.entries()), self.events()), self.events
            )
        return self.disorder is not None

    def retry(self, verdict: RoundVerdict, rules: Rules) -> tuple[Hashable, ...] | None:
        assert isinstance(verdict.entry, RoundRecord)
        assert verdict.replay is not None
        if any(difference.under_any_rules for difference in verdict.differences):
            return None
        read = verdict.read or verdict.replay.cards
        disagree = any(difference.card_number for difference in verdict.differences)
        if disagree and (
            sorted_ranks(read) != sorted_ranks(verdict.replay.cards) or read == verdict.replay.cards
        ):
            return None
        again = replay_settlements(rules, verdict.entry, self.limits)
        wrong: list[Hashable] = list(again.differences)
        if again.doubt and not verdict.replay.doubt:
            wrong.append(again.doubt.code)  # Rules under which it cannot be judged have not explained it.
        in_view = verdict.witnessed and verdict.unchecked is None and again.in_order
        if in_view and not all(map(same_card, again.cards, read)):
            wrong.append(tuple(again.cards))
        return tuple(wrong)

    def table_in_capture(self, rules: Rules) -> str | None:
        """The table whose opening rounds are most often found in the capture."""
        stream = self._first_cards()
        tried: Counter[str] = Counter()
        found: Counter[str] = Counter()
        for entry in self.entries():
            if (
                isinstance(entry, RoundRecord)
                and entry.table
                and tried[entry.table] < _ROUNDS_TO_KNOW_A_TABLE
            ):
                tried[entry.table] += 1
                codes = encode(replay(rules, entry).cards)
                if len(codes) > 5 and _holds(stream, codes, by_rank=stream.bare or lacks_suits(codes)):
                    found[entry.table] += len(codes)
        return max(found, key=found.__getitem__, default=None)

    def look_for_other_suits(self, rules: Rules, result: Result) -> bool:
        """Set `by_rank`, if rounds were not found and most long runs of their ranks come in other suits."""
        if self.events and result.has(*_ROUNDS_NOT_FOUND):
            stream, run = self._first_cards(), ""
            with_suits: Counter[bool] = Counter()
            for entry in islice(self.entries(), _ROUNDS_TO_KNOW_THE_SUITS):
                run += encode(replay(rules, entry).cards) if isinstance(entry, RoundRecord) else ""
                if len(run) >= _RANKS_BEYOND_CHANCE:
                    if not (stream.bare or lacks_suits(run)) and _holds(stream, run, by_rank=True):
                        with_suits[_holds(stream, run, by_rank=False)] += 1
                    run = ""
            self.by_rank = with_suits[False] > with_suits[True]
        return self.by_rank

    def _first_cards(self) -> CardStream:
        stream = CardStream()
        for batch in self.events() if self.events else ():
            stream.extend(batch)
            if stream.end > FAR:
                break
        return stream

    def _reasons_from_shoe(self, aligner: Aligner) -> Iterator[Reason]:
        stream = aligner.stream
        yield from [OTHER_SUITS, SAME_READER] if self.by_rank else [SAME_READER]
        if stream.bare and not self.by_rank:
            yield gap("no-suits", "The log's suits, where the capture gives a card's rank alone.")
        if aligner.matched_by_chance and not self.spares and not self.disorder:
            yield FOREIGN
        if stream.end == 0 and stream.burns:
            yield blocking(
                "only-burns",
                "The capture holds no dealt card: all were marked as burns.",
                "If the studio deals in burn mode, add --option burn-mode=game.",
            )
        elif stream.end == 0:
            yield blocking(
                "no-cards", "The capture holds no dealt card.", "Check the protocol and the baud rate."
            )
        if aligner.cards_before_log and not self.start_bounded:
            yield blocking(
                "cards-before-log",
                "The capture has {count:card} before the first logged round.",
                "If that is expected, bound the window with --from-round or --from-card.",
                count=aligner.cards_before_log,
            )
        if aligner.burn_missed and not self.start_bounded:
            yield blocking(
                "burn-missed",
                "The capture starts after the burn that the log counts before its first round.",
                "If that is expected, bound the window with --from-round.",
            )
        if aligner.position and aligner.cards_after_log > 0 and not self.end_bounded:
            yield blocking(
                "cards-after-log",
                "The capture has {count:card} after the last logged round.",
                "If that is expected, bound the window with --to-round or --to-card.",
                count=aligner.cards_after_log,
            )
        text = "Garbled or lost bytes {side} logged round could hide a card."
        cure = "If only the logged rounds matter, bound the window with {option}."
        if aligner.hidden_before_log and not self.start_bounded:
            yield blocking("hidden-before-log", text, cure, side="before the first", option="--from-round")
        if 0 < aligner.position <= stream.last_hiding_place and not self.end_bounded:
            yield blocking("hidden-after-log", text, cure, side="after the last", option="--to-round")


def _holds(stream: CardStream, codes: str, *, by_rank: bool) -> bool:
    return stream.find(ranks_only(codes) if by_rank else codes, 0, FAR, by_rank) is not None
