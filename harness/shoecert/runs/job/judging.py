"""A job's verdict, from the results of its runs."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path

from pydantic import Field

from shoecert.core.open_settings import settings_to_settle
from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.core.result import ClauseCounts, Job, JobRun, Result, WagerReturn, decide
from shoecert.core.statements import Attestation, Withdrawal
from shoecert.evidence.details import Details
from shoecert.evidence.manifest import InFolder
from shoecert.judge.notable_events import BEHIND_UNCHECKED, SIDE_BETS_UNCHECKED
from shoecert.runs.job.agreement import disagreements, is_same_game
from shoecert.runs.job.covering import checks_never_tried, is_covered
from shoecert.runs.job.gaps import remaining_gaps, short_name
from shoecert.runs.job.required import (
    REQUIREMENTS,
    Evidence,
    Required,
    always_required,
    proves_reader,
    sees_dealer,
)
from shoecert.runs.job.shoes import is_withdrawn, shoes_of
from shoecert.runs.job.stated import changed_attachments, findings_attested, gaps_stated, standing
from shoecert.runs.kind import Description, RunKind, StoredRun
from shoecert.runs.stored import read_run
from shoecert_drivers.logs.records import MONEY

SHOES_ALONE = gap("shoes-alone", "Any table, dealer or game: this report is on card shoes alone.")
CLAUSES_UNCOVERED = blocking(
    "clauses-uncovered", "{count:clause} with no evidence from the table itself: {clauses}."
)
SETTINGS_UNSETTLED = blocking(
    "settings-unsettled",
    "{count:open setting} that nobody has settled: {settings}.",
    "Confirm each with the table's maker, and write it in the profile.",
)
NO_MONEY = blocking(
    "no-money-checked",
    "No stake or payment was checked: every log of the table has no money.",
    "Add a run that has the table's stakes and payments.",
)
NO_RETURNS = gap("no-returns", "The return to player: it was not worked out for this game.")
RUN_INCONCLUSIVE = blocking(
    "run-inconclusive", "The run {run} is inconclusive.", "Repeat it, or leave it out of the job."
)
RUN_UNFINISHED = blocking("run-unfinished", "The run {run} was begun, and the job does not have its result.")
RUN_DAMAGED = blocking("run-damaged", "The run {run} is missing, or is not as it was taken in.")
OTHER_WAGERS = {"side-bets": SIDE_BETS_UNCHECKED, "bets-behind": BEHIND_UNCHECKED}
"""Wagers that a profile may leave out, by the name under which a job puts them out of scope."""
_NAMES_IN_A_LINE = 20


class JobReport(RunKind):
    command = "report"

    runs: list[InFolder]
    shoes_alone: bool = False
    """No run names a game, and so the job has no profile."""
    days: int | None = None
    """Of a records folder, only the checks of so many days were taken."""
    unusable: list[str] = Field(default=[])
    """The records in it that were left out, each with the cause."""
    not_tested: list[str] = Field(default=[])
    """The shoes in it that had no check in those days."""
    emulated: int = 0
    """The checks of an emulator in it that were left out."""
    of_job: str | None = None
    """A digest of the job that it reports on. None for runs that were named one by one."""
    requires: list[Required] = Field(default=[])
    """Beyond what any report on the game requires."""
    attested: list[Attestation] = Field(default=[])
    """Oldest first, with those that were replaced."""
    withdrawn: list[Withdrawal] = Field(default=[])
    unfinished: list[str] = Field(default=[])
    """Runs in the job's folder that were never sealed, or never taken in."""
    damaged: list[str] = Field(default=[])
    """Runs that the job lists, and that are gone or not as they were taken in."""

    @property
    def description(self) -> Description:
        if self.shoes_alone:
            method = "Each run was verified from its own inputs, and each shoe’s tests were added up."
            return Description("Card shoe checks", method)
        method = (
            "Each run was verified from its own inputs, and the runs’ evidence was added up clause by clause."
        )
        return Description("Combined report", method)

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        if self.shoes_alone:
            return judge_shoes(self, stored.path, findings_file)
        return judge_report(self, stored.path, stored.game, stored.record.details, findings_file)

    @property
    def parts(self) -> list[str]:
        return self.runs


def judge_report(
    kind: JobReport, folder: Path, profile: Profile, details: Details, findings_file: Path | None
) -> Result:
    runs = {name: read_run(folder / name) for name in kind.runs}
    of_table = [run for run in runs.values() if run.basis == "table"]
    clauses = {clause.id: _summed(clause.id, of_table) for clause in profile.clauses}
    tested = {clause for clause, counts in clauses.items() if counts.passed + counts.failed}
    attested = {each.clause: each for each in standing(kind.attested)}
    evidence, wanted = (
        Evidence([*runs.values()], profile, attested),
        [*always_required(profile), *kind.requires],
    )
    met = {name: is_met(evidence) for name, (is_met, _) in REQUIREMENTS.items() if name in wanted}
    summary = Job(
        runs=[
            _entry(name, run, made_good=run.basis == "table" and is_covered(run, of_table, profile, attested))
            for name, run in runs.items()
        ],
        coverage={c: [run.result.clauses.get(c, ClauseCounts()) for run in runs.values()] for c in clauses},
        uncovered=[clause for clause in clauses if clause not in tested and clause not in attested],
        unsettled=settings_to_settle(profile),
        shoes=shoes_of(runs),
        required={str(name): has for name, has in met.items()},
        attested=[*attested.values()],
        withdrawn=kind.withdrawn,
    )
    reasons = [
        *(REQUIREMENTS[name][1] for name, has in met.items() if not has),
        *_left_out(kind),
        *_shortfalls(summary),
        *checks_never_tried(of_table),
        *disagreements(runs, profile, details),
        *changed_attachments(kind.attested, folder),
        *_wagers_unchecked(kind, of_table, attested),
        *gaps_stated(kind.attested, kind.withdrawn, tested),
        *_other_readers(evidence.runs),
        *_passed_over(kind),
        *remaining_gaps(runs, profile, summary),
    ]
    if not (returns := returns_of(evidence.runs, profile)):
        reasons.append(NO_RETURNS)
    results, stated = [run.result for run in runs.values()], [*findings_attested(kind.attested)]
    result = Result(
        verdict=decide(
            failed=bool(stated) or any(each.verdict == "FAIL" for each in results),
            checked=bool(of_table),
            unchecked=any(reason.level == "blocking" for reason in reasons),
        ),
        command="report",
        profile=profile.name,
        evidence=[source for each in results for source in each.evidence],
        job=summary,
        returns=returns,
        reasons=reasons,
        assumptions=profile.assumed(summary.unsettled),
        departures=[str(departure) for departure in profile.departures],
        clauses=clauses,
    )
    result.add_findings(chain(*(run.findings() for run in runs.values()), stated), findings_file)
    return result


def returns_of(runs: Sequence[StoredRun], profile: Profile) -> list[WagerReturn] | None:
    fitting = (run for run in reversed(runs) if run.profile and is_same_game(run.profile, profile))
    return next((run.result.returns for run in fitting if run.result.returns), None)


def _wagers_unchecked(
    kind: JobReport, of_table: Sequence[StoredRun], attested: Collection[str]
) -> Iterator[Reason]:
    for scope, reason in OTHER_WAGERS.items():
        counts = [
            each.fields.get("count") for run in of_table for each in run.result.reasons if each.is_(reason)
        ]
        if total := sum(count for count in counts if isinstance(count, int)):
            blocks = kind.of_job is not None and scope not in attested
            yield reason(count=total).model_copy(update={"level": "blocking" if blocks else "gap"})


def _other_readers(runs: Sequence[StoredRun]) -> Iterator[Reason]:
    tested, dealt = (
        {each.protocol for run in filter(is_such, runs) for each in run.result.evidence if each.protocol}
        for is_such in (proves_reader, sees_dealer)
    )
    if tested and (others := sorted(dealt - tested)):
        text = "The reader that witnessed play: it speaks {others}, and the one that was tested does not."
        yield gap("other-reader", text, others=others)


def judge_shoes(kind: JobReport, folder: Path, findings_file: Path | None) -> Result:
    """A job with no game. A withdrawn check says nothing of its shoe, and a later check takes its place."""
    runs = {name: read_run(folder / name) for name in kind.runs}
    shoes, counting = shoes_of(runs), [run for run in runs.values() if not is_withdrawn(run)]
    followed = {kind.runs[number - 1] for shoe in shoes for number in shoe.runs[:-1]}
    entries = [
        _entry(name, run, made_good=is_withdrawn(run) and name in followed) for name, run in runs.items()
    ]
    summary = Job(runs=entries, coverage={}, uncovered=[], unsettled=[], shoes=shoes)
    blockers = [*_left_out(kind), *_shortfalls(summary)]
    gaps = [SHOES_ALONE, *_passed_over(kind)]
    emulated = sum(run.basis == "emulator" for run in runs.values())
    if emulated == len(runs):
        blockers.append(blocking("no-real-shoe", "Any real shoe: every run was on an emulator."))
    elif emulated:
        gaps.append(
            gap("shoes-emulated", "{count:run} on an emulator, and so on no real shoe.", count=emulated)
        )
    said = Counter(each.text for run in counting for each in run.result.reasons_at("gap", "routine"))
    gaps += [
        routine("in-runs", "In {count:run}: {line}", count=count, line=line) for line, count in said.items()
    ]
    result = Result(
        verdict=decide(
            failed=any(run.result.verdict == "FAIL" for run in counting),
            checked=any(run.basis == "shoe" for run in counting),
            unchecked=bool(blockers),
        ),
        command="report",
        evidence=[source for run in runs.values() for source in run.result.evidence],
        job=summary,
        reasons=[*blockers, *gaps],
    )
    result.add_findings(chain.from_iterable(run.findings() for run in counting), findings_file)
    return result


def _passed_over(kind: JobReport) -> Iterator[Reason]:
    if kind.emulated:
        text = "{count:check} of an emulator, left out of the real shoes' records."
        yield gap("emulator-left-out", text, count=kind.emulated)


def _left_out(kind: JobReport) -> Iterator[Reason]:
    yield from (RUN_DAMAGED(run=name) for name in kind.damaged)
    yield from (RUN_UNFINISHED(run=name) for name in kind.unfinished)
    if kind.not_tested:
        names = kind.not_tested[:_NAMES_IN_A_LINE] + ["and more"] * (len(kind.not_tested) > _NAMES_IN_A_LINE)
        yield blocking(
            "shoes-not-tested",
            "{count:shoe} on record with no check in {days:day}: {serials}.",
            "Check each, or move its folder out of the records.",
            count=len(kind.not_tested),
            days=kind.days or 0,
            serials=names,
        )
    for record in kind.unusable:
        next_step = "Check that shoe again, and move the record out of the folder."
        yield blocking("record-unusable", "The record {record}.", next_step, record=record)


def _summed(clause: str, runs: Sequence[StoredRun]) -> ClauseCounts:
    counts = [run.result.clauses.get(clause, ClauseCounts()) for run in runs]
    return ClauseCounts(
        passed=sum(each.passed for each in counts), failed=sum(each.failed for each in counts)
    )


def _entry(name: str, run: StoredRun, *, made_good: bool) -> JobRun:
    return JobRun(
        folder=name,
        id=run.record.id,
        command=run.record.command,
        verdict=run.result.verdict,
        basis=run.basis,
        made_good=made_good,
        log_lacks=run.result.log_lacks or [],
    )


def _shortfalls(job: Job) -> Iterator[Reason]:
    if job.uncovered:
        yield CLAUSES_UNCOVERED(count=len(job.uncovered), clauses=job.uncovered)
    if job.unsettled:
        yield SETTINGS_UNSETTLED(count=len(job.unsettled), settings=job.unsettled)
    # Most clauses are about both cards and money, so a log with no money covers them only in part.
    of_table = [run for run in job.runs if run.basis == "table" and run.command != "checklist"]
    if of_table and all(MONEY in run.log_lacks for run in of_table):
        yield NO_MONEY
    for run in job.runs:
        if run.verdict == "INCONCLUSIVE" and not run.made_good and run.basis != "theory":
            yield RUN_INCONCLUSIVE(run=short_name(run.folder))
