"""Whether a job's other runs supply what an inconclusive run lacks."""

from collections.abc import Sequence

from shoecert.core.profile import Profile
from shoecert.core.result import ScenarioResult
from shoecert.runs.kind import StoredRun
from shoecert.runs.missed import NEVER_PLAYED, NO_BETTING, ROUNDS_NOT_PLAYED, SCENARIOS_NOT_RUN, WAS_VOID


def is_covered(run: StoredRun, of_table: Sequence[StoredRun], profile: Profile) -> bool:
    """As when a top-up shoe runs what a mis-stacked one could not, or a checklist the betting scenarios."""
    result = run.result
    missed = [each for each in result.scenario_results if each.status == "not_run"]
    if result.verdict != "INCONCLUSIVE" or not missed or not _lacks_only(missed, run):
        return False
    betting = {clause.id for clause in profile.clauses if clause.kind == "betting"}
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
        return lacked and bool(checklists) and betting.intersection(scenario.clauses) <= observed

    return all(map(covered, missed))


def _lacks_only(missed: Sequence[ScenarioResult], run: StoredRun) -> bool:
    """Any reason but these scenarios is a hole of its own: a lost table, a damaged record, other rounds."""
    result = run.result
    if result.findings_total or result.unresolved:
        return False
    reasons = [r for r in result.reasons_at("blocking") if not r.is_(SCENARIOS_NOT_RUN, ROUNDS_NOT_PLAYED)]
    if not run.kind.from_a_log or result.rounds is None:
        return not reasons
    dealt = [each for each in missed if each.reason not in (NEVER_PLAYED.code, WAS_VOID.code)]
    theirs = all(reason.fields.get("why") in [each.reason or "" for each in dealt] for reason in reasons)
    return theirs and result.rounds.unchecked <= len({each.planned_round for each in dealt})
