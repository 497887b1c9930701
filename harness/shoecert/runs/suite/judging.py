"""The result of a suite run, from its scenarios' outcomes and the table's transcript."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.core.resources import tool_version
from shoecert.core.result import (
    FINDINGS_IN_RESULT,
    Finding,
    Input,
    Result,
    RoundCounts,
    ScenarioCounts,
    ScenarioResult,
    clause_counts_of,
    decide,
)
from shoecert.judge.conclude import conclude
from shoecert.judge.verdict import FAILED, PASSED
from shoecert.scenarios.selection import Proven, source_of
from shoecert_engine.settings import SETTINGS, Affects, settings_that

from .driving.compare import Origin
from .driving.player import episodes_of
from .driving.table_evidence import Transcript
from .driving.transcript import Exchanges, read_transcript
from .inputs import SpecJob
from .outcome import TableOutcome
from .remarks import not_checked, why_inconclusive


def judge_suite(
    job: SpecJob, folder: Path, profile: Profile, proven: Sequence[Proven], findings_file: Path | None = None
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
    result.scenario_results = [_scenario_result(each, number, on_table) for number, each in enumerate(proven)]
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
    result.inconclusive = list(why_inconclusive(job, result, table))
    result.not_checked = [*result.inconclusive, *not_checked(job, result, proven, profile, table)]
    result.verdict = decide(
        failed=result.verdict == "FAIL" or counts["failed"] > 0,
        checked=counts["passed"] > 0,
        unchecked=bool(result.inconclusive),
    )
    return result, table


def _judge_table(
    job: SpecJob,
    path: Path,
    profile: Profile,
    proven: Sequence[Proven],
    table: TableOutcome,
    findings: Path | None,
) -> Result:
    def origin_of(went: Exchanges) -> Origin:
        if went.scenario is None:
            return Origin(None, f"generated round {went.round_id}, seed {job.seed}")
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


def _scenario_result(proven: Proven, number: int, table: TableOutcome | None) -> ScenarioResult:
    status, message = proven.status, proven.message
    if table is not None and proven.script is not None:
        episodes, played = episodes_of(proven.script), list(table.by_scenario.get(number, {}).values())
        problems = sorted(
            (entry for entry in played if entry[0] != PASSED), key=lambda entry: entry[0] != FAILED
        )
        if problems and problems[0][0] == FAILED:
            status, message = "failed", problems[0][1]
        elif status == "passed" and problems:
            status, message = "not_run", problems[0][1]
        elif status == "passed" and len(played) < len(episodes):
            able = table.hello is None or episodes[0].capability in table.hello.capabilities
            status = "not_run"
            message = (
                "the run had ended" if able else f"the table lacks the capability {episodes[0].capability}"
            )
    scenario = proven.scenario
    return ScenarioResult(
        name=scenario.name,
        source=source_of(scenario),
        clauses=scenario.clauses,
        status=status,
        message=message,
    )


def _add_engine_findings(result: Result, proven: Iterable[Proven], findings_file: Path | None) -> None:
    findings = [
        Finding(
            kind="scenario",
            clause=each.scenario.clauses[0],
            source=source_of(each.scenario),
            scenario=each.scenario.name,
            cause="a scenario that does not hold on the engine",
            message=f'"{each.scenario.name}" does not hold on the engine: {each.message} ({each.scenario.clauses[0]}).',
        )
        for each in proven
        if each.status == "failed"
    ]
    result.findings = (result.findings + findings)[:FINDINGS_IN_RESULT]
    result.findings_total += len(findings)
    if findings:
        result.explained_by = None
    if findings_file:
        with findings_file.open("a", encoding="ascii", newline="\n") as file:
            file.writelines(json.dumps(finding.model_dump()) + "\n" for finding in findings)


def _inputs(job: SpecJob, table: TableOutcome) -> Iterator[Input]:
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
