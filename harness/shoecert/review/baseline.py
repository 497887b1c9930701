"""Holds a run of the suite to an earlier one: it may fail as that did, and may not test less."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from shoecert.core.events import SILENT, Progress
from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, counted
from shoecert.core.result import EXIT_CODES, Finding, Result, Verdict
from shoecert.evidence.details import Details
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.report.junit import Excused
from shoecert.runs.kind import StoredRun
from shoecert.runs.stored import open_run
from shoecert.runs.suite.inputs import SuiteRun
from shoecert.runs.suite.run import SuiteOptions, run_suite
from shoecert_engine.errors import InputError

from .retest.comparing import Comparison, Test
from .retest.coverage import tested_less
from .retest.failures import Failures, ScenarioKey, judged_under
from .retest.model import Change, Fault, Outcome
from .sealing import build_digest, run_and_seal

Standing = Literal["NOTHING NEW", "NEW FAILURES", "TESTED LESS"]
_AS_VERDICT: dict[Standing, Verdict] = {
    "NOTHING NEW": "PASS",
    "NEW FAILURES": "FAIL",
    "TESTED LESS": "INCONCLUSIVE",
}
_KNOWN_CAUSE = "the baseline did not check it, and has its causes"


class BaselineResult(BaseModel):
    """The `baseline` key of `spec run --json`. It is no part of the evidence."""

    folder: str
    id: str
    shoecert: str = Field(description="The release that sealed it.")
    outcome: Standing
    new: list[Change]
    known: list[Change]
    fixed: list[Change]
    not_retested: list[Change] = Field(description="Known failures that did not show, and may not be fixed.")
    tested_less: list[Reason]

    @property
    def as_verdict(self) -> Verdict:
        return _AS_VERDICT[self.outcome]

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.as_verdict]

    @property
    def summary(self) -> str:
        groups = {
            "new": self.new,
            "known": self.known,
            "fixed": self.fixed,
            "not retested": self.not_retested,
        }
        parts = [f"{title}: {_counts(changes)}" for title, changes in groups.items() if changes]
        less = [f"tested less in {counted(len(self.tested_less), 'way')}"] * bool(self.tested_less)
        return "; ".join([*parts, *less]) or "neither run has a proven failure"

    @property
    def objections(self) -> list[str]:
        return [
            *(f"New: {change}" for change in self.new),
            *(f"Tested less: {reason}" for reason in self.tested_less),
        ]


def _counts(changes: list[Change]) -> str:
    subjects = [change.by for change in changes]
    return ", ".join(counted(subjects.count(by), by) for by in dict.fromkeys(subjects))


class Held(NamedTuple):
    """A run as held to a baseline."""

    result: BaselineResult
    excused: Excused


class Baseline:
    """Raises `InputError` unless the folder holds a whole run of the suite for this game."""

    def __init__(self, folder: Path, profile: Profile) -> None:
        stored = open_run(folder)
        if not isinstance(stored.kind, SuiteRun) or stored.profile is None:
            raise InputError(
                f"the baseline {folder} is no run of the game's scenarios: name a spec run's --out"
            )
        if stored.profile.clause_ids != profile.clause_ids:
            raise InputError(
                f"the baseline {folder} is of the game {stored.profile.name}, whose clauses are not those of "
                f"{profile.name}: check the profile, or make a new baseline"
            )
        self._game, self._old_rules, self._seed = profile, stored.profile, stored.kind.seed
        self._old = _in_todays_words(stored, profile)

    def run(
        self,
        options: SuiteOptions,
        out: Path | None,
        details: Details | None = None,
        progress: Progress = SILENT,
    ) -> tuple[Result, Held]:
        """Run the suite, and hold it to the baseline. Its result and evidence are what they would be without."""
        if options.seed is None and options.explore:
            # The same generated rounds can be compared one by one.
            options = replace(options, seed=self._seed)
        with kept_folder(out) as kept:
            result = run_and_seal(
                lambda folder: run_suite(folder, self._game, options, progress), kept, details
            )
            return result, self._hold(open_run(kept), progress)

    def _hold(self, run: StoredRun, progress: Progress) -> Held:
        old, new = self._old, Failures.of(run)
        comparison = Comparison(Test([old]), Test([new]), progress, every_round=bool(run.result.inconclusive))
        # That a scenario does not hold on the engine is one cause for any mistake in it, so it excuses no other.
        excusing = {fault for fault in old.faults if fault.kind != "scenario"}
        lists: dict[Outcome, list[Change]] = {
            each: [] for each in ("broke", "still_failing", "fixed", "not_retested")
        }
        known: set[object] = set()
        for subject, outcome, change in comparison.changes():
            if outcome == "broke" and isinstance(subject, ScenarioKey):
                faults = new.faults_of(subject)
                if old.cleared(subject):
                    change.why = "it did not fail in the baseline"
                elif faults and faults <= excusing:
                    outcome, change.why = "still_failing", _KNOWN_CAUSE
            if outcome == "still_failing":
                known.add(subject)
            if change.by != "clause":
                lists["broke" if outcome == "changed" else outcome].append(change)
        for outcome, change in comparison.rounds.listed:
            if outcome != "not_retested":
                lists["broke" if outcome == "changed" else outcome].append(change)
        less = list(tested_less(old, self._old_rules, new, comparison.rounds))
        result = BaselineResult(
            folder=str(old.run.path),
            id=old.run.record.id,
            shoecert=old.run.record.shoecert,
            outcome="NEW FAILURES" if lists["broke"] else "TESTED LESS" if less else "NOTHING NEW",
            new=lists["broke"],
            known=lists["still_failing"],
            fixed=lists["fixed"],
            not_retested=lists["not_retested"],
            tested_less=less,
        )

        def excuses(finding: Finding) -> bool:
            if finding.kind in UNPROVEN_KINDS:
                return not less
            fault = Fault(finding.kind, finding.clause, finding.cause)
            return fault in known and finding.round not in comparison.rounds.worse

        places = {
            place
            for place, (key, scenario) in enumerate(zip(new.keys, run.result.scenario_results, strict=True))
            if (key in known if scenario.status == "failed" else scenario.status == "not_run" and not less)
        }
        return Held(result, Excused(places, excuses, result.as_verdict, result.summary, result.objections))


@contextmanager
def kept_folder(out: Path | None) -> Iterator[Path]:
    """Only a sealed run can be compared, so one that is not wanted is sealed in a scratch folder."""
    if out is not None:
        yield out
        return
    with tempfile.TemporaryDirectory(prefix="shoecert-", ignore_cleanup_errors=True) as scratch:
        yield Path(scratch, "evidence")


def _in_todays_words(stored: StoredRun, profile: Profile) -> Failures:
    """Releases word a cause and cite a clause differently, so the old run is judged again on its own settings."""
    stated = Failures.of(stored)
    if stored.record.build == build_digest() and stored.game == profile:
        return stated
    todays = Profile.model_validate(profile.model_dump() | {"settings": stored.game.settings})
    # Other topics can select other scenarios than those that the transcript numbers.
    for rulebook in (todays, stored.game):
        again = judged_under(replace(stored, profile=rulebook))
        if again is None or _scenarios(again.run.result) != _scenarios(stored.result):
            continue
        if not again.failing_places <= stated.failing_places:
            raise InputError(
                f"the baseline {stored.path} holds failures that its result does not state, so nobody has "
                "accepted them: see 'shoecert verify', and make a new baseline"
            )
        return again
    raise InputError(f"this release cannot judge the baseline {stored.path} again: make a new baseline")


def _scenarios(result: Result) -> list[str]:
    return [scenario.name for scenario in result.scenario_results]
