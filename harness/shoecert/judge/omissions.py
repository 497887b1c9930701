"""What a partial log or a timeline leaves out, and so was not checked."""

from collections import Counter
from collections.abc import Iterator

from shoecert.core.reasons import Reason, gap
from shoecert_drivers.logs.records import ADDED_STAKES, DECISIONS, MONEY, RoundRecord
from shoecert_drivers.logs.timeline import BET, BETS_CLOSED, BURN, CARD, DECISION, REVEAL, Timeline
from shoecert_engine.settings import Rules

_LACKING = {
    MONEY: gap("no-money", "Every stake and payment of {count:round}: the log has no money."),
    DECISIONS: gap(
        "no-decisions",
        "What the players chose in {count:round}: the log has no decisions. Those that fit the cards and the "
        "money were taken, so a hit that was paid as a double would not show.",
    ),
    ADDED_STAKES: gap(
        "no-added-stakes", "What a double or a split was charged: the log gives only the opening bets."
    ),
}
_NEEDED_FOR = {
    BET: "bets after the first card",
    BETS_CLOSED: "bets after betting closed",
    DECISION: "cards dealt before their decisions",
    REVEAL: "when the hole card was shown, unless its own time is that",
}
_NO_TIMES = gap(
    "no-decision-times", "decision_seconds, in {count:round} for which the log gives no times of decisions."
)


class Omissions:
    def __init__(self) -> None:
        self.lacks: Counter[str] = Counter()
        self.timed = 0
        self._events: set[str] = set()

    def add(self, record: RoundRecord) -> None:
        self.lacks.update(record.lacks)
        if record.timeline and record.timeline[0].time:
            self.timed += 1
            if not self._events.issuperset(_NEEDED_FOR):
                self._events.update(event.event for event in record.timeline)

    def judged_time_outs(self, rules: Rules, rounds: int) -> bool:
        return isinstance(rules.decision_seconds, int) and not self._without_decision_times(rounds)

    def _without_decision_times(self, rounds: int) -> int:
        return rounds - self.timed * (DECISION in self._events)

    def reasons(self, rounds: int, rules: Rules) -> Iterator[Reason]:
        yield from (reason(count=self.lacks[what]) for what, reason in _LACKING.items() if self.lacks[what])
        seen = self._events if BET in self._events else self._events - {BETS_CLOSED}
        if self.timed and (unseen := [what for event, what in _NEEDED_FOR.items() if event not in seen]):
            yield gap("timeline-lacks", "For lack of times: {what}.", what="; ".join(unseen))
        if isinstance(rules.decision_seconds, int) and (count := self._without_decision_times(rounds)):
            yield _NO_TIMES(count=count)


def burns_in_play(timeline: Timeline) -> int:
    burns = [event.at for event in timeline if event.event == BURN]
    cards = [event.at for event in timeline if event.event == CARD] if burns else []
    return sum(min(cards) < at < max(cards) for at in burns) if cards else 0
