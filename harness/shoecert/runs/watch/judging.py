"""The final verdict on a watch: an audit of what it recorded, held to its plan if it had one."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from shoecert.core.profile import Profile
from shoecert.core.result import Input, Result, ScenarioCounts, clause_counts_of
from shoecert.evidence.manifest import Damaged
from shoecert.judge.conclude import conclude
from shoecert.judge.difference import counted
from shoecert.runs.audit import AuditJob, describe_audit, judge_play, recorded_play
from shoecert.scenarios.planning.model import load_plan
from shoecert_drivers.logs.feed import feed_lines

from .planned import PlannedPlay, ScenarioTally
from .stack import answers
from .typed_rounds import typed_records


class WatchJob(BaseModel):
    """Paths are relative to the evidence folder."""

    audit: AuditJob
    journal: str
    feed: Input
    plan: str | None = None
    typed: bool = False
    bench: dict[str, str] = {}
    rounds_asked: int | None = None
    cards_asked: int | None = None


def judge_watch(job: WatchJob, folder: Path, profile: Profile, findings_file: Path | None = None) -> Result:
    play = recorded_play(job.audit, folder, profile)
    if job.plan is None:
        result = judge_play(play, profile, findings_file)
        result.leave_unchecked(_shortfall(job))
    else:
        bounded = vars(replace(play, start_bounded=True, end_bounded=True, spares=True))
        planned = PlannedPlay(
            **bounded, plan=load_plan(folder / job.plan), answers=answers(folder / job.journal)
        )
        tally = ScenarioTally(planned)
        result = conclude(planned, profile, findings_file=findings_file, on_round=tally.note)
        _add_scenarios(result, profile, planned, tally)
    describe_audit(result, job.audit, folder, profile)
    result.command, result.evidence[0] = "watch", job.feed
    if job.typed:
        result.not_checked.append(
            "The table's own records: the dealer's cards and payments are the operator's word."
        )
    return result


def _shortfall(job: WatchJob) -> Iterator[str]:
    asked = [counted(n, what) for n, what in ((job.rounds_asked, "round"), (job.cards_asked, "card")) if n]
    if asked and not job.audit.end_bounded:
        yield f"The watch was asked for {' or '.join(asked)}, and ended sooner."


def journalled_lines(job: WatchJob, folder: Path, *, complete_only: bool = False) -> Iterator[str]:
    """Every line of the feed that is in the journal, or every round that the operator typed."""
    path = folder / job.journal
    return (
        map(json.dumps, typed_records(path)) if job.typed else feed_lines(path, complete_only=complete_only)
    )


def check_log_against_journal(job: WatchJob, folder: Path) -> None:
    """The log that is judged is a copy of what was received."""
    with (folder / job.audit.logs[0]).open(encoding="utf-8", errors="surrogateescape", newline="\n") as log:
        for received in journalled_lines(job, folder):
            if not (line := log.readline()) and job.audit.end_bounded:
                return
            if line != received + "\n":
                break
        else:
            if not log.read(1):
                return
    raise Damaged(f"{job.audit.logs[0]} is not what {job.journal} received.")


def _add_scenarios(result: Result, profile: Profile, planned: PlannedPlay, tally: ScenarioTally) -> None:
    result.scenario_results = tally.results()
    counts: Counter[str] = Counter(each.status for each in result.scenario_results)
    result.scenarios = ScenarioCounts(total=counts.total(), **counts)
    for clause, by_tag in clause_counts_of(profile, result.scenario_results).items():
        # A clause that no scenario is about may still have been met, or broken, in a round.
        seen = result.clauses[clause]
        seen.passed = by_tag.passed or seen.passed
    reasons = []
    if unplayed := tally.unplayed():
        reasons.append(f"{counted(len(unplayed), 'planned round')} never played: {', '.join(unplayed)}.")
    if counts["not_run"]:
        reasons.append(
            f"{counted(counts['not_run'], 'scenario')} not run. 'shoecert plan --top-up' plans a shoe for them."
        )
    result.leave_unchecked(reasons)
    result.not_checked += [f"Left out of the plan: {line}" for line in planned.plan.left_out]
