"""Audits recorded play: a table's logs, with or without its shoe."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from pydantic import PrivateAttr

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, gap, routine
from shoecert.core.result import Input, Result
from shoecert.core.window import Window
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import InFolder
from shoecert.evidence.shoe_input import ShoeCapture, ShoeSource, capture_shoe
from shoecert.judge.conclude import conclude
from shoecert.judge.evidence import Remarks
from shoecert.judge.ledger.reconciling import Ledger
from shoecert.judge.notable_events import KEYS_NAMED, RESETTLED, first_keys
from shoecert.judge.recorded import FOREIGN, OTHER_SUITS, RecordedPlay, binding_limits
from shoecert.judge.screening import Screener, screener
from shoecert.judge.shoe.aligner import Picker
from shoecert.judge.verdict import RoundVerdict
from shoecert.runs.kind import Captured, Description, Finished, RunKind, StoredRun
from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.ledger import Transaction, ledger_caveats, read_ledger
from shoecert_drivers.logs.mapping.caveats import caveats_of
from shoecert_drivers.logs.mapping.load import load_mapping
from shoecert_drivers.logs.readers import (
    check_log,
    read_logs,
)
from shoecert_drivers.logs.records import LogEntry, RawRound, RoundRecord
from shoecert_drivers.logs.streams.kept import KeptRounds
from shoecert_drivers.shoes.events import CardRead, ShoeEvent, Unread
from shoecert_drivers.text import printable
from shoecert_engine.cards import POINTS
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Rules

UNSEEN_IN_A_LOG = routine(
    "unseen-in-a-log",
    "What was offered or refused, and the betting clauses: a log shows only what was played.",
)
NO_TIMELINE = routine(
    "no-timeline", "Late bets and the order of the dealer's steps: the log has no times of events."
)
ANY_TEN = gap("any-ten", "Which ten-value card was which, since --any-ten takes them as one.")
REPLAYED = (
    "A reference engine replayed each round from the table’s stakes, decisions and cards. What each wager was "
    "due, what the dealer had to draw and, where a shoe was read, the order of the cards were compared with "
    "what was observed."
)


@dataclass(frozen=True)
class Recorded:
    """Recorded play, as the user names it."""

    logs: Sequence[Path | str]
    shoe: ShoeSource | None = None
    window: Window = field(default_factory=Window)
    log_format: str | None = None
    mapping: Path | str | None = None
    any_ten: bool = False
    ledger: Path | str | None = None
    ledger_mapping: Path | str | None = None


class AuditRun(RunKind):
    command = "audit"
    from_a_log = True

    logs: list[InFolder]
    shoe: ShoeCapture | None = None
    window: Window = Window()
    end_bounded: bool = False
    """The log was cut at a number of rounds, so cards after it are expected."""
    log_format: str | None = None
    mapping: InFolder | None = None
    any_ten: bool = False
    ledger: InFolder | None = None
    ledger_mapping: InFolder | None = None
    _unread: dict[str, None] = PrivateAttr(default_factory=dict)
    """The parts of the logs that were passed over when they were read."""
    _kept: dict[Path, KeptRounds] = PrivateAttr(default_factory=dict)

    @property
    def description(self) -> Description:
        return Description("Audit of recorded play", REPLAYED, "rounds")

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        result = judge_play(self.play(stored.path, stored.game), stored.game, findings_file)
        return self.describe(result, stored.path, stored.game)

    def rounds(self, stored: StoredRun, locate: Picker | None = None) -> Iterator[RoundVerdict]:
        result = stored.result
        play = replace(self.play(stored.path, stored.game), locate=locate)
        play.foreign, play.by_rank = result.has(FOREIGN), result.has(OTHER_SUITS)
        if result.has(RESETTLED):
            play.find_resettlements()
        if play.events and len(result.tables or ()) > 1:
            play.shoe_table = play.table_in_capture(stored.game.rules)
        if result.rounds and result.rounds.unchecked:
            play.find_disorder(stored.rules_as_read)
        return play.judge(stored.rules_as_read, Remarks())

    @property
    def captured(self) -> Captured | None:
        return Captured(self.shoe, self.window, self.any_ten) if self.shoe else None

    @property
    def inputs(self) -> list[Input]:
        logs = [Input(role="log", name=Path(log).name, transport="file") for log in self.logs]
        if self.ledger:
            logs.append(Input(role="ledger", name=Path(self.ledger).name, transport="file"))
        return [*logs, self.shoe.described] if self.shoe else logs

    def left_out(self, folder: Path) -> Iterator[Reason]:
        """What the mapping assumes, and what lies outside the window or the rounds. Judge the logs first."""
        for caveat in caveats_of(load_mapping(folder / self.mapping)) if self.mapping else ():
            yield gap("mapping", caveat)
        for caveat in ledger_caveats(folder / self.ledger_mapping) if self.ledger_mapping else ():
            yield gap("mapping", caveat)
        yield from filter(None, [self.window.left_out()])
        if self._unread:
            yield gap(
                "unread-parts",
                "Parts of the log that were not read: {parts}.",
                parts=first_keys([*self._unread]),
            )

    def raw_rounds(self, folder: Path) -> Iterator[RawRound]:
        if folder not in self._kept:
            logs, mapping = (
                [folder / log for log in self.logs],
                folder / self.mapping if self.mapping else None,
            )
            self._kept[folder] = KeptRounds(
                partial(read_logs, logs, self.log_format, mapping, self._note_unread)
            )
        return self._kept[folder]()

    def transactions(self, folder: Path) -> Iterator[Transaction]:
        assert self.ledger is not None
        mapping = folder / self.ledger_mapping if self.ledger_mapping else None
        return read_ledger(folder / self.ledger, mapping, self._note_unread)

    def _note_unread(self, part: str) -> None:
        if len(self._unread) <= KEYS_NAMED:
            self._unread[printable(part)] = None

    def entries(self, folder: Path) -> Iterable[LogEntry]:
        entries = self.window.rounds(map(parse_raw, self.raw_rounds(folder)))
        return map(_with_any_ten, entries) if self.any_ten else entries

    def play(self, folder: Path, profile: Profile, others: Screener | None = None) -> RecordedPlay:
        window, limits = self.window, binding_limits(profile)
        trouble = self.shoe.trouble(folder) if self.shoe else None

        def screened(rules: Rules) -> Iterable[LogEntry]:
            assert others is not None
            return window.rounds(others(self.raw_rounds(folder), rules, limits))

        def events() -> Iterator[Sequence[ShoeEvent]]:
            assert self.shoe is not None
            batches = self.shoe.events(folder)
            batches = map(tens_as_one, batches) if self.any_ten else batches
            yield from window.cards(map(_distrusted, batches) if trouble else batches)

        ledger = None
        if self.ledger:
            whole_log = map(parse_raw, self.raw_rounds(folder))
            bounded = any((window.table, window.from_round, window.to_round))
            ledger = Ledger(self.transactions(folder), whole_log, profile.rules, bounded=bounded)
        return RecordedPlay(
            partial(self.entries, folder),
            events if self.shoe else None,
            limits,
            start_bounded=window.from_round is not None,
            end_bounded=window.to_round is not None or self.end_bounded,
            screened=screened if others and not (self.any_ten and profile.side_bets) else None,
            reconcile=ledger.reconcile if ledger else None,
        )

    def describe(self, result: Result, folder: Path, profile: Profile) -> Result:
        """Add what the verdict rests on, and what such evidence cannot show."""
        result.evidence = self.inputs
        by_mapping = self.mapping and load_mapping(folder / self.mapping).any_ten
        if self.shoe:
            result.add_reasons([self.shoe.trouble(folder)], first=True)
        result.add_reasons(
            [
                *self.left_out(folder),
                ANY_TEN if self.shoe and self.any_ten and not by_mapping else None,
                UNSEEN_IN_A_LOG,
                None if result.timed_rounds else NO_TIMELINE,
                *_unseen_clauses(result, profile),
            ]
        )
        return result


def gather(folder: EvidenceFolder, recorded: Recorded) -> AuditRun:
    """Bring the inputs into the folder."""
    logs = [folder.relative(folder.take(Path(log), "log")) for log in recorded.logs]
    mapping = None if recorded.mapping is None else folder.take(Path(recorded.mapping), "mapping")
    # A wrong mapping should show before anyone deals through a live shoe.
    for log in logs:
        check_log(folder.base / log, recorded.log_format, mapping)
    ledger, ledger_mapping = _take_ledger(folder, recorded)
    return AuditRun(
        logs=logs,
        shoe=capture_shoe(recorded.shoe, folder) if recorded.shoe else None,
        window=recorded.window,
        log_format=recorded.log_format,
        mapping=folder.relative(mapping) if mapping else None,
        any_ten=recorded.any_ten or (mapping is not None and load_mapping(mapping).any_ten),
        ledger=ledger,
        ledger_mapping=ledger_mapping,
    )


def _take_ledger(folder: EvidenceFolder, recorded: Recorded) -> tuple[str | None, str | None]:
    if recorded.ledger is None:
        if recorded.ledger_mapping is not None:
            raise InputError("--ledger-mapping is given, but no ledger: add --ledger FILE")
        return None, None
    ledger, given = folder.take(Path(recorded.ledger), "ledger"), recorded.ledger_mapping
    mapping = None if given is None else folder.take(Path(given), "mapping")
    read_ledger(ledger, mapping)  # It refuses a wrong file or mapping at once.
    return folder.relative(ledger), folder.relative(mapping) if mapping else None


def run_audit(
    folder: EvidenceFolder,
    profile: Profile,
    recorded: Recorded,
    on_round: Callable[[RoundVerdict], object] | None = None,
    jobs: int = 1,
) -> Finished:
    run = gather(folder, recorded)
    with screener(jobs) as others:
        result = judge_play(run.play(folder.base, profile, others), profile, folder.findings_file, on_round)
    return Finished(run, run.describe(result, folder.base, profile), profile)


def judge_play(
    play: RecordedPlay,
    profile: Profile,
    findings_file: Path | None = None,
    on_round: Callable[[RoundVerdict], object] | None = None,
) -> Result:
    """Judges again if a pass shows resettlements, a capture of another table or other suits, or a log out of order."""
    judged = partial(conclude, play, profile, findings_file=findings_file, on_round=on_round)
    result = judged()
    if result.has(RESETTLED) and play.find_resettlements():
        result = judged()
    if play.events and result.tables and len(result.tables) > 1:
        play.shoe_table = play.table_in_capture(profile.rules)
        if play.shoe_table not in (None, next(iter(result.tables))):
            result = judged()
    if play.look_for_other_suits(profile.rules, result):
        result = judged()
    if play.look_for_disorder(profile.rules, result):
        result = judged()
    if result.has(FOREIGN):
        play.foreign = True
        result = judged()
    return result


def _distrusted(events: list[ShoeEvent]) -> list[ShoeEvent]:
    """A card decoded by chance from another protocol's bytes must not be held against the table."""
    return [Unread("the stream is not understood") if isinstance(e, CardRead) else e for e in events]


def _with_any_ten(entry: LogEntry) -> LogEntry:
    if isinstance(entry, RoundRecord):
        entry.any_ten = True
    return entry


def tens_as_one(events: list[ShoeEvent]) -> list[ShoeEvent]:
    return [
        CardRead("T" + e.card[1:], e.burn) if isinstance(e, CardRead) and POINTS[e.card] == 10 else e
        for e in events
    ]


def _unseen_clauses(result: Result, profile: Profile) -> Iterator[Reason]:
    counts = result.clauses
    never = [each for each in profile.clauses_of("play") if not counts[each].passed + counts[each].failed]
    if never and result.rounds and result.rounds.passed:
        yield gap(
            "clauses-unseen",
            "{count:clause} that arose in no passing round: {clauses}.",
            count=len(never),
            clauses=never,
        )
    unseen = [
        f"{name} ({', '.join(line for line, count in wager.lines.items() if not count)})"
        for name, wager in (result.wagers or {}).items()
        if wager.right and not all(wager.lines.values())
    ]
    if unseen:
        yield gap(
            "lines-unseen", "Lines that no rightly paid side bet met: {lines}.", lines="; ".join(unseen)
        )
    if assumed := [name for name in ("min_bet", "max_bet") if name in profile.open_settings]:
        yield routine(
            "limits-assumed", "Bet limits, until the profile sets {names}.", names=" and ".join(assumed)
        )
