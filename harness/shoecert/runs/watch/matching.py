"""Tells which packet of a plan a logged round is. Tables number rounds as they like, and dealers mix packets up."""

import re
from collections import Counter
from collections.abc import Sequence

from shoecert.judge.verdict import RoundVerdict
from shoecert.scenarios.planning.model import Plan, PlannedRound
from shoecert_drivers.logs.records import TYPED, RoundRecord
from shoecert_engine.cards import POINTS, Card, same_card
from shoecert_engine.money import parse_amount

_LEAST_LIKENESS = 0.7


def as_bound(plan: Plan, *, any_ten: bool = False) -> Plan:
    """The plan with only the suits that it binds, and with tens as a log has them that writes all as T."""

    def bound(planned: PlannedRound) -> PlannedRound:
        cards = [card[0] if at in planned.any_suit else card for at, card in enumerate(planned.cards, 1)]
        cards = ["T" + card[1:] if any_ten and POINTS[card] == 10 else card for card in cards]
        return planned.model_copy(update={"cards": cards})

    return plan.model_copy(update={"rounds": [*map(bound, plan.rounds)]})


def typed_id(name: str, attempt: int) -> str:
    """A log has each id once, and a packet may be dealt again."""
    return name if attempt == 1 else f"{name} (try {attempt})"


def stakes_as_planned(planned: PlannedRound, record: RoundRecord) -> float:
    """The share of the seats, planned or logged, that have the planned stake."""
    due = {(bet.seat, parse_amount(bet.stake)) for bet in planned.bets}
    placed = {(seat.seat, seat.stake) for seat in record.seats}
    return len(due & placed) / max(len(due), len(placed))


class Order:
    """The packets that are still to be dealt, the next one first."""

    def __init__(self, plan: Plan) -> None:
        self.left = [planned.round for planned in plan.rounds]
        self._passed_over: str | None = None

    @property
    def due(self) -> str | None:
        return self.left[0] if self.left else None

    def dealt(self, name: str) -> None:
        """A packet that is passed over once is asked for next. Passed over again, it waits for the end."""
        if name not in self.left:
            return
        place = self.left.index(name)
        before, after = self.left[:place], self.left[place + 1 :]
        set_aside = self._passed_over == self.due
        self.left = after + before if set_aside else before + after
        self._passed_over = before[0] if before and not set_aside else None


class Matcher:
    def __init__(self, plan: Plan) -> None:
        self._rounds = {planned.round: planned for planned in plan.rounds}
        self.order = Order(plan)
        self.attempts: Counter[str] = Counter()
        """How often each packet has been dealt."""

    def match(self, verdict: RoundVerdict) -> PlannedRound | None:
        record = verdict.entry
        if not isinstance(record, RoundRecord) or verdict.replay is None or verdict.dealt_before:
            return None
        if TYPED in record.extras:
            name = (
                record.round if record.round in self._rounds else re.sub(r" \(try \d+\)$", "", record.round)
            )
            planned = self._rounds.get(name)
        elif record.cards:
            planned = self._most_like(record, verdict.replay.cards)
        else:
            # Only its number can tie a round with no cards to the plan.
            is_due = record.void is not None and record.round == self.order.due
            planned = self._rounds[record.round] if is_due else None
        if planned:
            self.order.dealt(planned.round)
            self.attempts[planned.round] += 1
        return planned

    def _most_like(self, record: RoundRecord, drawn: Sequence[Card]) -> PlannedRound | None:
        def likeness(planned: PlannedRound) -> tuple[bool, float]:
            """Cards that all agree outweigh the rest: the seats may have staked for another packet."""
            packet = planned.cards[: len(drawn)]
            in_place = sum(map(same_card, drawn, packet))
            anywhere = (Counter(card[0] for card in drawn) & Counter(card[0] for card in packet)).total()
            hints = 0.25 * stakes_as_planned(planned, record)
            hints += 0.15 * (planned.round == self.order.due) + 0.05 * (planned.round == record.round)
            if in_place == len(packet) >= 4:
                return True, 1 + hints
            return False, (in_place + anywhere) / 2 / max(len(drawn), 4) + hints

        best = max(self._rounds.values(), key=likeness)
        return best if likeness(best)[1] >= _LEAST_LIKENESS else None
