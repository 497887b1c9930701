"""What each test makes of a finished run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from shoecert.core.result import Finding, Result, ScenarioResult
from shoecert.evidence.manifest import REPORT
from shoecert.report.phrases import counts_lines
from shoecert.review.baseline import Held
from shoecert.runs.kind import StoredRun
from shoecert.runs.missed import NOTHING_RUN, SCENARIOS_NOT_RUN
from shoecert.runs.stored import findings_of
from shoecert_drivers.text import printable

_MOST_LINES = 20
_OF_SCENARIOS_ALONE = (SCENARIOS_NOT_RUN.code, NOTHING_RUN.code)


class Outcome(BaseModel):
    status: Literal["passed", "failed", "skipped", "known"]
    message: str = ""


class Outcomes(BaseModel):
    """It is stored as JSON for the other workers of xdist."""

    scenarios: list[Outcome] = []
    explored: Outcome
    verdict: Outcome
    incomplete: bool = False
    """The verdict is INCONCLUSIVE, or the run tested less than its baseline."""
    summary: list[str] = []

    @classmethod
    def of_no_run(cls, why: str, scenarios: int) -> "Outcomes":
        failed = Outcome(status="failed", message=printable(f"shoecert: {why}"))
        return cls(scenarios=[failed] * scenarios, explored=failed, verdict=failed, summary=[failed.message])


def outcomes_of(run: StoredRun, held: Held | None, out: Path | None) -> Outcomes:
    result = run.result
    by_scenario: dict[tuple[str, str] | None, list[Finding]] = defaultdict(list)
    for finding in findings_of(run):
        by_scenario[None if finding.scenario is None else (finding.scenario, finding.source)].append(finding)
    known = held.excused.scenarios if held else frozenset()
    summary = [f"shoecert: {'; '.join([result.verdict, *counts_lines(result), f'profile {result.profile}'])}"]
    if any(each.role == "table" and each.declared == "emulator" for each in result.evidence):
        summary.append("shoecert: The table is an emulator.")
    summary += [f"shoecert: Departure: {each}" for each in result.departures]
    summary += [f"shoecert: Not checked: {each.in_full}" for each in result.reasons_at("blocking", "gap")]
    if held:
        summary.append(f"shoecert: {held.result.outcome} against {held.result.folder}; {held.result.summary}")
    if out:
        summary.append(f"shoecert: The evidence is in {out}, and its report is {out / REPORT}")
    return Outcomes(
        scenarios=[
            _scenario(each, by_scenario[each.name, each.source], known=place in known)
            for place, each in enumerate(result.scenario_results)
        ],
        explored=_explored(result, by_scenario[None], held),
        verdict=_verdict(result, held),
        incomplete=result.verdict == "INCONCLUSIVE" or bool(held and held.result.tested_less),
        summary=[printable(line) for line in summary],
    )


def _scenario(scenario: ScenarioResult, findings: Sequence[Finding], *, known: bool) -> Outcome:
    if scenario.status == "passed":
        return Outcome(status="passed")
    if scenario.status == "not_applicable":
        return Outcome(status="skipped", message=printable(f"not applicable: {scenario.message}"))
    lines = [finding.message for finding in findings] or [scenario.message]
    if scenario.status == "not_run":
        lines[0] = f"Not run: {lines[0]}"
    return _bad([*lines, f"See {scenario.source}."], known=known)


def _explored(result: Result, findings: Sequence[Finding], held: Held | None) -> Outcome:
    """A reason counts against these rounds unless it is known to be about the scenarios alone."""
    unchecked = [
        each.in_full for each in result.reasons_at("blocking") if each.code not in _OF_SCENARIOS_ALONE
    ]
    if not findings and not unchecked:
        return Outcome(status="passed")
    new = [each for each in findings if not (held and held.excused.finding(each))]
    known = held is not None and not new and not (unchecked and held.result.tested_less)
    lines = [
        *(f"{each.message} See {each.source}." for each in _one_of_each_cause(new or findings)),
        *unchecked,
    ]
    outcome = _bad(lines, known=known)
    if result.new_scenarios and not known:
        outcome.message += "\n\n" + "\n".join(map(printable, result.new_scenarios.splitlines()))
    return outcome


def _verdict(result: Result, held: Held | None) -> Outcome:
    if held and held.result.exit_code:
        return _bad([f"{held.result.outcome}: {held.result.summary}", *held.result.objections], known=False)
    if result.verdict == "PASS":
        return Outcome(status="passed")
    found = [each.message for each in _one_of_each_cause(result.findings)]
    lines = [f"The verdict is {result.verdict}.", *result.inconclusive, *found]
    if result.table_stderr:
        lines += ["The table's last words on stderr:", *result.table_stderr.splitlines()[-10:]]
    return _bad(lines, known=held is not None and result.verdict == "FAIL")


def _one_of_each_cause(findings: Iterable[Finding]) -> list[Finding]:
    first: dict[object, Finding] = {}
    for finding in findings:
        first.setdefault((finding.kind, finding.clause, finding.cause), finding)
    return list(first.values())


def _bad(lines: Sequence[str], *, known: bool) -> Outcome:
    if known:
        return Outcome(status="known", message=printable(f"Known from the baseline: {lines[0]}"))
    more = [f"And {len(lines) - _MOST_LINES:,} more."] if len(lines) > _MOST_LINES else []
    return Outcome(status="failed", message="\n".join(map(printable, [*lines[:_MOST_LINES], *more])))
