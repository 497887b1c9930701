"""What became of each scenario and check of a plan. Of several deals of a packet, a failure counts, then a pass."""

from collections.abc import Iterator
from typing import NamedTuple

from shoecert.core.reasons import Reason
from shoecert.core.result import ScenarioResult, ScenarioStatus
from shoecert.judge.difference import Difference
from shoecert.judge.verdict import UNPROVEN_KINDS, RoundVerdict
from shoecert.runs.missed import NEVER_PLAYED, WAS_VOID
from shoecert.scenarios.planning.model import PlannedCheck, PlannedRound, PlannedScenario

from .planned import CHECK_FAILED, NOT_AS_PLANNED, Judged, PlannedPlay

_RANK: dict[ScenarioStatus, int] = {"not_run": 0, "passed": 1, "failed": 2}


class _Outcome(NamedTuple):
    status: ScenarioStatus
    why: str = ""
    code: str | None = None


class Outcomes:
    def __init__(self, play: PlannedPlay) -> None:
        self._play = play
        self._judged: dict[str, Judged] = {}

    def note(self, verdict: RoundVerdict) -> None:
        """A later verdict on the same record replaces the earlier."""
        self._judged.pop(verdict.entry.source, None)
        if judged := self._play.judged.get(id(verdict)):
            self._judged[verdict.entry.source] = judged

    def _deals_of(self, planned: PlannedRound) -> list[Judged]:
        return [each for each in self._judged.values() if each.attempt.planned is planned]

    def unplayed(self) -> list[str]:
        return [
            planned.round
            for planned in self._play.plan.rounds
            if all(each.is_void for each in self._deals_of(planned))
        ]

    def scenarios(self) -> Iterator[ScenarioResult]:
        for planned in self._play.plan.rounds:
            deals = [each for each in self._deals_of(planned) if not each.is_spare]
            results = [
                _result(planned, scenario, [_outcome(each, scenario) for each in deals])
                for scenario in planned.scenarios
            ]
            yield from results
            if results and all(each.status == "passed" for each in results):
                yield from _other_hands(planned, deals)

    def checks(self) -> tuple[list[ScenarioResult], list[ScenarioResult]]:
        """Those that were answered, and the rest."""
        answered, deferred = [], []
        for planned in self._play.plan.rounds:
            for number, check in enumerate(planned.checks, 1):
                said = [each.said[number] for each in self._deals_of(planned) if number in each.said]
                denied = next((each for each in said if each.answer == "no"), None)
                if denied and self._play.assumed_by(check):
                    outcome = _Outcome(
                        "not_run", 'the operator\'s "no" rests on an open setting', "unresolved"
                    )
                elif denied:
                    outcome = _Outcome("failed", "did not hold, as observed by the operator")
                elif said:
                    outcome = _Outcome("passed", "observed by the operator")
                else:
                    deferred.append(_result(planned, check, [self._why_deferred(planned, number)]))
                    continue
                answered.append(_result(planned, check, [outcome]))
                answered[-1].observed = True
                answered[-1].clauses = tuple(each for each in check.clauses if each in self._play.clauses)
        return answered, deferred

    def _why_deferred(self, planned: PlannedRound, number: int) -> _Outcome:
        deals, check = self._deals_of(planned), planned.checks[number - 1]
        if not deals:
            return _not_run(NEVER_PLAYED)
        last = deals[-1].attempt
        said = self._play.answers.checks.get((planned.round, last.number, number))
        if said and said[-1].answer == "skip":
            return _Outcome("not_run", "skipped by the operator", "skipped")
        if said or not last.bears_out(check, "no", self._play.plan):
            return _Outcome("not_run", "the round strayed before its turn", NOT_AS_PLANNED.code)
        return _Outcome("not_run", "not answered", "not-answered")


def _other_hands(planned: PlannedRound, deals: list[Judged]) -> Iterator[ScenarioResult]:
    """A slip at a seat with no scenario is a scenario not run, since the table may have caused it."""
    for each in deals:
        if (why := each.attempt.verdict.why_unchecked) and why.is_(NOT_AS_PLANNED):
            hands = PlannedScenario(name=f"The other hands of packet {planned.round}", source="plan")
            yield _result(planned, hands, [_not_run(why)])
            return


def _result(
    planned: PlannedRound, tried: PlannedScenario | PlannedCheck, outcomes: list[_Outcome]
) -> ScenarioResult:
    status, why, code = max(outcomes, key=lambda each: _RANK[each.status], default=_not_run(NEVER_PLAYED))
    return ScenarioResult(
        name=tried.name,
        source=tried.source,
        clauses=tuple(tried.clauses),
        status=status,
        message=f"round {planned.round}" + (f": {why}" if why else ""),
        reason=code,
        planned_round=planned.round,
    )


def _not_run(reason: Reason) -> _Outcome:
    return _Outcome("not_run", reason.text, reason.code)


def _outcome(judged: Judged, scenario: PlannedScenario) -> _Outcome:
    verdict, lost = judged.attempt.verdict, judged.seats_lost
    is_spared = lost is not None and bool(scenario.seats) and not any(seat in lost for seat in scenario.seats)
    if (verdict.why_unchecked and not is_spared) or judged.is_void:
        return _not_run(verdict.why_unchecked or WAS_VOID)
    own = [d for d in verdict.differences if d.seat in (None, *scenario.seats) and _bears_on(d, scenario)]
    about = [d for d in own if scenario.main_game or d.wager]
    if proven := [difference for difference in about if difference.kind not in UNPROVEN_KINDS]:
        return _Outcome("failed", proven[0].text)
    return _Outcome("not_run", own[0].text, own[0].kind) if own else _Outcome("passed")


def _bears_on(difference: Difference, scenario: PlannedScenario) -> bool:
    """Each wager is paid apart from the others, but all of them rest on the cards and the play."""
    if difference.cause == CHECK_FAILED:
        return False
    if difference.wager:
        return difference.wager in scenario.wagers
    return scenario.main_game or difference.kind != "payout"
