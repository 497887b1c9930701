"""Judges rounds against the plan that they were stacked from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from shoecert.core.reasons import Reason, blocking
from shoecert.core.result import ScenarioResult, ScenarioStatus
from shoecert.judge.difference import Difference
from shoecert.judge.evidence import Remarks
from shoecert.judge.recorded import SAME_READER, RecordedPlay
from shoecert.judge.rounds.repeats import OVER_THE_PACK
from shoecert.judge.verdict import UNPROVEN_KINDS, VOID, RoundVerdict
from shoecert.runs.missed import NEVER_PLAYED, WAS_VOID
from shoecert.scenarios.planning.model import Plan, PlannedRound, PlannedScenario
from shoecert_drivers import journal
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.shoes.events import CardRead
from shoecert_engine.cards import POINTS, Card, same_card
from shoecert_engine.settings import Rules

from .deviations import script_deviation, stack_deviation

STACK = "stack"
"""The journal source for the operator's answers."""
NOT_AS_PLANNED = blocking("not-as-planned", "not run, because {deviation}")
_RANK: dict[ScenarioStatus, int] = {"not_run": 0, "passed": 1, "failed": 2}


class Mismatch(BaseModel):
    round: str
    position: int
    """In the round's packet, from 1."""
    planned: Card
    read: Card
    physical: Card | None = None
    """What the operator says the card is."""

    @property
    def reader_failed(self) -> bool:
        return self.physical is not None and not same_card(self.physical, self.read)


def answers(path: Path) -> list[Mismatch]:
    entries = (entry for entry in journal.read_journal(path) if entry.source == STACK)
    return [Mismatch.model_validate_json(entry.data) for entry in entries if isinstance(entry, journal.Chunk)]


def with_any_ten(plan: Plan) -> Plan:
    """The plan as a log has it that writes every ten-value card as a ten."""
    rounds = [
        planned.model_copy(update={"cards": ["T" + c[1:] if POINTS[c] == 10 else c for c in planned.cards]})
        for planned in plan.rounds
    ]
    return plan.model_copy(update={"rounds": rounds})


class Matcher:
    """Tells which planned round a logged one is. Tables number their rounds as they like."""

    def __init__(self, plan: Plan) -> None:
        self._rounds = plan.rounds
        self.next = 0

    @property
    def upcoming(self) -> PlannedRound | None:
        return self._rounds[self.next] if self.next < len(self._rounds) else None

    def match(self, record: RoundRecord) -> PlannedRound | None:
        cards, seats = record.cards, {seat.seat for seat in record.seats}
        if not cards:
            # Only its number can tie a round with no cards to the plan, as when the operator skips one.
            upcoming = self.upcoming
            if record.void is None or upcoming is None or upcoming.round != record.round:
                return None
            self.next += 1
            return upcoming

        def likeness(place: int) -> float:
            planned = self._rounds[place]
            packet = planned.cards[: len(cards)]
            if min(map(len, cards)) == 1:
                shared = Counter(card[0] for card in cards) & Counter(card[0] for card in packet)
            else:
                shared = Counter(cards) & Counter(packet)
            same_seats = seats == {bet.seat for bet in planned.bets}
            hints = 0.3 * (place == self.next) + 0.2 * (planned.round == record.round) + 0.1 * same_seats
            return shared.total() / len(cards) + hints

        place = max(range(len(self._rounds)), key=likeness)
        if likeness(place) < 0.6:
            return None
        self.next = place + 1
        return self._rounds[place]


@dataclass
class PlannedPlay(RecordedPlay):
    plan: Plan = field(kw_only=True)
    answers: Sequence[Mismatch] = ()
    planned_as: dict[str, PlannedRound] = field(default_factory=dict)
    """The planned round that each logged one is, by its source."""

    def judge(self, rules: Rules, remarks: Remarks) -> Iterator[RoundVerdict]:
        matcher = Matcher(self.plan)
        unblamed = [answer for answer in self.answers if answer.reader_failed]
        for verdict in super().judge(rules, remarks):
            # A stacked shoe is no fair pack, and one wrong card in it would be blamed on a later round.
            verdict.differences[:] = [d for d in verdict.differences if d.cause not in OVER_THE_PACK]
            if isinstance(verdict.entry, RoundRecord) and (planned := matcher.match(verdict.entry)):
                self.planned_as[verdict.entry.source] = planned
                self._compare_with_plan(verdict, verdict.entry, planned, rules)
                verdict.differences += [
                    _misread(answer) for answer in unblamed if answer.round == planned.round
                ]
                unblamed = [answer for answer in unblamed if answer.round != planned.round]
            yield verdict
        for answer in unblamed:
            yield RoundVerdict(
                RoundRecord(answer.round, [], [], f"packet {answer.round}"), None, [_misread(answer)]
            )
        remarks.reasons = [reason for reason in remarks.reasons if not reason.is_(SAME_READER)]

    def _compare_with_plan(
        self, verdict: RoundVerdict, record: RoundRecord, planned: PlannedRound, rules: Rules
    ) -> None:
        assert verdict.replay is not None
        if verdict.status == VOID:
            return
        drawn = verdict.read or verdict.replay.cards
        if self.events is not None and not verdict.witnessed:
            deviation: str | None = "its cards were not found in the shoe's stream"
        else:
            deviation = stack_deviation(planned, drawn) if verdict.read or verdict.replay.in_order else None
        if deviation:
            # Either the stack or the reader is at fault, and only the operator can say which.
            verdict.differences[:] = [d for d in verdict.differences if d.kind != "shoe"]
        if (
            deviation := deviation
            or self._repeat_at_an_edge(planned, drawn)
            or script_deviation(planned, record, rules)
        ):
            verdict.unchecked = verdict.unchecked or NOT_AS_PLANNED(deviation=deviation)

    @cached_property
    def _dealt(self) -> str:
        events = chain.from_iterable(self.events() if self.events else ())
        return " ".join(event.card for event in events if isinstance(event, CardRead) and not event.burn)

    def _repeat_at_an_edge(self, planned: PlannedRound, drawn: Sequence[Card]) -> str | None:
        """Cards between rounds are taken for spares, which would hide a first or last card read twice."""
        if not drawn or min(map(len, drawn)) == 1:
            return None
        rounds, place = self.plan.rounds, self.plan.rounds.index(planned)
        earlier = [card for r in rounds[max(place - 1, 0) : place] for card in r.cards[(r.used or 1) - 1 :]]
        later = [*planned.cards[len(drawn) :], *(r.cards[0] for r in rounds[place + 1 : place + 2])]
        edges = ((drawn[0], [drawn[0], *drawn], earlier), (drawn[-1], [*drawn, drawn[-1]], later))
        for card, repeated, neighbours in edges:
            if " ".join(repeated) in self._dealt and not any(same_card(card, each) for each in neighbours):
                return f"the shoe reported {card} twice running, and packet {planned.round} has it once there"
        return None


def _misread(answer: Mismatch) -> Difference:
    text = f"the operator saw {answer.physical} as card {answer.position}, but the shoe read {answer.read}"
    return Difference("shoe", None, "a card that the reader misread", text, answer.physical, answer.read)


class ScenarioTally:
    """What became of each planned scenario. Of several tries at a round, a failure counts, then a pass."""

    def __init__(self, play: PlannedPlay) -> None:
        self._play = play
        self._verdicts: dict[str, RoundVerdict] = {}

    def note(self, verdict: RoundVerdict) -> None:
        if verdict.entry.source in self._play.planned_as:
            self._verdicts[verdict.entry.source] = verdict

    def unplayed(self) -> list[str]:
        played = {
            self._play.planned_as[source].round for source, v in self._verdicts.items() if v.status != VOID
        }
        return [planned.round for planned in self._play.plan.rounds if planned.round not in played]

    def results(self) -> list[ScenarioResult]:
        results = []
        for planned in self._play.plan.rounds:
            tries = [v for source, v in self._verdicts.items() if self._play.planned_as[source] is planned]
            for scenario in planned.scenarios:
                outcomes = [_outcome(verdict, scenario) for verdict in tries]
                status, why, code = max(
                    outcomes, key=lambda o: _RANK[o.status], default=_not_run(NEVER_PLAYED)
                )
                message = f"round {planned.round}" + (f": {why}" if why else "")
                results.append(
                    ScenarioResult(
                        name=scenario.name,
                        source=scenario.source,
                        clauses=tuple(scenario.clauses),
                        status=status,
                        message=message,
                        reason=code,
                        planned_round=planned.round,
                    )
                )
        return results


class _Outcome(NamedTuple):
    status: ScenarioStatus
    why: str = ""
    code: str | None = None


def _not_run(reason: Reason) -> _Outcome:
    return _Outcome("not_run", reason.text, reason.code)


def _outcome(verdict: RoundVerdict, scenario: PlannedScenario) -> _Outcome:
    if verdict.why_unchecked or verdict.status == VOID:
        return _not_run(verdict.why_unchecked or WAS_VOID)
    own = [d for d in verdict.differences if d.seat in (None, *scenario.seats) and _bears_on(d, scenario)]
    about = [d for d in own if scenario.main_game or d.wager]
    if proven := [difference for difference in about if difference.kind not in UNPROVEN_KINDS]:
        return _Outcome("failed", proven[0].text)
    return _Outcome("not_run", own[0].text, own[0].kind) if own else _Outcome("passed")


def _bears_on(difference: Difference, scenario: PlannedScenario) -> bool:
    """Each wager is paid apart from the others, but all of them rest on the cards and the play."""
    if difference.wager:
        return difference.wager in scenario.wagers
    return scenario.main_game or difference.kind != "payout"
