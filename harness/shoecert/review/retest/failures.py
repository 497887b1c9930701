"""What failed in one run, gathered in one pass over its findings."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from shoecert.core.profile import Profile
from shoecert.core.result import Finding
from shoecert.evidence.manifest import FINDINGS, Damaged
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.review.sealing import build_digest
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import findings_of
from shoecert.runs.suite.driving.verdicts import EpisodeVerdict
from shoecert.runs.suite.inputs import SuiteRun
from shoecert.scenarios.features import compile_features
from shoecert.scenarios.steps import betting_steps, play_steps
from shoecert.scenarios.steps.forms import match
from shoecert_engine.errors import InputError

from .model import Fault
from .ways import Played

_CONDITIONS = (play_steps.setting, betting_steps.needs)
"""Steps that only say when a scenario applies."""


class ScenarioKey(NamedTuple):
    """A scenario on one kind of bench. Its line is left out, since lines move."""

    command: str
    basis: str
    file: str
    name: str
    steps: tuple[str, ...] = ()
    """In a run of the suite. An edited scenario is another one, whatever its name."""

    @property
    def without_steps(self) -> "ScenarioKey":
        return self._replace(steps=())


class Failures:
    def __init__(self, run: StoredRun, findings: Iterable[Finding]) -> None:
        self.run, self.basis = run, run.basis
        files = run.kind.features if isinstance(run.kind, SuiteRun) else ()
        self._steps = steps_by_place(run.path / name for name in files)
        self.faults: Counter[Fault] = Counter()
        self.seen_in: dict[Fault, set[ScenarioKey | None]] = defaultdict(set)
        """None stands for rounds or cards outside any scenario."""
        self.unresolved: set[str | None] = set()
        """The clauses whose differences only another reading of an open setting explains."""
        self.scenarios: dict[ScenarioKey, Counter[str]] = defaultdict(Counter)
        self.keys = [self._key(each.source, each.name) for each in run.result.scenario_results]
        for key, scenario in zip(self.keys, run.result.scenario_results, strict=True):
            self.scenarios[key][scenario.status] += 1
        self.failing_places: set[str] = set()
        """In a run of the suite, the rounds and scenarios that have a proven finding."""
        for finding in findings:
            if finding.kind == "unresolved":
                self.unresolved.add(finding.clause)
            elif finding.kind not in UNPROVEN_KINDS:
                fault = Fault(finding.kind, finding.clause, finding.cause)
                self.faults[fault] += 1
                if isinstance(run.kind, SuiteRun):
                    self.failing_places.add(finding.round or finding.source)
                self.seen_in[fault].add(
                    self._key(finding.source, finding.scenario) if finding.scenario else None
                )
        # A defect that another one masks is in no finding, and must not pass for being known.
        for symptom in run.result.symptoms:
            if symptom.hidden and not symptom.count:
                self.faults[Fault(symptom.kind, symptom.clause, symptom.cause)] += symptom.hidden

    @classmethod
    def of(cls, run: StoredRun) -> "Failures":
        return cls(run, findings_of(run))

    @property
    def failing(self) -> set[Fault | ScenarioKey]:
        return {*self.faults, *(key for key, statuses in self.scenarios.items() if statuses["failed"])}

    def cleared(self, key: ScenarioKey) -> bool:
        """A scenario that a setting rules out is still played, and fails if the table differs from the engine."""
        return key in self.scenarios and any(self.scenarios[key][s] for s in ("passed", "not_applicable"))

    def failed(self, key: ScenarioKey) -> bool:
        return key in self.scenarios and self.scenarios[key]["failed"] > 0

    def faults_of(self, key: ScenarioKey) -> set[Fault]:
        return {fault for fault, places in self.seen_in.items() if key in places}

    def replays(self, key: ScenarioKey, old: "Failures") -> Iterator[tuple[Played, Played]]:
        """Each round of a scenario that failed on a table in both runs, as it went before and now."""
        return zip(old._played.get(key, ()), self._played.get(key, ()), strict=False)

    @cached_property
    def _played(self) -> dict[ScenarioKey, list[Played]]:
        played: dict[ScenarioKey, list[Played]] = defaultdict(list)
        driven = isinstance(self.run.kind, SuiteRun) and self.run.kind.has_rounds
        for verdict in self.run.kind.rounds(self.run) if driven else ():
            if isinstance(verdict, EpisodeVerdict) and verdict.went.scenario is not None:
                key = self.keys[verdict.went.scenario]
                if self.scenarios[key]["failed"]:
                    played[key].append(Played.of(self.run.game, verdict))
        return played

    def _key(self, source: str, name: str) -> ScenarioKey:
        steps = tuple(self._steps.get((source, name), ()))
        return ScenarioKey(self.run.record.command, self.basis, file_of(source), name, steps)


def file_of(source: str) -> str:
    return source.rsplit(":", 1)[0].rpartition("/")[2]


def steps_by_place(features: Iterable[Path]) -> dict[tuple[str, str], list[str]]:
    """What each scenario does, by its source and name."""
    steps: dict[tuple[str, str], list[str]] = defaultdict(list)
    # Files that this release refuses have no steps, so that their scenarios match no others.
    with suppress(InputError):
        for scenario in compile_features(features):
            for step in scenario.steps:
                if (found := match(step.text)) is None or found[0].run not in _CONDITIONS:
                    steps[scenario.source, scenario.name].append(" ".join(step.text.split()))
    return steps


def not_counted(old: Failures, new: Sequence[Failures]) -> set[Fault | ScenarioKey]:
    """The old failures that the retest's settings or release would not have counted. No fix is needed for those."""
    found: set[Fault | ScenarioKey] = set()
    tried = []
    for run in (each.run for each in new if each.basis == old.basis and old.failing):
        alike = _settings(run.profile) == _settings(old.run.profile)
        if (alike and run.record.build == old.run.record.build) or _settings(run.profile) in tried:
            continue
        tried.append(_settings(run.profile))
        found |= old.failing - _failing_under(old.run, run.profile)
    return found


def _settings(profile: Profile | None) -> object:
    return profile and (profile.terms, profile.open_settings, profile.clause_ids)


def _failing_under(run: StoredRun, profile: Profile | None) -> set[Fault | ScenarioKey]:
    if run.profile and profile and run.profile.clause_ids != profile.clause_ids:
        return set()
    again = judged_under(replace(run, profile=run.profile and (profile or run.profile)))
    # What cannot be judged under the new settings cannot be shown to be fixed under them.
    return again.failing if again else set()


def judged_under(run: StoredRun) -> Failures | None:
    """What this build finds in the evidence, under the profile that `run` is given. None if it cannot judge it."""
    with tempfile.TemporaryDirectory(prefix="shoecert-") as name:
        scratch = Path(name)
        try:
            result = run.kind.judge_again(run, scratch / FINDINGS)
        except (InputError, Damaged, ValueError, LookupError, StopIteration):
            return None
        again = replace(run, result=result, record=run.record.model_copy(update={"build": build_digest()}))
        return Failures(again, findings_of(replace(run, path=scratch)))
