"""The result of a suite run, from its scenarios' outcomes and the table's transcript."""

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
    ScenarioResult,
    ScenarioStatus,
    decide,
)
from shoecert.judge.conclude import FIRST_ROUNDS_ONLY, conclude
from shoecert.judge.tally import JUDGED_IN_PART
from shoecert.judge.verdict import FAILED, PASSED
from shoecert.runs.missed import NO_CAPABILITY, WAS_VOID, lacking
from shoecert.scenarios.features import passed_over
from shoecert.scenarios.runner import Outcome
from shoecert_drivers.tables.wagers import capabilities_for
from shoecert_engine.money import format_amount
from shoecert_engine.settings import SETTINGS, Affects, Rules, settings_that

from .driving.player import episodes_of
from .driving.table_evidence import Transcript
from .driving.transcript import Exchanges, read_transcript
from .driving.verdicts import Origin
from .inputs import SuiteRun
from .remarks import TableOutcome, not_checked, why_inconclusive


def judge_suite(
    run: SuiteRun,
    folder: Path,
    profile: Profile,
    proven: Sequence[Outcome],
    findings_file: Path | None = None,
    episodes: Iterable[Exchanges] | None = None,
) -> tuple[Result, TableOutcome]:
    """`episodes` is the transcript, if it is at hand."""
    table = TableOutcome()
    if run.transcript is None:
        rounds = [
            played
            for each in proven
            if each.status == "passed" and each.script
            for played in each.script.rounds
        ]
        result = Result(verdict="PASS", rounds=RoundCounts(total=len(rounds), passed=len(rounds)))
    else:
        episodes = episodes or read_transcript(folder / run.transcript)
        result = _judge_table(run, episodes, profile, proven, table, findings_file)
    on_table = table if run.table is not None else None
    outcomes = [_outcome(each, number, on_table, profile.rules) for number, each in enumerate(proven)]
    results = [_scenario_result(each, *outcome) for each, outcome in zip(proven, outcomes, strict=True)]
    by_round, counts = result.clauses, result.set_scenarios(results, profile.clause_ids)
    for clause, seen in by_round.items():
        # A generated round, or a scenario about something else, can break a clause too.
        result.clauses[clause].failed = result.clauses[clause].failed or seen.failed
    _add_engine_findings(result, proven, findings_file)
    result.command, result.profile = "spec run", profile.name
    result.departures = [str(departure) for departure in profile.departures]
    bets_placed = run.sessions or any(each.script and each.script.requests for each in proven)
    unused = () if bets_placed else settings_that(Affects.BETTING)
    result.assumptions = profile.assumed(SETTINGS.keys() - unused) | result.unresolved
    result.evidence = list(_inputs(run, table))
    missed = [why for status, why in outcomes if status == "not_run" and why]
    result.reasons = [
        *why_inconclusive(run, result, missed, table),
        *(reason for reason in result.reasons if reason.is_(JUDGED_IN_PART, FIRST_ROUNDS_ONLY)),
        *passed_over(folder / each for each in run.features),
        *not_checked(run, result, proven, profile, table),
    ]
    result.verdict = decide(
        failed=result.verdict == "FAIL" or counts.failed > 0,
        checked=counts.passed > 0,
        unchecked=bool(result.inconclusive),
    )
    return result, table


def _judge_table(
    run: SuiteRun,
    episodes: Iterable[Exchanges],
    profile: Profile,
    proven: Sequence[Outcome],
    table: TableOutcome,
    findings: Path | None,
) -> Result:
    def origin_of(went: Exchanges) -> Origin:
        return run.generated(went) if went.scenario is None else Origin.of(proven[went.scenario].scenario)

    greeting = next(iter(episodes))
    table.lost, table.hello = greeting.lost, greeting.said[0][1] if greeting.said else None
    readings = {name: setting.usual for name, setting in SETTINGS.items()}
    evidence = Transcript(episodes, profile, origin_of)
    table.currency = evidence.currency
    first_look = next((reply.table for went in episodes for _, reply in went.said if reply.table), None)
    if first_look and first_look.seconds_left:
        readings["betting_seconds"] = (int(first_look.seconds_left),)
    readings["min_bet"] += _least_stake(episodes, profile.rules)
    return conclude(evidence, profile, findings_file=findings, on_round=table.note, more_readings=readings)


def _least_stake(episodes: Iterable[Exchanges], rules: Rules) -> tuple[str, ...]:
    """A stake under the profile's minimum that the table dealt to. If the minimum is open, it may be the table's."""
    tables = (reply.table for went in episodes if went.wallet for _, reply in went.said if reply.table)
    stakes = [
        held.bet for table in tables if table.phase == "playing" for held in table.seats if held.bet > 0
    ]
    return (format_amount(min(stakes)),) if stakes and min(stakes) < rules.min_bet else ()


def _outcome(
    proven: Outcome, number: int, table: TableOutcome | None, rules: Rules
) -> tuple[ScenarioStatus, Reason | None]:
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
    needed = (each for episode in episodes for each in episode.capabilities)
    capability = next((each for each in needed if table.hello and each not in table.hello.capabilities), None)
    if capability is None:
        return "not_run", blocking("run-ended", "the run had ended")
    # A capability is optional only where no rule of the profile needs it.
    if capability not in ("play", "betting", *capabilities_for(rules)) or proven.scenario.must_hold:
        return "not_applicable", NO_CAPABILITY(capability=capability)
    return "not_run", lacking(capability)


def _scenario_result(proven: Outcome, status: ScenarioStatus, why: Reason | None) -> ScenarioResult:
    code = why.code if why and status == "not_run" else None
    return proven.scenario.result(status, why.text if why else proven.why, code)


def _add_engine_findings(result: Result, proven: Iterable[Outcome], findings_file: Path | None) -> None:
    findings = [
        Finding(
            kind="scenario",
            clause=next(iter(each.scenario.clauses), None),
            source=each.scenario.source,
            scenario=each.scenario.name,
            cause="a scenario that does not hold on the engine",
            message=f'"{each.scenario.name}" does not hold on the engine: {each.why}'
            + "".join(f" ({clause})" for clause in each.scenario.clauses[:1])
            + ".",
        )
        for each in proven
        if each.status == "failed"
    ]
    result.add_findings(findings, findings_file)
    if findings:
        result.explained_by = None


def _inputs(run: SuiteRun, table: TableOutcome) -> Iterator[Input]:
    yield Input(role="engine", name=f"shoecert {tool_version()}", transport="in process", declared="emulator")
    if run.transcript is not None:
        hello = table.hello
        yield Input(
            role="table",
            name=f"{hello.name} {hello.version}".strip()[:200] if hello else "that gave no name",
            transport=run.table or "in process",
            declared="emulator" if hello and hello.emulator else run.declared or "undeclared",
            protocol=run.played_shoe and f"cards sent as {run.played_shoe}",
        )
