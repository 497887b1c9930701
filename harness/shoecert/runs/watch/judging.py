"""The final verdict on a watch: an audit of what it recorded, compared with its plan if it had one."""

import json
from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import groupby, zip_longest
from pathlib import Path

from pydantic import Field

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking, counted, event, gap, routine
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

from .answers import read_answers
from .edges import WatchAudit
from .matching import as_bound
from .outcomes import Outcomes
from .planned import PlannedPlay
from .typed_rounds import typed_records, typed_versions

ENDED_EARLY = blocking("ended-early", "The watch was asked for {asked}, and ended sooner.")
PLAN_CUT_SHORT = gap(
    "plan-cut-short",
    "{count:key situation} that a planned shoe gave up to save time, such as: {first}.",
    "A plan with no --minutes has them.",
)
_SITUATIONS_NAMED = 5
CHECKS_DEFERRED = gap(
    "checks-deferred",
    "{count:check} of betting or a refusal in the planned rounds, with no answer that counts.",
    "A watch at a terminal asks them, and so does the checklist.",
)
_OBSERVED = routine("checks-observed", "{count:check} of betting or a refusal, beyond the operator's word.")
_FREE_SUITS = routine(
    "free-suits", "The suits of {count:card} that the plan left free, and so did not prove."
)
_CORRECTED = event("answer-corrected", "{what} was corrected: {answers}.")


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
            plan=as_bound(plan, any_ten=self.audit.any_ten),
            answers=read_answers(folder / self.journal),
            open_settings=profile.open_settings,
            clauses=profile.clause_ids,
        )

    def judge(self, folder: Path, profile: Profile, findings_file: Path | None) -> Result:
        if self.plan is None:
            result = judge_play(self.audit.play(folder, profile), profile, findings_file)
            bounds = ((self.rounds_asked, "round"), (self.cards_asked, "card"))
            if (asked := [counted(n, what) for n, what in bounds if n]) and not self.audit.end_bounded:
                result.add_reasons([ENDED_EARLY(asked=" or ".join(asked))], first=True)
        else:
            planned = self._planned_play(folder, profile)
            tally = Outcomes(planned)
            result = conclude(planned, profile, findings_file=findings_file, on_round=tally.note)
            _add_scenarios(result, profile, planned, tally)
            result.add_reasons(_corrections(planned, folder / self.journal))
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


def _add_scenarios(result: Result, profile: Profile, planned: PlannedPlay, tally: Outcomes) -> None:
    scenarios, (answered, deferred) = [*tally.scenarios()], tally.checks()
    by_round = result.clauses
    result.set_scenarios(scenarios, profile.clause_ids)
    by_scenario = result.clauses
    result.set_scenarios(scenarios + answered, profile.clause_ids)
    for clause, counts in result.clauses.items():
        # A clause that no scenario is about may still have been met, or broken, in a round.
        counts.passed += 0 if by_scenario[clause].passed else by_round[clause].passed
        counts.failed = max(by_round[clause].failed, counts.failed - by_scenario[clause].failed)
    result.deferred = deferred or None
    reasons = []
    if unplayed := tally.unplayed():
        reasons.append(ROUNDS_NOT_PLAYED(count=len(unplayed), rounds=unplayed))
    if count := sum(each.status == "not_run" for each in scenarios):
        top_up = "'shoecert plan --top-up' plans a shoe for them."
        reasons.append(blocking(SCENARIOS_NOT_RUN.code, "{count:scenario} not run.", top_up, count=count))
    result.add_reasons(reasons, first=True)
    free = sum(place <= each.cards_used for each in planned.plan.rounds for place in set(each.any_suit))
    remarks = ((CHECKS_DEFERRED, len(deferred)), (_OBSERVED, len(answered)), (_FREE_SUITS, free))
    result.add_reasons(reason(count=count) for reason, count in remarks if count)
    if lost := planned.plan.given_up:
        result.add_reasons([PLAN_CUT_SHORT(count=len(lost), first="; ".join(lost[:_SITUATIONS_NAMED]))])
    result.add_reasons(
        gap("not-planned", "Left out of the plan: {what}", what=what) for what in planned.plan.left_out
    )


def _corrections(planned: PlannedPlay, journal: Path) -> Iterator[Reason]:
    said: list[tuple[str, list[str]]] = []
    for each in planned.plan.rounds:
        for (name, _, number), answers in planned.answers.checks.items():
            if name == each.round:
                said.append((f'Round {name}, "{each.checks[number - 1].name}",', [a.answer for a in answers]))
    for cards in planned.answers.cards.values():
        what = f"Card {cards[0].position} of packet {cards[0].round}"
        said.append((what, [each.physical or "not known" for each in cards]))
    for what, given in said:
        if len(changes := [answer for answer, _ in groupby(given)]) > 1:
            yield _CORRECTED(what=what, answers=", then ".join(changes))
    for first, *later in typed_versions(journal):
        if any(each != first for each in later):
            made = later[-1]["corrections"][len(first["corrections"]) :]
            changes = [f"{each['item']} from {each['was']} to {each['now']}" for each in made]
            changes += ["it was typed after being skipped"] * ("void" in first)
            yield _CORRECTED(what=f"Typed round {first['round']}", answers="; ".join(changes))
