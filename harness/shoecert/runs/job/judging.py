"""A job's verdict, from the results of its runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from pydantic import Field

from shoecert.core.profile import Profile, setting_line
from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.core.result import ClauseCounts, Job, JobRun, Result, ScenarioResult, decide
from shoecert.evidence.details import Details
from shoecert.evidence.manifest import InFolder
from shoecert.judge.recorded import binding_limits
from shoecert.runs.job.gaps import remaining_gaps, short_name
from shoecert.runs.job.shoes import is_withdrawn, shoes_of
from shoecert.runs.kind import Description, RunKind, StoredRun
from shoecert.runs.missed import NEVER_PLAYED, NO_BETTING, ROUNDS_NOT_PLAYED, SCENARIOS_NOT_RUN, WAS_VOID
from shoecert.runs.stored import read_run
from shoecert_drivers.logs.records import MONEY

SHOES_ALONE = gap("shoes-alone", "Any table, dealer or game: this report is on card shoes alone.")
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
    summary = Job(
        runs=[
            _entry(name, run, made_good=run.basis == "table" and is_covered(run, of_table, profile))
            for name, run in runs.items()
        ],
        coverage={c: [run.result.clauses.get(c, ClauseCounts()) for run in runs.values()] for c in clauses},
        uncovered=[clause for clause, counts in clauses.items() if not counts.passed + counts.failed],
        unsettled=list(profile.open_settings),
        shoes=shoes_of(runs),
    )
    blockers = [
        *_left_out(kind),
        *_shortfalls(summary),
        *_other_settings(runs, profile),
        *_unheld_limits(runs, profile),
        *_other_items(runs, details),
    ]
    results = [run.result for run in runs.values()]
    result = Result(
        verdict=decide(
            failed=any(each.verdict == "FAIL" for each in results),
            checked=bool(of_table),
            unchecked=bool(blockers),
        ),
        command="report",
        profile=profile.name,
        evidence=[source for each in results for source in each.evidence],
        job=summary,
        reasons=[*blockers, *_passed_over(kind), *remaining_gaps(runs, profile, summary)],
        assumptions=profile.assumed(),
        departures=[str(departure) for departure in profile.departures],
        clauses=clauses,
    )
    result.add_findings(chain.from_iterable(run.findings() for run in runs.values()), findings_file)
    return result


def judge_shoes(kind: JobReport, folder: Path, findings_file: Path | None) -> Result:
    """A job with no game. A withdrawn check says nothing of its shoe, and a later check takes its place."""
    runs = {name: read_run(folder / name) for name in kind.runs}
    shoes, standing = shoes_of(runs), [run for run in runs.values() if not is_withdrawn(run)]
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
    said = Counter(each.in_full for run in standing for each in run.result.reasons_at("gap", "routine"))
    gaps += [
        routine("in-runs", "In {count:run}: {line}", count=count, line=line) for line, count in said.items()
    ]
    result = Result(
        verdict=decide(
            failed=any(run.result.verdict == "FAIL" for run in standing),
            checked=any(run.basis == "shoe" for run in standing),
            unchecked=bool(blockers),
        ),
        command="report",
        evidence=[source for run in runs.values() for source in run.result.evidence],
        job=summary,
        reasons=[*blockers, *gaps],
    )
    result.add_findings(chain.from_iterable(run.findings() for run in standing), findings_file)
    return result


def _passed_over(kind: JobReport) -> Iterator[Reason]:
    if kind.emulated:
        text = "{count:check} of an emulator, left out of the real shoes' records."
        yield gap("emulator-left-out", text, count=kind.emulated)


def _left_out(kind: JobReport) -> Iterator[Reason]:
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
        text = "{count:clause} with no evidence from the table itself: {clauses}."
        yield blocking("clauses-uncovered", text, count=len(job.uncovered), clauses=job.uncovered)
    if job.unsettled:
        yield blocking(
            "settings-unsettled",
            "{count:open setting} that nobody has settled: {settings}.",
            "Confirm each with the table's maker, and write it in the profile.",
            count=len(job.unsettled),
            settings=job.unsettled,
        )
    # Most clauses are about both cards and money, so a log with no money covers them only in part.
    of_table = [run for run in job.runs if run.basis == "table" and run.command != "checklist"]
    if of_table and all(MONEY in run.log_lacks for run in of_table):
        text = "No stake or payment was checked: every log of the table has no money."
        yield blocking("no-money-checked", text, "Add a run that has the table's stakes and payments.")
    for run in job.runs:
        if run.verdict == "INCONCLUSIVE" and not run.made_good:
            next_step = "Repeat it, or leave it out of the job."
            yield blocking(
                "run-inconclusive", "The run {run} is inconclusive.", next_step, run=short_name(run.folder)
            )


def _other_settings(runs: dict[str, StoredRun], profile: Profile) -> Iterator[Reason]:
    for name, run in runs.items():
        values = run.profile.values if run.profile else {}
        if other := [setting_line(n, v) for n, v in values.items() if profile.values.get(n, v) != v]:
            text = "The run {run} was judged with {settings}, which the job's profile does not have."
            yield blocking("other-settings", text, run=short_name(name), settings=other)
        if run.profile and not _has_the_wagers_of(run.profile, profile):
            text = "The run {run} was judged with other side bets or currencies than the job's profile has."
            yield blocking("other-wagers", text, "Repeat it with the job's profile.", run=short_name(name))


def _has_the_wagers_of(profile: Profile, other: Profile) -> bool:
    return (set(profile.side_bets), profile.currencies) == (set(other.side_bets), other.currencies)


def _unheld_limits(runs: dict[str, StoredRun], profile: Profile) -> Iterator[Reason]:
    """Recorded play is not held to a bet limit that its own profile only assumed."""
    for name, run in runs.items():
        if run.kind.from_a_log and run.profile and binding_limits(run.profile) != binding_limits(profile):
            yield blocking(
                "other-limits",
                "The run {run} was not held to the job's bet limits.",
                "Audit its log with the job's profile.",
                run=short_name(name),
            )


def _other_items(runs: dict[str, StoredRun], of_job: Details) -> Iterator[Reason]:
    described = [of_job, *(run.record.details for run in runs.values() if run.profile)]
    for what, values in (
        ("items", {details.item for details in described}),
        ("versions of the item", {details.item_version for details in described}),
    ):
        if len(named := sorted(filter(None, values))) > 1:
            yield blocking(
                "other-items", "The details name different {what}: {named}.", what=what, named=named
            )
    hashes = {(file, digest.lower()) for details in described for file, digest in details.software.items()}
    files = [file for file, _ in hashes]
    if changed := sorted({file for file in files if files.count(file) > 1}):
        yield blocking("other-hashes", "The details give different hashes for {files}.", files=changed)


def is_covered(run: StoredRun, of_table: Sequence[StoredRun], profile: Profile) -> bool:
    """Whether other runs passed all that an inconclusive one missed, as a top-up shoe or a checklist may."""
    result = run.result
    missed = [each for each in result.scenario_results if each.status == "not_run"]
    if result.verdict != "INCONCLUSIVE" or not missed or not _lacks_only(missed, run):
        return False
    betting = set(profile.clauses_of("betting"))
    checklists = [
        each.result
        for each in of_table
        if each.record.command == "checklist" and each.result.verdict == "PASS"
    ]
    observed = {clause for each in checklists for clause, counts in each.clauses.items() if counts.passed}
    passed = {
        (each.name, each.source)
        for other in of_table
        # Software that passes a scenario does not show that the dealer would.
        if other.record.command == run.record.command
        for each in other.result.scenario_results
        if each.status == "passed"
    }

    def covered(scenario: ScenarioResult) -> bool:
        if (scenario.name, scenario.source) in passed:
            return True
        lacked = scenario.reason == NO_BETTING.code
        # A rulebook may put its betting under clauses of play.
        needed = betting.intersection(scenario.clauses) or set(scenario.clauses)
        return lacked and bool(needed) and needed <= observed

    return all(map(covered, missed))


def _lacks_only(missed: Sequence[ScenarioResult], run: StoredRun) -> bool:
    """Any reason but these scenarios rules out a pass by itself: a lost table, a damaged record, other rounds."""
    result = run.result
    if result.findings_total or result.unresolved:
        return False
    reasons = [r for r in result.reasons_at("blocking") if not r.is_(SCENARIOS_NOT_RUN, ROUNDS_NOT_PLAYED)]
    if not run.kind.from_a_log or result.rounds is None:
        return not reasons
    dealt = [each for each in missed if each.reason not in (NEVER_PLAYED.code, WAS_VOID.code)]
    theirs = all(reason.fields.get("why") in [each.reason or "" for each in dealt] for reason in reasons)
    return theirs and result.rounds.unchecked <= len({each.planned_round for each in dealt})
