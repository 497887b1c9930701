"""A job's verdict, from the results of its runs."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from shoecert.core.profile import Profile, setting_line
from shoecert.core.result import FINDINGS_IN_RESULT, ClauseCounts, Job, JobRun, Result, decide
from shoecert.evidence.details import Details
from shoecert.evidence.stored import StoredRun, read_run
from shoecert.judge.difference import counted
from shoecert.judge.recorded import binding_limits

from .substitutes import made_good

Basis = Literal["table", "shoe", "emulator", "engine", "statistics"]
NO_SHOE_TEST = "The card reader by itself: the job has no shoe test on a known order."
_NOT_THE_TABLE = {"emulator": "ran on an emulator", "engine": "ran on the reference engine alone"}


class ReportJob(BaseModel):
    runs: list[str]
    """Folders, relative to the job's."""


def judge_report(
    job: ReportJob, folder: Path, profile: Profile, details: Details, findings_file: Path | None = None
) -> Result:
    runs = {name: read_run(folder / name) for name in job.runs}
    # Statistics speak of chance, and stand apart from a verdict on rounds.
    judged = {name: run for name, run in runs.items() if basis_of(run) != "statistics"}
    of_table = [run for run in runs.values() if basis_of(run) == "table"]
    clauses = {clause.id: _summed(clause.id, of_table) for clause in profile.clauses}
    summary = Job(
        runs=[_entry(name, run, of_table, profile) for name, run in runs.items()],
        coverage={c: [run.result.clauses.get(c, ClauseCounts()) for run in runs.values()] for c in clauses},
        uncovered=[clause for clause, counts in clauses.items() if not counts.passed + counts.failed],
        unsettled=list(profile.open_settings),
    )
    holes = [
        *_holes(summary),
        *_other_settings(judged, profile),
        *_unheld_limits(judged, profile),
        *_other_items(judged, details),
    ]
    if findings_file:
        with findings_file.open("w", encoding="ascii", newline="\n") as file:
            every = chain.from_iterable(run.findings() for run in judged.values())
            file.writelines(json.dumps(finding.model_dump()) + "\n" for finding in every)
    results = [run.result for run in judged.values()]
    return Result(
        verdict=decide(
            failed=any(result.verdict == "FAIL" for result in results),
            checked=bool(of_table),
            unchecked=bool(holes),
        ),
        command="report",
        profile=profile.name,
        evidence=[source for result in results for source in result.evidence],
        job=summary,
        findings=list(islice(chain.from_iterable(result.findings for result in results), FINDINGS_IN_RESULT)),
        findings_total=sum(result.findings_total for result in results),
        inconclusive=holes,
        not_checked=[*holes, *_not_checked(runs, of_table)],
        assumptions={name: profile.values[name] for name in profile.open_settings},
        departures=[str(departure) for departure in profile.departures],
        clauses=clauses,
    )


def basis_of(run: StoredRun) -> Basis:
    sources = [source for source in run.result.evidence if source.role != "engine"]
    if run.record.command == "stats":
        return "statistics"
    # Generated rounds with no table named meet a built-in one, which says nothing of the client's.
    if run.record.command == "spec run" and not run.record.job.get("table"):
        return "engine"
    if any(source.declared == "emulator" for source in sources):
        return "emulator"
    return "table" if run.profile else "shoe"


def _summed(clause: str, runs: Sequence[StoredRun]) -> ClauseCounts:
    counts = [run.result.clauses.get(clause, ClauseCounts()) for run in runs]
    return ClauseCounts(
        passed=sum(each.passed for each in counts), failed=sum(each.failed for each in counts)
    )


def _entry(name: str, run: StoredRun, of_table: Sequence[StoredRun], profile: Profile) -> JobRun:
    return JobRun(
        folder=name,
        id=run.record.id,
        command=run.record.command,
        verdict=run.result.verdict,
        basis=basis_of(run),
        made_good=basis_of(run) == "table" and made_good(run, of_table, profile),
    )


def _holes(job: Job) -> Iterator[str]:
    if job.uncovered:
        clauses = counted(len(job.uncovered), "clause")
        yield f"{clauses} with no evidence from the table itself: {', '.join(job.uncovered)}."
    if job.unsettled:
        yield (
            f"{counted(len(job.unsettled), 'open setting')} that nobody has settled: {', '.join(job.unsettled)}. "
            "Confirm each with the table's maker, and write it in the profile."
        )
    for run in job.runs:
        if run.verdict == "INCONCLUSIVE" and run.basis != "statistics" and not run.made_good:
            yield f"The run {_short(run.folder)} is inconclusive: repeat it, or leave it out of the job."


def _other_settings(runs: dict[str, StoredRun], profile: Profile) -> Iterator[str]:
    for name, run in runs.items():
        values = run.profile.values if run.profile else {}
        if other := [setting_line(n, v) for n, v in values.items() if profile.values.get(n, v) != v]:
            yield f"The run {_short(name)} was judged with {', '.join(other)}, which the job's profile does not have."


def _unheld_limits(runs: dict[str, StoredRun], profile: Profile) -> Iterator[str]:
    """Recorded play is not held to a bet limit that its own profile only assumed."""
    for name, run in runs.items():
        recorded = run.record.command in ("audit", "watch")
        if recorded and run.profile and binding_limits(run.profile) != binding_limits(profile):
            yield f"The run {_short(name)} was not held to the job's bet limits: audit its log with the job's profile."


def _other_items(runs: dict[str, StoredRun], of_job: Details) -> Iterator[str]:
    described = [of_job, *(run.record.details for run in runs.values() if run.profile)]
    for what, values in (
        ("items", {details.item for details in described}),
        ("versions of the item", {details.item_version for details in described}),
    ):
        if len(named := sorted(filter(None, values))) > 1:
            yield f"The details name different {what}: {', '.join(named)}."
    hashes = {(file, digest.lower()) for details in described for file, digest in details.software.items()}
    files = [file for file, _ in hashes]
    if changed := sorted({file for file in files if files.count(file) > 1}):
        yield f"The details give different hashes for {', '.join(changed)}."


def _not_checked(runs: dict[str, StoredRun], of_table: Sequence[StoredRun]) -> Iterator[str]:
    for name, run in runs.items():
        if why := _NOT_THE_TABLE.get(basis_of(run)):
            yield f"The run {_short(name)} {why}, and counts toward no clause."
    tests = [run.result.shoe_test for run in runs.values() if basis_of(run) == "shoe"]
    if not any(test and test.identity_checked for test in tests):
        yield NO_SHOE_TEST
    tables = sorted({table for run in of_table for table in run.result.tables or ()})
    if len(tables) > 1:
        yield f"Each of the {len(tables):,} tables by itself: the clause matrix pools {', '.join(tables[:20])}."
    said_by: dict[str, list[str]] = {}
    for name, run in runs.items():
        for line in () if basis_of(run) in _NOT_THE_TABLE else run.result.not_checked:
            said_by.setdefault(line, []).append(_short(name))
    yield from (f"In {', '.join(names)}: {line}" for line, names in said_by.items())


def _short(folder: str) -> str:
    return folder.rpartition("/")[2]
