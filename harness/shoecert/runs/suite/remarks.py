"""What a suite run says that it did not check."""

from collections import Counter
from collections.abc import Iterator, Sequence

from shoecert.core.profile import Profile
from shoecert.core.result import Result
from shoecert.judge.difference import counted
from shoecert.judge.recorded import binding_limits
from shoecert.judge.verdict import FAILED, PASSED
from shoecert.scenarios.selection import Proven

from .driving.compare import DEAL_REFUSED
from .driving.player import episodes_of
from .driving.stakes import within_limits
from .inputs import SpecJob
from .outcome import TableOutcome

ENGINE_ONLY = "No table was named: this run proves the reference engine and the scenarios, and no table."
SOFTWARE_ONLY = (
    "The shuffle, the physical cards and the dealer: the table's software was given stacked shoes."
)
MAXIMUM_NOT_TRIED = (
    "What the table does with a bet over max_bet: no clause says, so no built-in scenario tries one. "
    "An audit holds logged stakes to it."
)


def why_inconclusive(job: SpecJob, result: Result, table: TableOutcome) -> Iterator[str]:
    if table.lost:
        yield f"The run ended early: {table.lost.rstrip('.')}."
    if not any(each.status in ("passed", "failed") for each in result.scenario_results):
        yield "No scenario was run, so nothing was checked."
    if result.unresolved:
        yield f"The table follows another reading of open settings: {', '.join(result.profile_lines)}."
    reasons = Counter(each.message for each in result.scenario_results if each.status == "not_run")
    for reason, count in reasons.most_common(5):
        hint = "; --tags play leaves them out" if reason.endswith("capability betting") else ""
        if reason.startswith(DEAL_REFUSED):
            hint = "; if it has bet limits, set min_bet and max_bet"
        yield f"{counted(count, 'scenario')} not run: {reason}{hint}."
    if others := sum(count for _, count in reasons.most_common()[5:]):
        yield f"{counted(others, 'more scenario')} not run."
    if left := job.explore - table.explored[PASSED] - table.explored[FAILED]:
        yield f"{left:,} of the {job.explore:,} generated rounds were not checked."


def not_checked(
    job: SpecJob, result: Result, proven: Sequence[Proven], profile: Profile, table: TableOutcome
) -> Iterator[str]:
    yield SOFTWARE_ONLY if job.table else ENGINE_ONLY
    if job.table:
        yield from _of_the_table(proven, profile, table)
    if job.tags is not None:
        yield f"Scenarios outside --tags {job.tags}."
    if bare := [clause for clause, counts in result.clauses.items() if not counts.passed + counts.failed]:
        yield f"Clauses with no scenario that ran: {', '.join(bare)}."
    for why, count in Counter(each.message for each in proven if each.departs).items():
        yield f"{counted(count, 'scenario')} that the profile rules out: {why}."
    left_out = [each.scenario for each in proven if each.status == "not_applicable" and not each.departs]
    if engine_only := sum(each.engine_only for each in left_out) if job.table else 0:
        yield f"{counted(engine_only, 'scenario')} tagged @engine, on behaviour that no clause settles."
    if count := len(left_out) - engine_only:
        yield f"{counted(count, 'scenario')} written for other values of a setting."


def _of_the_table(proven: Sequence[Proven], profile: Profile, table: TableOutcome) -> Iterator[str]:
    limits = binding_limits(profile)
    if profile.rules.max_bet is not None:
        yield MAXIMUM_NOT_TRIED
    scripts = [each.script for each in proven if each.script]
    if moved := sum(any(within_limits(e, limits) != e for e in episodes_of(script)) for script in scripts):
        yield f"The written stakes of {counted(moved, 'scenario')}: the table played stakes within its bet limits."
    if table.has_side_bets:
        yield "Side bets in the table's records: these rules do not cover them."
    if table.lacks_suits:
        yield "Suits, where the table's records give none."
