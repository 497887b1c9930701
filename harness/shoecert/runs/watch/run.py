"""The loop of a watch, and the events that it emits. Verdicts on rounds come as `live.News`."""

import json
import math
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from shoecert.core.events import Ask, Emit, EndOfInput, Event, Note
from shoecert.core.profile import Profile
from shoecert.evidence.folder import EvidenceFolder
from shoecert.judge.recorded import binding_limits
from shoecert.judge.rounds.replay import replay
from shoecert.judge.verdict import FAILED, UNCHECKED, VOID, RoundVerdict
from shoecert.runs.audit import tens_as_one
from shoecert.runs.kind import Finished
from shoecert.scenarios.planning.model import PlannedRound, load_plan
from shoecert_drivers.batches import batched
from shoecert_drivers.interrupts import terminated
from shoecert_drivers.logs.feed_rounds import Settled
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import LogEntry, RoundRecord
from shoecert_drivers.shoes.events import ShoeEvent, count_cards

from .answers import Answers, read_answers
from .deviations import NOT_AS_PLANNED, Attempt
from .feed_reader import BATCH, LEFT_OUT, FeedReader
from .guide import Guide, Upcoming
from .live import LiveJudge, News
from .questions import Questions
from .recording import Recording, WatchOptions
from .script import Script, script_of
from .streams import Streams
from .typed_rounds import typed_records

LAG_SECONDS = 10.0
"""How long one stream is waited for, in silence, once the other has reached the end of a bounded watch."""

_PLAY_ON = "Play it by its own script. If the seats differ, play it out as it falls."
_REPEAT_SECONDS = 0.3
"""How long the shoe is given to report the last card a second time."""
_CARDS_TO_PLACE_A_ROUND = 64
"""With this many after it, more cards say nothing new about a round in doubt."""


class Resuming(Event):
    """The events from here to `Started` are read back from the journal, and are not news."""


@dataclass(frozen=True)
class Started(Event):
    """Its fields go on changing, so a listener can read the state of the watch from them at any time."""

    live: LiveJudge
    guide: Guide | None
    streams: Streams
    answers: Answers
    reader: FeedReader


class Stopped(Event):
    """No more is read. The final verdict follows."""


@dataclass(frozen=True)
class ShoeHeard(Event):
    events: Sequence[ShoeEvent]


@dataclass(frozen=True)
class RoundLogged(Event):
    """The feed has given a round. Its verdict may have to wait for the shoe."""

    settled: Settled


@dataclass(frozen=True)
class RoundDue(Event):
    """The planned round to deal next."""

    planned: PlannedRound
    script: Script
    in_play: bool = False
    """Its bets are placed, and the shoe has begun to deal it."""


def watch(
    folder: EvidenceFolder, profile: Profile, options: WatchOptions, emit: Emit, ask: Ask | None = None
) -> Finished:
    """Ctrl-C is a normal end. With no `ask`, nobody is there to answer."""
    with ExitStack() as stack:
        recording = Recording(options, profile, folder, stack)
        watching = Watch(profile, options, recording, emit, ask)
        interrupted = True
        try:
            watching.run()
            interrupted = False
        except KeyboardInterrupt as stop:
            if not (isinstance(stop, EndOfInput) or terminated.is_set()):
                watching.review_after_ctrl_c()
        if recording.listener:
            recording.listener.finish("the watch ended")
    recording.write_log(profile, watching.last_round, interrupted=interrupted)
    result = recording.run.judge(folder.path, profile, folder.findings_file)
    return Finished(recording.run, result, profile)


class Watch:
    def __init__(
        self, profile: Profile, options: WatchOptions, recording: Recording, emit: Emit, ask: Ask | None
    ) -> None:
        self._options, self._recording, self._emit, self._ask = options, recording, emit, ask
        run, shoe = recording.run, recording.run.audit.shoe
        plan = load_plan(recording.folder.path / run.plan) if run.plan else None
        # With a plan the cards are followed along the stack, spares and all, and not along the log.
        self._live = LiveJudge(
            profile,
            with_shoe=shoe is not None and plan is None,
            from_mid_play=run.from_mid_play,
            stacked=plan is not None,
            before=run.audit.before,
            locates=options.on_floor,
        )
        self._guide = (
            Guide(plan, profile.rules, any_ten=run.audit.any_ten, cards_wait=options.on_floor)
            if plan
            else None
        )
        resumed = recording.resumed and plan
        self._answers = read_answers(recording.folder.path / run.journal) if resumed else Answers()
        self._questions = (
            Questions(self._guide, profile, self._answers, recording.journal, emit, ask, self._retyped)
            if self._guide
            else None
        )
        self._due: tuple[str, int] | None = None
        """The packet and the try whose script is shown."""
        self._reader = FeedReader(
            run, recording.folder.path, profile, self._guide.is_due if self._guide else None
        )
        self._cards = self._cards_logged = self._tables_named = 0
        self.last_round = options.rounds
        """How many rounds the watch is of, once that is known."""
        self._log_was_done = False
        self._counted_as: dict[str, str] = {}
        """The status of each typed round in the live counts, by its source."""
        self._shoe_ended = shoe is None

    def run(self) -> None:
        recording, listener = self._recording, self._recording.listener
        if recording.resumed:
            self._catch_up()
        capture = None if listener or self._shoe_ended else recording.events()
        with Streams(recording.feed, listener, capture, recording.journal, self._options.pace) as streams:
            try:
                self._emit(Started(self._live, self._guide, streams, self._answers, self._reader))
                if recording.resumed:
                    self._emit(Note(f"Resumed after {self._live.rounds:,} rounds and {self._cards:,} cards."))
                while not (self._options.until() or (self._done(streams) and self._operator_agrees(streams))):
                    self._step(streams)
                self._read((), math.inf)
            finally:
                self._emit(Stopped())

    def _catch_up(self) -> None:
        self._emit(Resuming())
        for events in self._recording.events() if self._recording.listener else ():
            self._hear(events)
        for lines in batched(
            self._recording.run.received(self._recording.folder.path, complete_only=True), BATCH
        ):
            self._read(lines)
        if self._guide and self._questions:
            self._guide.forget_questions()
            typed = typed_records(self._recording.folder.path / self._recording.run.journal)
            self._questions.typed = {record["round"]: record for record in typed}

    def _step(self, streams: Streams) -> None:
        if self._guide and self._questions:
            self._guide_operator(self._guide, self._questions, streams)
        self._take_in(streams, self._options.pace.poll)

    def _guide_operator(self, guide: Guide, questions: Questions, streams: Streams) -> None:
        raised = questions.raise_open()
        if raised:
            # The table has waited for the operator, and has not fallen silent.
            streams.restart_quiet()
        if (due := guide.upcoming) is None:
            return
        name, is_new = due.planned.round, (due.planned.round, due.attempt) != self._due
        if is_new or (raised and self._ask):
            self._due = name, due.attempt
            if is_new and due.instead_of:
                self._emit(Note(f"This is packet {name}, and not {due.instead_of}. {_PLAY_ON}", "alert"))
            script = script_of(due.planned, with_checks=self._ask is not None)
            self._emit(RoundDue(due.planned, script, in_play=bool(due.instead_of) or not is_new))
            streams.restart_quiet()
        if self._ask and self._recording.run.typed:

            def shown() -> Upcoming | None:
                self._take_in(streams, 0)
                return guide.upcoming

            self._read([json.dumps(questions.type_round(due, shown))])

    def _take_in(self, streams: Streams, seconds: float) -> None:
        if (arrival := streams.next(seconds)) is None:
            self._read(())
        while arrival:
            self._hear(arrival.events)
            self._read(arrival.lines)
            if arrival.shoe_ended:
                self._shoe_ended = True
                self._tell(self._live.add_shoe(None))
            # A question takes long, and cards and rounds have queued meanwhile.
            more = self._ask and self._guide and (self._guide.upcoming or self._recording.run.typed)
            arrival = streams.next(0) if more else None

    def _operator_agrees(self, streams: Streams) -> bool:
        """They may first correct an answer, or ask to deal a packet again."""
        if self._guide is None or self._questions is None:
            return True
        self._questions.raise_open()
        may_deal = self._guide.upcoming is None and self.last_round is None
        self._questions.last_review(may_deal=may_deal)
        streams.restart_quiet()
        return not (may_deal and self._guide.upcoming)

    def review_after_ctrl_c(self) -> None:
        if self._questions:
            self._questions.last_review(may_deal=False)

    def _retyped(self, attempt: Attempt, record: dict[str, Any]) -> None:
        profile, entry = self._live.profile, parse_round(record, attempt.record.source)
        assert isinstance(entry, RoundRecord)
        replayed = replay(profile.rules, entry, binding_limits(profile))
        self._live.counts[self._counted_as[entry.source]] -= 1
        attempt.verdict = RoundVerdict(entry, replayed, replayed.differences)
        self._counted_as[entry.source] = UNCHECKED if attempt.status == NOT_AS_PLANNED else attempt.status
        self._live.counts[self._counted_as[entry.source]] += 1
        self._emit(Note(f"Round {entry.round} is now {attempt.status}."))

    def _hear(self, events: Sequence[ShoeEvent]) -> None:
        if events:
            self._cards += count_cards(events)
            self._emit(ShoeHeard(events))
            self._tell(
                self._live.add_shoe(tens_as_one([*events]) if self._recording.run.audit.any_ten else events)
            )
            if self._guide:
                self._guide.hear(events)

    def _read(self, lines: Iterable[str], now: float | None = None) -> None:
        if self._live.rounds == self.last_round:
            return
        for each in self._reader.add(lines, now or time.monotonic()):
            if each.edge in LEFT_OUT:
                self._live.joined_late = True
                self._emit(Note(f"Round {each.entry.round} began before the watch, and is left out."))
                continue
            self._emit(RoundLogged(each))
            self._tell(self._live.add_round(each.entry, is_round=each.is_round))
            self._count_cards_of(each.entry)
            if self._live.rounds == self.last_round:
                return
        self._name_other_tables()

    def _name_other_tables(self) -> None:
        """A mistyped --table should show before a shift has been watched in vain."""
        table, others = self._options.table, self._reader.other_tables
        if table is not None and not self._live.rounds and len(others) > self._tables_named:
            self._tables_named = len(others)
            self._emit(Note(f"No round of table {table} so far. The feed names {', '.join(others)}."))

    def _count_cards_of(self, entry: LogEntry) -> None:
        """The log says in which round `--count` falls, so that it does not matter which stream is ahead."""
        if self._options.count and self._guide is None and isinstance(entry, RoundRecord):
            self._cards_logged += len(entry.cards) + (entry.burned or 0)
            if self._cards_logged >= self._options.count:
                self.last_round = self._live.rounds

    def _tell(self, news: Iterable[News]) -> None:
        for each in news:
            turn, deviation = self._guide.settle(each.verdict) if self._guide else (None, None)
            status = each.status
            if deviation and status not in (FAILED, VOID):
                self._live.counts[status] -= 1
                self._live.counts[status := UNCHECKED] += 1
                each = News(each.verdict, NOT_AS_PLANNED, (*each.lines, deviation))
            if self._recording.run.typed:
                self._counted_as[each.verdict.entry.source] = status
            self._emit(each)
            if turn:
                self._emit(Note(turn, "alert"))

    def _done(self, streams: Streams) -> bool:
        options, guide, live = self._options, self._guide, self._live
        if options.idle is not None and streams.quiet_for >= options.idle and not self._recording.run.typed:
            return True
        enough_cards = options.count is not None and self._cards >= options.count
        if enough_cards and guide is None and live.rounds and not live.cards_waiting + live.rounds_waiting:
            self.last_round = live.rounds  # The shoe has counted burns that the log does not.
        log_done = live.rounds == self.last_round or (guide is not None and guide.upcoming is None)
        if log_done and not self._log_was_done:
            streams.restart_quiet()
        self._log_was_done = log_done
        patience = options.idle or LAG_SECONDS
        if log_done:
            return self._shoe_is_done(streams, patience)
        # With nobody there to end it, a packet that was passed over is not waited for without limit.
        given_up = guide is not None and self._ask is None and guide.only_skipped_are_left
        return (enough_cards or given_up) and streams.quiet_for >= patience

    def _shoe_is_done(self, streams: Streams, patience: float) -> bool:
        """Only the shoe's silence counts here: the table may play on."""
        live, listener, quiet = self._live, streams.listener, streams.shoe_quiet_for
        if self._shoe_ended or quiet >= patience or (listener and listener.lost_for_good and quiet > 0):
            return True
        if self._guide is not None:
            return self._guide.shoe_has_caught_up
        if live.rounds_waiting:
            return live.cards_beyond_log >= _CARDS_TO_PLACE_A_ROUND
        # One card more may repeat the last or open the next round, and only a second one tells which.
        return live.cards_waiting > 1 or (live.cards_waiting == 0 and quiet >= _REPEAT_SECONDS)
