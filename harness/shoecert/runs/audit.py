"""Audits recorded play: a table's logs, with or without its shoe."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from shoecert.core.profile import Profile
from shoecert.core.result import Input, Result
from shoecert.core.window import Window
from shoecert.evidence.details import Details
from shoecert.evidence.folder import EvidenceFolder, evidence_folder
from shoecert.evidence.shoe_input import ShoeCapture, ShoeSource, capture_shoe
from shoecert.judge.conclude import conclude
from shoecert.judge.recorded import FOREIGN, RecordedPlay, binding_limits
from shoecert.judge.screening import Screener, screener
from shoecert.judge.verdict import RoundVerdict
from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.readers import (
    check_log,
    mapping_any_ten,
    mapping_caveats,
    read_logs,
    unread_outer_keys,
)
from shoecert_drivers.logs.records import LogEntry, RawRound
from shoecert_drivers.shoes.events import CardRead, ShoeEvent, Unread
from shoecert_engine.cards import POINTS
from shoecert_engine.settings import Rules

UNSEEN_IN_A_LOG = "What was offered or refused, and the betting clauses: a log shows only what was played."
ANY_TEN = "Which ten-value card was which, since --any-ten takes them as one."
_KEYS_NAMED = 30


class AuditJob(BaseModel):
    """What to judge. Paths are relative to the evidence folder."""

    logs: list[str]
    shoe: ShoeCapture | None = None
    window: Window = Window()
    end_bounded: bool = False
    """The log was cut at a number of rounds, so cards after it are expected."""
    log_format: str | None = None
    mapping: str | None = None
    any_ten: bool = False

    def raw_rounds(self, folder: Path) -> Iterator[RawRound]:
        mapping = folder / self.mapping if self.mapping else None
        return read_logs((folder / log for log in self.logs), self.log_format, mapping)

    def entries(self, folder: Path) -> Iterable[LogEntry]:
        return self.window.rounds(map(parse_raw, self.raw_rounds(folder)))


def gather(
    folder: EvidenceFolder,
    logs: Sequence[Path | str],
    shoe: ShoeSource | None = None,
    *,
    log_format: str | None = None,
    mapping: Path | str | None = None,
) -> AuditJob:
    """Bring the inputs into the folder."""
    job = AuditJob(
        logs=[folder.relative(folder.take(Path(log), "log")) for log in logs],
        log_format=log_format,
        mapping=None if mapping is None else folder.relative(folder.take(Path(mapping), "mapping")),
    )
    # A wrong mapping should show before anyone deals through a live shoe.
    base = folder.path if folder.kept else Path()
    for log in job.logs:
        check_log(base / log, log_format, base / job.mapping if job.mapping else None)
    job.shoe = capture_shoe(shoe, folder) if shoe else None
    return job


def audit(
    logs: Sequence[Path | str],
    profile: Profile,
    *,
    shoe: ShoeSource | None = None,
    window: Window | None = None,
    out: Path | None = None,
    on_round: Callable[[RoundVerdict], object] | None = None,
    log_format: str | None = None,
    mapping: Path | str | None = None,
    any_ten: bool = False,
    jobs: int = 1,
    details: Details | None = None,
) -> Result:
    """Judge the logs, in the order given, and write the evidence to `out` if it is named."""
    with evidence_folder(out, details) as folder:
        job = gather(folder, logs, shoe, log_format=log_format, mapping=mapping)
        job.window, job.any_ten = window or Window(), any_ten
        job.any_ten |= job.mapping is not None and mapping_any_ten((out or Path()) / job.mapping)
        result = judge_job(job, out or Path(), profile, folder.findings_file, on_round, jobs)
        folder.finish(result, profile, job)
    return result


def judge_job(
    job: AuditJob,
    folder: Path,
    profile: Profile,
    findings_file: Path | None = None,
    on_round: Callable[[RoundVerdict], object] | None = None,
    jobs: int = 1,
) -> Result:
    with screener(jobs) as others:
        play = recorded_play(job, folder, profile, others)
        result = judge_play(play, profile, findings_file, on_round)
    describe_audit(result, job, folder, profile)
    return result


def judge_play(
    play: RecordedPlay,
    profile: Profile,
    findings_file: Path | None = None,
    on_round: Callable[[RoundVerdict], object] | None = None,
) -> Result:
    """Judges again if a pass shows the capture to be of another table or other suits, or the log out of order."""
    judged = partial(conclude, play, profile, findings_file=findings_file, on_round=on_round)
    result = judged()
    if play.events and result.tables and len(result.tables) > 1:
        play.shoe_table = play.table_in_capture(profile.rules)
        if play.shoe_table not in (None, next(iter(result.tables))):
            result = judged()
    if play.look_for_other_suits(profile.rules, result):
        result = judged()
    if play.look_for_disorder(profile.rules, result):
        result = judged()
    if FOREIGN in result.inconclusive:
        play.foreign = True
        result = judged()
    return result


def recorded_play(
    job: AuditJob, folder: Path, profile: Profile, others: Screener | None = None
) -> RecordedPlay:
    window, limits = job.window, binding_limits(profile)
    trouble = job.shoe.trouble(folder) if job.shoe else None

    def screened(rules: Rules) -> Iterable[LogEntry]:
        assert others is not None
        return window.rounds(others.entries(job.raw_rounds(folder), rules, limits))

    def events() -> Iterator[Sequence[ShoeEvent]]:
        assert job.shoe is not None
        batches = job.shoe.events(folder)
        batches = map(_tens_as_one, batches) if job.any_ten else batches
        yield from window.cards(map(_distrusted, batches) if trouble else batches)

    return RecordedPlay(
        lambda: job.entries(folder),
        events if job.shoe else None,
        limits,
        start_bounded=window.from_round is not None,
        end_bounded=window.to_round is not None or job.end_bounded,
        screened=screened if others else None,
    )


def describe_audit(result: Result, job: AuditJob, folder: Path, profile: Profile) -> None:
    """Add what the verdict rests on, and what such evidence cannot show."""
    result.evidence = [Input(role="log", name=Path(log).name, transport="file") for log in job.logs]
    if job.mapping:
        result.not_checked += mapping_caveats(folder / job.mapping)
    mapping = folder / job.mapping if job.mapping else None
    for log in job.logs:
        if keys := unread_outer_keys(folder / log, job.log_format, mapping):
            named = ", ".join(keys[:_KEYS_NAMED]) + " and more" * (len(keys) > _KEYS_NAMED)
            result.not_checked.append(
                f"Keys beside the rounds of {Path(log).name}, which were not read: {named}."
            )
    if job.shoe:
        result.evidence.append(job.shoe.described)
        result.leave_unchecked(filter(None, [job.shoe.trouble(folder)]))
        told = job.mapping is not None and mapping_any_ten(folder / job.mapping)
        result.not_checked += [ANY_TEN] * (job.any_ten and not told)
    result.not_checked += filter(
        None, [job.window.described(), UNSEEN_IN_A_LOG, *unseen_clauses(result, profile)]
    )


def _distrusted(events: list[ShoeEvent]) -> list[ShoeEvent]:
    """A card that chance made out of foreign bytes must not be held against the table."""
    return [Unread("the stream is not understood") if isinstance(e, CardRead) else e for e in events]


def _tens_as_one(events: list[ShoeEvent]) -> list[ShoeEvent]:
    return [
        CardRead("T" + e.card[1:], e.burn) if isinstance(e, CardRead) and POINTS[e.card] == 10 else e
        for e in events
    ]


def unseen_clauses(result: Result, profile: Profile) -> Iterator[str]:
    counts = result.clauses
    never = [
        c.id for c in profile.clauses if c.kind == "play" and not counts[c.id].passed + counts[c.id].failed
    ]
    if never and result.rounds and result.rounds.passed:
        yield f"Clauses whose situation arose in no passing round: {', '.join(never)}."
    if assumed := [name for name in ("min_bet", "max_bet") if name in profile.open_settings]:
        yield f"Bet limits, until the profile sets {' and '.join(assumed)}."
