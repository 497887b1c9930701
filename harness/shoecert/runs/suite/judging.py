"""The result of a suite run, from its scenarios' outcomes and the table's transcript."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking
from shoecert.core.resources import tool_version
from shoecert.core.result import (
    Finding,
    Input,
    Result,
    RoundCounts,
    ScenarioCounts,
    ScenarioResult,
    ScenarioStatus,
    clause_counts_of,
    decide,
)
from shoecert.judge.conclude import conclude
from shoecert.judge.verdict import FAILED, PASSED
from shoecert.runs.missed import NO_BETTING, WAS_VOID
from shoecert.scenarios.selection import Proven, source_of
from shoecert_engine.settings import SETTINGS, Affects, settings_that

from .driving.compare import Origin
from .driving.player import episodes_of
from .driving.table_evidence import Transcript
from .driving.transcript import Exchanges, read_transcript
from .inputs import SuiteRun
from .outcome import TableOutcome
from .remarks import not_checked, why_inconclusive

NO_CAPABILITY = blocking("no-capability", "the table lacks the capability {capability}")


def judge_suite(
    job: SuiteRun, folder: Path, profile: Profile, proven: Sequence[Proven], findings_file: Path | None = None
) -> tuple[Result, TableOutcome]:
    table = TableOutcome()
    if job.transcript is None:
        rounds = [
            played
            for each in proven
            if each.status == "passed" and each.script
            for played in each.script.rounds
        ]
        result = Result(verdict="PASS", rounds=RoundCounts(total=len(rounds), passed=len(rounds)))
    else:
        result = _judge_table(job, folder / job.transcript, profile, proven, table, findings_file)
    on_table = table if job.table is not None else None
    outcomes = [_outcome(each, number, on_table) for number, each in enumerate(proven)]
    result.scenario_results = [
        _scenario_result(each, *outcome) for each, outcome in zip(proven, outcomes, strict=True)
    ]
    counts: Counter[str] = Counter(each.status for each in result.scenario_results)
    result.scenarios = ScenarioCounts(total=len(proven), **counts)
    by_round, result.clauses = result.clauses, clause_counts_of(profile, result.scenario_results)
    for clause, seen in by_round.items():
        # A generated round, or a scenario about something else, can break a clause too.
        result.clauses[clause].failed = result.clauses[clause].failed or seen.failed
    _add_engine_findings(result, proven, findings_file)
    result.command, result.profile = "spec run", profile.name
    result.departures = [str(departure) for departure in profile.departures]
    bets_placed = any(each.script and each.script.requests for each in proven)
    settings_used = [
        name for name in profile.open_settings if bets_placed or name not in settings_that(Affects.BETTING)
    ]
    result.assumptions = {name: profile.values[name] for name in settings_used} | result.unresolved
    result.evidence = list(_inputs(job, table))
    missed = [why for status, why in outcomes if status == "not_run" and why]
    result.reasons = [
        *why_inconclusive(job, result, missed, table),
        *not_checked(job, result, proven, profile, table),
    ]
    result.verdict = decide(
        failed=result.verdict == "FAIL" or counts["failed"] > 0,
        checked=counts["passed"] > 0,
        unchecked=bool(result.inconclusive),
    )
    return result, table


def _judge_table(
    job: SuiteRun,
    path: Path,
    profile: Profile,
    proven: Sequence[Proven],
    table: TableOutcome,
    findings: Path | None,
) -> Result:
    def origin_of(went: Exchanges) -> Origin:
        if went.scenario is None:
            return job.generated(went)
        scenario = proven[went.scenario].scenario
        return Origin(scenario.name, source_of(scenario), scenario.clauses)

    greeting = next(read_transcript(path))
    table.lost, table.hello = greeting.lost, greeting.said[0][1] if greeting.said else None
    readings = {name: setting.usual for name, setting in SETTINGS.items()}
    evidence = Transcript(path, origin_of)
    first_look = next(
        (reply.table for went in evidence.episodes() for _, reply in went.said if reply.table), None
    )
    if first_look and first_look.seconds_left:
        readings["betting_seconds"] = (int(first_look.seconds_left),)
    return conclude(evidence, profile, findings_file=findings, on_round=table.note, more_readings=readings)


def _outcome(proven: Proven, number: int, table: TableOutcome | None) -> tuple[ScenarioStatus, Reason | None]:
    """With a reason only where the table changed the scenario's outcome on the engine."""
    if table is None or proven.script is None:
        return proven.status, None
    episodes, played = episodes_of(proven.script), table.by_scenario.get(number, {}).values()
    if failures := [why for status, why in played if status == FAILED]:
        return "failed", failures[0]
    if proven.status != "passed":
        return proven.status, None
    if problems := [why for status, why in played if status != PASSED]:
        return "not_run", problems[0] or WAS_VOID
    if len(played) == len(episodes):
        return "passed", None
    capability = episodes[0].capability
    if table.hello is None or capability in table.hello.capabilities:
        return "not_run", blocking("run-ended", "the run had ended")
    return "not_run", NO_BETTING if capability == "betting" else NO_CAPABILITY(capability=capability)


def _scenario_result(proven: Proven, status: ScenarioStatus, why: Reason | None) -> ScenarioResult:
    return ScenarioResult(
        name=proven.scenario.name,
        source=source_of(proven.scenario),
        clauses=proven.scenario.clauses,
        status=status,
        message=why.text if why else proven.message,
        reason=why.code if why and status == "not_run" else None,
    )


def _add_engine_findings(result: Result, proven: Iterable[Proven], findings_file: Path | None) -> None:
    findings = [
        Finding(
            kind="scenario",
            clause=next(iter(each.scenario.clauses), None),
            source=source_of(each.scenario),
            scenario=each.scenario.name,
            cause="a scenario that does not hold on the engine",
            message=f'"{each.scenario.name}" does not hold on the engine: {each.message}'
            + "".join(f" ({clause})" for clause in each.scenario.clauses[:1])
            + ".",
        )
        for each in proven
        if each.status == "failed"
    ]
    result.add_findings(findings, findings_file)
    if findings:
        result.explained_by = None


def _inputs(job: SuiteRun, table: TableOutcome) -> Iterator[Input]:
    yield Input(role="engine", name=f"shoecert {tool_version()}", transport="in process", declared="emulator")
    if job.transcript is not None:
        hello = table.hello
        yield Input(
            role="table",
            name=f"{hello.name} {hello.version}".strip()[:200] if hello else "that gave no name",
            transport=job.table or "in process",
            declared="emulator" if hello and hello.emulator else "undeclared",
            protocol=job.played_shoe and f"cards sent as {job.played_shoe}",
        )
