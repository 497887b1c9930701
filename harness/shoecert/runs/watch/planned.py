"""Judges rounds against the plan that they were stacked from."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from shoecert.core.reasons import blocking, event
from shoecert.judge.difference import Difference
from shoecert.judge.evidence import Remarks
from shoecert.judge.recorded import SAME_READER, RecordedPlay
from shoecert.judge.rounds.repeats import OVER_THE_PACK
from shoecert.judge.verdict import PASSED, VOID, RoundVerdict
from shoecert.scenarios.planning.model import Plan, PlannedCheck
from shoecert_drivers.logs.records import TYPED, RoundRecord
from shoecert_drivers.shoes.events import CardRead
from shoecert_engine.cards import Card, same_card
from shoecert_engine.settings import Rules

from .answers import Answers, CheckAnswer, Mismatch
from .deviations import Attempt, script_deviation, stack_deviation
from .matching import Matcher

NOT_AS_PLANNED = blocking("not-as-planned", "not run, because {deviation}")
CHECK_FAILED = "a check that did not hold, as observed by the operator"
_DEALT_AGAIN = event(
    "dealt-again", "Round {round} strayed, and packet {packet} was dealt again: {deviation}."
)
_OUT_OF_TURN = event("packet-out-of-turn", "Packet {packet} was dealt {when}, as round {round}.")


@dataclass
class Judged:
    attempt: Attempt
    is_void: bool
    seats_lost: Collection[int] | None = None
    """If it is unchecked only for a slip at these seats."""
    is_spare: bool = False
    """It strayed, and another deal of its packet did not."""
    said: dict[int, CheckAnswer] = field(default_factory=dict)
    """The answers that prove something, by the check's number."""


@dataclass
class PlannedPlay(RecordedPlay):
    plan: Plan = field(kw_only=True)
    answers: Answers = field(default_factory=Answers)
    open_settings: Collection[str] = ()
    clauses: Collection[str] = ()
    judged: dict[int, Judged] = field(default_factory=dict)
    """By the `id` of each verdict on a planned round, since the rounds are judged under several readings."""

    def judge(self, rules: Rules, remarks: Remarks) -> Iterator[RoundVerdict]:
        matcher, attempts = Matcher(self.plan), list[Attempt]()
        # What a round comes to depends on whether its packet is dealt again later.
        verdicts = list(super().judge(rules, remarks))
        for verdict in verdicts:
            # A stacked shoe is no fair pack, and one wrong card in it would be blamed on a later round.
            verdict.differences[:] = [d for d in verdict.differences if d.cause not in OVER_THE_PACK]
            due = matcher.order.due
            if planned := matcher.match(verdict):
                attempts.append(attempt := Attempt(planned, matcher.attempts[planned.round], verdict, rules))
                if planned.round != due:
                    when = "again" if attempt.number > 1 else f"before packet {due}"
                    remarks.reasons.append(
                        _OUT_OF_TURN(packet=planned.round, when=when, round=verdict.entry.round or "")
                    )
        _excuse_spares(verdicts, attempts)
        slips = [
            (attempt, self._compare_with_plan(attempts, place)) for place, attempt in enumerate(attempts)
        ]
        made_good = {each.planned.round for each in attempts if each.verdict.status == PASSED}
        for attempt, slip in slips:
            if slip and attempt.planned.round in made_good and not attempt.verdict.differences:
                self._pass_as_ordinary_play(attempt, slip, remarks)
            self._add_checks(attempt)
        for answer in self.answers.misreads:
            blamed = next((each.verdict for each in attempts if each.planned.round == answer.round), None)
            if blamed is None:
                record = RoundRecord(answer.round, [], [], f"packet {answer.round}")
                verdicts.append(blamed := RoundVerdict(record, None, []))
            blamed.differences.append(_misread(answer))
        remarks.reasons = [reason for reason in remarks.reasons if not reason.is_(SAME_READER)]
        yield from verdicts

    def _compare_with_plan(self, attempts: Sequence[Attempt], place: int) -> str | None:
        """Gives the deviation if the cards are sure, and the round can stand as ordinary play."""
        attempt = attempts[place]
        verdict, planned = attempt.verdict, attempt.planned
        self.judged[id(verdict)] = judged = Judged(attempt, verdict.status == VOID)
        if judged.is_void:
            return None
        assert verdict.replay is not None
        is_sure = verdict.why_unchecked is None and not any(d.kind == "shoe" for d in verdict.differences)
        wrong_card = stack_deviation(planned, attempt.drawn)
        if TYPED in attempt.record.extras and wrong_card:
            # Its seats' cards are the plan's word, which no longer holds.
            verdict.differences.clear()
            is_sure = False
        if self.events is not None and not verdict.witnessed:
            wrong_card, is_sure = "its cards were not found in the shoe's stream", False
        if wrong_card:
            # Either the stack or the reader is at fault, and only the operator can say which.
            verdict.differences[:] = [d for d in verdict.differences if d.kind != "shoe"]
        repeat = self._repeat_at_an_edge(attempts, place)
        deviation = wrong_card or repeat or script_deviation(planned, attempt.record, attempt.rules)
        if deviation is None:
            return None
        if is_sure and not repeat:
            judged.seats_lost = attempt.seats_lost
        verdict.unchecked = verdict.unchecked or NOT_AS_PLANNED(deviation=deviation)
        return (
            deviation
            if is_sure and not repeat and (not wrong_card or self._stack_was_wrong(attempt))
            else None
        )

    def _stack_was_wrong(self, attempt: Attempt) -> bool:
        """Whether the operator saw the card that the shoe read, which clears the reader."""
        said = [each[-1] for each in self.answers.cards.values() if each[-1].round == attempt.planned.round]
        return bool(said) and all(each.physical and not each.reader_failed for each in said)

    def _pass_as_ordinary_play(self, attempt: Attempt, slip: str, remarks: Remarks) -> None:
        attempt.verdict.unchecked = None
        self.judged[id(attempt.verdict)].is_spare = True
        remarks.reasons.append(
            _DEALT_AGAIN(round=attempt.record.round, packet=attempt.planned.round, deviation=slip)
        )

    def _add_checks(self, attempt: Attempt) -> None:
        for number, check in enumerate(attempt.planned.checks, 1):
            said = self.answers.checks.get((attempt.planned.round, attempt.number, number))
            if said and said[-1].answer != "skip" and attempt.bears_out(check, said[-1].answer, self.plan):
                self.judged[id(attempt.verdict)].said[number] = said[-1]
                if said[-1].answer == "no":
                    attempt.verdict.differences.append(self._denied(check, said[-1].note))

    def assumed_by(self, check: PlannedCheck) -> list[str]:
        return [name for name in check.assumes if name in self.open_settings]

    def _denied(self, check: PlannedCheck, note: str) -> Difference:
        text = f'"{check.name}" did not hold, as observed by the operator' + f', who noted "{note}"' * bool(
            note
        )
        kind = "decision" if check.turn else "scenario"
        if assumed := self.assumed_by(check):
            kind = "unresolved"
            text += f"; it rests on {' and '.join(assumed)}, which the rules leave open"
        clause = next((each for each in check.clauses if each in self.clauses), None)
        seat, observed = next(iter(check.seats), None), note or "the operator answered no"
        return Difference(
            kind, None, CHECK_FAILED, text, check.name, observed, seat, clause=clause, under_any_rules=True
        )

    @cached_property
    def _dealt(self) -> str:
        events = chain.from_iterable(self.events() if self.events else ())
        return " ".join(event.card for event in events if isinstance(event, CardRead) and not event.burn)

    def _repeat_at_an_edge(self, attempts: Sequence[Attempt], place: int) -> str | None:
        """Cards between rounds are taken for spares, which would hide a first or last card read twice."""
        attempt = attempts[place]
        drawn, name = attempt.drawn, attempt.planned.round
        if not drawn or min(map(len, drawn)) == 1:
            return None
        before, after = attempts[max(place - 1, 0) : place], attempts[place + 1 : place + 2]
        earlier = [card for each in before for card in (*each.drawn[-1:], *self._spares_read(each))]
        following = [each.planned for each in after] or self.plan.rounds[
            self.plan.rounds.index(attempt.planned) + 1 :
        ][:1]
        opening = [card for each in after for card in each.drawn[:1]] or [each.cards[0] for each in following]
        later = [*self._spares_read(attempt), *opening]
        edges = ((drawn[0], [drawn[0], *drawn], earlier), (drawn[-1], [*drawn, drawn[-1]], later))
        for card, repeated, neighbours in edges:
            if " ".join(repeated) in self._dealt and not any(same_card(card, each) for each in neighbours):
                return f"the shoe reported {card} twice running, and packet {name} has it once there"
        return None

    def _spares_read(self, attempt: Attempt) -> list[Card]:
        """The spares that may be in the stream unmarked. One of any suit is known only by all of them being there."""
        spares = attempt.planned.cards[len(attempt.drawn) :]
        pattern = " ".join(re.escape(card) + "." * (len(card) == 1) for card in (*attempt.drawn, *spares))
        found = re.search(pattern, self._dealt)
        return found[0].split()[len(attempt.drawn) :] if found else [card for card in spares if len(card) > 1]


def _excuse_spares(verdicts: Sequence[RoundVerdict], attempts: Sequence[Attempt]) -> None:
    """The sheet orders the rest of each packet to be burned, so only other burns are left to explain."""
    by_verdict = {id(attempt.verdict): attempt for attempt in attempts}
    spares: list[Card] = []
    for verdict in verdicts:
        if not isinstance(record := verdict.entry, RoundRecord):
            continue
        if verdict.handling and verdict.handling.unexplained:
            others = Counter(card[0] for card in verdict.burned) - Counter(card[0] for card in spares)
            left = max(verdict.handling.unexplained - len(spares), others.total())
            verdict.handling = verdict.handling._replace(unexplained=min(left, verdict.handling.unexplained))
        attempt = by_verdict.get(id(verdict))
        rest = attempt.planned.cards[len(record.cards) :] if attempt else []
        spares = rest if record.cards else spares + rest


def _misread(answer: Mismatch) -> Difference:
    text = f"the operator saw {answer.physical} as card {answer.position}, but the shoe read {answer.read}"
    return Difference("shoe", None, "a card that the reader misread", text, answer.physical, answer.read)
