"""The verdict on each round of a stored run, worked out again. A result keeps only a few of them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from shoecert.evidence.names import RUN
from shoecert.evidence.stored import StoredRun
from shoecert.judge.evidence import Remarks
from shoecert.judge.recorded import FOREIGN, OTHER_SUITS, RecordedPlay
from shoecert.judge.shoe.aligner import Picker
from shoecert.judge.verdict import RoundVerdict
from shoecert.runs.audit import AuditJob, recorded_play
from shoecert.runs.suite.driving.compare import Origin
from shoecert.runs.suite.driving.table_evidence import Transcript
from shoecert.runs.suite.driving.transcript import Exchanges
from shoecert.runs.suite.inputs import SpecJob
from shoecert.runs.watch.judging import WatchJob
from shoecert.runs.watch.planned import PlannedPlay
from shoecert.runs.watch.stack import answers
from shoecert.scenarios.planning.model import load_plan
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Rules

LOGGED = ("audit", "watch")
_Job = TypeVar("_Job", bound=BaseModel)


def has_rounds(run: StoredRun) -> bool:
    on_a_table = run.record.command == "spec run" and bool(run.record.job.get("transcript"))
    return run.profile is not None and (run.record.command in LOGGED or on_a_table)


def rules_as_read(run: StoredRun) -> Rules:
    """The rules that the run's findings rest on: the profile's, in the reading that fitted the table."""
    assert run.profile is not None
    return run.profile.rules.changed(**run.result.unresolved)


def job_of(run: StoredRun, model: type[_Job]) -> _Job:
    try:
        return model.model_validate(run.record.job)
    except ValidationError:
        raise InputError(f"{run.path / RUN} cannot be read: 'shoecert verify' says more") from None


def audit_job(run: StoredRun) -> AuditJob:
    return job_of(run, WatchJob).audit if run.record.command == "watch" else job_of(run, AuditJob)


def verdicts_of(run: StoredRun, locate: Picker | None = None) -> Iterator[RoundVerdict]:
    """For a run that `has_rounds`."""
    if run.record.command in LOGGED:
        return _play(run, locate).judge(rules_as_read(run), Remarks())
    return _episodes(run)


def _play(run: StoredRun, locate: Picker | None) -> RecordedPlay:
    assert run.profile is not None
    play = replace(recorded_play(audit_job(run), run.path, run.profile), locate=locate)
    if run.record.command == "watch" and (watch := job_of(run, WatchJob)).plan:
        return PlannedPlay(
            **vars(replace(play, spares=True)),
            plan=load_plan(run.path / watch.plan),
            answers=answers(run.path / watch.journal),
        )
    play.foreign = FOREIGN in run.result.inconclusive
    play.by_rank = OTHER_SUITS in run.result.not_checked
    if play.events and len(run.result.tables or ()) > 1:
        play.shoe_table = play.table_in_capture(run.profile.rules)
    if run.result.rounds and run.result.rounds.unchecked:
        play.find_disorder(rules_as_read(run))
    return play


def _episodes(run: StoredRun) -> Iterator[RoundVerdict]:
    job, rules = job_of(run, SpecJob), rules_as_read(run)
    scenarios = dict(enumerate(run.result.scenario_results))

    def origin_of(went: Exchanges) -> Origin:
        if went.scenario not in scenarios:
            return Origin(None, f"generated round {went.round_id}, seed {job.seed}")
        scenario = scenarios[went.scenario]
        return Origin(scenario.name, scenario.source, scenario.clauses)

    path = run.path / Path(job.transcript or "")
    return Transcript(path, origin_of).judge(rules, Remarks())
