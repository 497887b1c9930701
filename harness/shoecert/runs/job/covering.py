"""Whether the scenarios that one run of a job missed were passed by another."""

from collections.abc import Collection, Iterator, Sequence

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking
from shoecert.core.result import ScenarioResult
from shoecert.runs.kind import StoredRun
from shoecert.runs.missed import (
    NEVER_PLAYED,
    NO_BETTING,
    OUTSIDE_TAGS,
    ROUNDS_NOT_PLAYED,
    SCENARIOS_NOT_RUN,
    WAS_VOID,
)

CHECKS_NOT_TRIED = blocking(
    "checks-not-tried",
    "{count:check} of betting or a refusal, which the checklist left to the planned shoe and nobody tried there.",
    "Run the checklist without --plan.",
)


def is_covered(
    run: StoredRun, of_table: Sequence[StoredRun], profile: Profile, attested: Collection[str] = ()
) -> bool:
    """Whether other runs passed all that an inconclusive one missed, as a top-up shoe or a checklist may."""
    if not (missed := only_missed(run)):
        return False
    betting = set(profile.clauses_of("betting"))
    checklists = [
        each.result
        for each in of_table
        if each.record.command == "checklist" and each.result.verdict == "PASS"
    ]
    observed = {clause for each in checklists for clause, counts in each.clauses.items() if counts.passed}
    if checklists:
        observed.update(clause for each in _asked_in_watches(of_table) for clause in each.clauses)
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
        if scenario.clauses and all(clause in attested for clause in scenario.clauses):
            return True
        lacked = scenario.reason == NO_BETTING.code
        # A rulebook may put its betting under clauses of play.
        needed = betting.intersection(scenario.clauses) or set(scenario.clauses)
        return lacked and bool(needed) and needed <= observed

    return all(map(covered, missed))


def only_missed(run: StoredRun) -> list[ScenarioResult]:
    """The scenarios that it did not run, if nothing else keeps it from a PASS."""
    missed = [each for each in run.result.scenario_results if each.status == "not_run"]
    return missed if run.result.verdict == "INCONCLUSIVE" and _lacks_only(missed, run) else []


def checks_never_tried(of_table: Sequence[StoredRun]) -> Iterator[Reason]:
    """A checklist may leave a plan's checks to the watch, which does not ask them if nobody attends it."""
    checklists = [run for run in of_table if run.record.command == "checklist"]
    tried = {(each.name, each.source) for each in _asked_in_watches(of_table)}
    left = {(each.name, each.source) for run in checklists for each in run.result.deferred or ()} - tried
    whole = any(run.result.verdict == "PASS" and _asks_all(run) for run in checklists)
    if left and not whole:
        yield CHECKS_NOT_TRIED(count=len(left))


def _asks_all(checklist: StoredRun) -> bool:
    return not checklist.result.deferred and not checklist.result.has(OUTSIDE_TAGS)


def _asked_in_watches(of_table: Sequence[StoredRun]) -> Iterator[ScenarioResult]:
    scenarios = (each for run in of_table if run.kind.from_a_log for each in run.result.scenario_results)
    return (each for each in scenarios if each.observed and each.status in ("passed", "failed"))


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
