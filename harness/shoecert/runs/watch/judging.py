"""The final verdict on a watch: an audit of what it recorded, compared with its plan if it had one."""

import json
from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import zip_longest
from pathlib import Path

from pydantic import Field

from shoecert.core.profile import Profile
from shoecert.core.reasons import blocking, counted, gap
from shoecert.core.result import Input, Result
from shoecert.evidence.manifest import Damaged, InFolder
from shoecert.judge.conclude import conclude
from shoecert.judge.evidence import Remarks
from shoecert.judge.recorded import RecordedPlay
from shoecert.judge.shoe.aligner import Picker
from shoecert.judge.verdict import RoundVerdict
from shoecert.runs.audit import REPLAYED, judge_play
from shoecert.runs.kind import Captured, Description, RunKind, StoredRun
from shoecert.runs.missed import ROUNDS_NOT_PLAYED, SCENARIOS_NOT_RUN
from shoecert.scenarios.planning.model import load_plan
from shoecert_drivers.logs.feed import feed_lines

from .edges import WatchAudit
from .planned import PlannedPlay, ScenarioTally, answers, with_any_ten
from .typed_rounds import typed_records

ENDED_EARLY = blocking("ended-early", "The watch was asked for {asked}, and ended sooner.")


class WatchRun(RunKind):
    command = "watch"
    from_a_log = True

    audit: WatchAudit
    journal: InFolder
    feed: Input
    plan: InFolder | None = None
    typed: bool = False
    bench: dict[str, str] = Field(default={})
    rounds_asked: int | None = None
    cards_asked: int | None = None
    from_mid_play: bool = False
    """The feed was joined at its end, or over TCP, so it may open in the middle of a round."""

    @property
    def description(self) -> Description:
        if self.plan:
            method = f"A shoe stacked to a plan was dealt, so that chosen situations arose. {REPLAYED}"
            return Description("Planned shoe", method, "planned scenarios")
        return Description(
            "Watch of a running table", f"The table was recorded as it played. {REPLAYED}", "rounds"
        )

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        self._check_log_against_journal(stored.path)
        return self.judge(stored.path, stored.game, findings_file)

    def rounds(self, stored: StoredRun, locate: Picker | None = None) -> Iterator[RoundVerdict]:
        if self.plan is None:
            return self.audit.rounds(stored, locate)
        play = replace(self._planned_play(stored.path, stored.game), locate=locate)
        return play.judge(stored.rules_as_read, Remarks())

    @property
    def captured(self) -> Captured | None:
        return self.audit.captured

    def _planned_play(self, folder: Path, profile: Profile) -> PlannedPlay:
        assert self.plan is not None
        play = replace(self.audit.play(folder, profile), start_bounded=True, end_bounded=True, spares=True)
        play.find_resettlements()
        plan = load_plan(folder / self.plan)
        return PlannedPlay(
            **{each.name: getattr(play, each.name) for each in fields(RecordedPlay)},
            plan=with_any_ten(plan) if self.audit.any_ten else plan,
            answers=answers(folder / self.journal),
        )

    def judge(self, folder: Path, profile: Profile, findings_file: Path | None) -> Result:
        if self.plan is None:
            result = judge_play(self.audit.play(folder, profile), profile, findings_file)
            bounds = ((self.rounds_asked, "round"), (self.cards_asked, "card"))
            if (asked := [counted(n, what) for n, what in bounds if n]) and not self.audit.end_bounded:
                result.add_reasons([ENDED_EARLY(asked=" or ".join(asked))], first=True)
        else:
            planned = self._planned_play(folder, profile)
            tally = ScenarioTally(planned)
            result = conclude(planned, profile, findings_file=findings_file, on_round=tally.note)
            _add_scenarios(result, profile, planned, tally)
        self.audit.describe(result, folder, profile)
        result.command, result.evidence[0] = "watch", self.feed
        return result

    def received(self, folder: Path, *, complete_only: bool = False) -> Iterator[str]:
        """Every line of the feed that is in the journal, or every round that the operator typed."""
        if self.typed:
            return map(json.dumps, typed_records(folder / self.journal))
        return feed_lines(folder / self.journal, complete_only=complete_only)

    def _check_log_against_journal(self, folder: Path) -> None:
        """The log that is judged is a copy of what was received."""
        name = self.audit.logs[0]
        with (folder / name).open(encoding="utf-8", errors="surrogateescape", newline="\n") as log:
            missing = 0
            for line, received in zip_longest(log, self.received(folder)):
                if line is None and self.audit.end_bounded:
                    return
                if line is None and (missing := missing + 1) <= self.audit.lines_left_out:
                    continue
                if line is None or line.removesuffix("\n") != received:
                    raise Damaged(f"{name} is not what {self.journal} received.")


def _add_scenarios(result: Result, profile: Profile, planned: PlannedPlay, tally: ScenarioTally) -> None:
    by_round, counts = result.clauses, result.set_scenarios(tally.results(), profile.clause_ids)
    for clause, by_tag in result.clauses.items():
        # A clause that no scenario is about may still have been met, or broken, in a round.
        by_tag.passed, by_tag.failed = by_tag.passed or by_round[clause].passed, by_round[clause].failed
    reasons = []
    if unplayed := tally.unplayed():
        reasons.append(ROUNDS_NOT_PLAYED(count=len(unplayed), rounds=unplayed))
    if count := counts.not_run:
        top_up = "'shoecert plan --top-up' plans a shoe for them."
        reasons.append(blocking(SCENARIOS_NOT_RUN.code, "{count:scenario} not run.", top_up, count=count))
    result.add_reasons(reasons, first=True)
    result.add_reasons(
        gap("not-planned", "Left out of the plan: {what}", what=what) for what in planned.plan.left_out
    )
