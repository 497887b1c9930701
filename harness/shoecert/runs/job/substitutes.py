"""Whether a job's other runs supply what an inconclusive run lacks."""

import re
from collections.abc import Sequence

from shoecert.core.profile import Profile
from shoecert.core.result import ScenarioResult
from shoecert.evidence.stored import StoredRun
from shoecert.runs.watch.planned import NEVER_PLAYED, WAS_VOID

_COUNT_OF_MISSED = re.compile(
    r"[0-9,]+ ((more )?scenarios? not run|items? not run|planned rounds? never played)"
)


def made_good(run: StoredRun, of_table: Sequence[StoredRun], profile: Profile) -> bool:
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
        lacked = scenario.message.endswith("capability betting")
        return lacked and bool(checklists) and betting.intersection(scenario.clauses) <= observed

    return all(map(covered, missed))


def _lacks_only(missed: Sequence[ScenarioResult], run: StoredRun) -> bool:
    """Any reason but these scenarios is a hole of its own: a lost table, a damaged record, other rounds."""
    result = run.result
    if result.findings_total or result.unresolved:
        return False
    reasons = [line for line in result.inconclusive if not _COUNT_OF_MISSED.match(line)]
    if run.record.command != "watch" or result.rounds is None:
        return not reasons
    # A planned scenario's message is its round, then why it was not run.
    dealt = [
        each.message.partition(": ") for each in missed if not each.message.endswith((NEVER_PLAYED, WAS_VOID))
    ]
    endings = tuple(f": {why}." for _, _, why in dealt)
    rounds = {planned for planned, _, _ in dealt}
    return result.rounds.unchecked <= len(rounds) and all(line.endswith(endings) for line in reasons)
