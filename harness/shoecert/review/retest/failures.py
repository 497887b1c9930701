"""What failed in one run, gathered in one pass over its findings."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from shoecert.core.profile import Profile
from shoecert.core.result import Finding, Result
from shoecert.evidence.manifest import FINDINGS, Damaged
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import findings_of
from shoecert_engine.errors import InputError

from .model import Fault


class ScenarioKey(NamedTuple):
    """A scenario on one kind of bench. Its line is left out, since lines move."""

    command: str
    basis: str
    file: str
    name: str


class Failures:
    def __init__(self, run: StoredRun, result: Result, findings: Iterable[Finding]) -> None:
        self.run, self.basis = run, run.basis
        self.faults: Counter[Fault] = Counter()
        self.seen_in: dict[Fault, set[ScenarioKey | None]] = defaultdict(set)
        """None stands for rounds or cards outside any scenario."""
        self.unresolved: set[str | None] = set()
        """The clauses whose differences only another reading of an open setting explains."""
        self.scenarios: dict[ScenarioKey, Counter[str]] = defaultdict(Counter)
        for scenario in result.scenario_results:
            self.scenarios[self._key(scenario.source, scenario.name)][scenario.status] += 1
        for finding in findings:
            if finding.kind == "unresolved":
                self.unresolved.add(finding.clause)
            elif finding.kind not in UNPROVEN_KINDS:
                fault = Fault(finding.kind, finding.clause, finding.cause)
                self.faults[fault] += 1
                self.seen_in[fault].add(
                    self._key(finding.source, finding.scenario) if finding.scenario else None
                )

    @classmethod
    def of(cls, run: StoredRun) -> "Failures":
        return cls(run, run.result, findings_of(run))

    @property
    def failing(self) -> set[Fault | ScenarioKey]:
        return {*self.faults, *(key for key, statuses in self.scenarios.items() if statuses["failed"])}

    def _key(self, source: str, name: str) -> ScenarioKey:
        file = source.rpartition(":")[0].rpartition("/")[2]
        return ScenarioKey(self.run.record.command, self.basis, file, name)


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
    return profile and (profile.values, profile.open_settings, profile.clause_ids)


def _failing_under(run: StoredRun, profile: Profile | None) -> set[Fault | ScenarioKey]:
    if run.profile and profile and run.profile.clause_ids != profile.clause_ids:
        return set()
    with tempfile.TemporaryDirectory(prefix="shoecert-") as name:
        scratch = Path(name)
        try:
            as_retested = replace(run, profile=run.profile and (profile or run.profile))
            result = run.kind.judge_again(as_retested, scratch / FINDINGS)
        except (InputError, Damaged, ValueError, LookupError):
            # What cannot be judged under the new settings cannot be shown to be fixed under them.
            return set()
        return Failures(run, result, findings_of(replace(run, path=scratch))).failing
