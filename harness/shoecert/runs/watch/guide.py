"""Follows a plan as it is dealt: which round comes next, and what the operator must be asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shoecert.judge.verdict import RoundVerdict
from shoecert.scenarios.planning.model import Plan, PlannedRound
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_engine.settings import Rules

from .answers import Mismatch
from .deviations import Attempt, script_deviation
from .matching import Matcher, as_bound
from .stack_tracker import StackTracker


@dataclass(frozen=True)
class Upcoming:
    planned: PlannedRound
    attempt: int
    instead_of: str | None
    """The packet that was due, if the shoe shows this one."""


class Guide:
    def __init__(self, plan: Plan, rules: Rules, *, any_ten: bool = False, cards_wait: bool = False) -> None:
        """With `cards_wait`, no card at all is asked about before its round is logged."""
        self.plan, self._rules, self._cards_wait = as_bound(plan), rules, cards_wait
        self.rounds = {planned.round: planned for planned in self.plan.rounds}
        self.stack = StackTracker(self.plan)
        self.attempts: list[Attempt] = []
        self._matcher = Matcher(as_bound(plan, any_ten=any_ten))
        self._wrong_cards: list[Mismatch] = []

    @property
    def upcoming(self) -> Upcoming | None:
        """The round to play: the one that the shoe has begun, or else the one that is due."""
        due = self._matcher.order.due
        name = next(iter(self._not_logged()), due)
        if name is None:
            return None
        return Upcoming(self.rounds[name], self._matcher.attempts[name] + 1, due if due != name else None)

    @property
    def only_skipped_are_left(self) -> bool:
        return self._matcher.attempts[self.plan.rounds[-1].round] > 0 and not self._not_logged()

    @property
    def strayed(self) -> list[str]:
        """The packets that have been dealt, and never as planned."""
        sound = {each.planned.round for each in self.attempts if not each.deviation}
        return [name for name in self.rounds if self._matcher.attempts[name] and name not in sound]

    def _not_logged(self) -> list[str]:
        left = self.stack.opened
        for attempt in self.attempts:
            # A round that was given up may never have been dealt.
            if (name := attempt.planned.round) in (left if attempt.record.cards else left[:1]):
                left = left[left.index(name) + 1 :]
        return left

    @property
    def shoe_has_caught_up(self) -> bool:
        """Whether the shoe has given all the cards of the latest logged round."""
        last = next((each for each in reversed(self.attempts) if each.record.cards), None)
        if last is None:
            return True
        name, opened, place = last.planned.round, self.stack.opened, self.stack.place
        if opened.count(name) < sum(a.planned.round == name and bool(a.record.cards) for a in self.attempts):
            return False
        return place is None or place[0].round != name or place[1] >= len(last.record.cards)

    def is_due(self, record: RoundRecord) -> bool:
        """Whether it has every seat, wager and decision of the next planned round."""
        due = self.upcoming
        return (
            due is not None
            and len(record.cards) >= due.planned.cards_used
            and script_deviation(due.planned, record, self._rules) is None
        )

    def deal_again(self, name: str) -> None:
        for order in (self._matcher.order, self.stack.order):
            order.left = list(dict.fromkeys([*order.left, name]))

    def hear(self, events: Sequence[ShoeEvent]) -> None:
        self._wrong_cards += self.stack.add(events)

    def settle(self, verdict: RoundVerdict) -> tuple[str | None, str | None]:
        """Note a logged round. Gives what to say of its packet's turn, and of how the log shows it to stray."""
        due = self._matcher.order.due
        if (planned := self._matcher.match(verdict)) is None:
            return None, None
        name = planned.round
        self.attempts.append(attempt := Attempt(planned, self._matcher.attempts[name], verdict, self._rules))
        deviation = attempt.deviation
        turn = None
        if name != due:
            turn = f"That was packet {name}" + (" again." if attempt.number > 1 else f", and not {due}.")
        if not deviation:
            return turn, None
        lost = attempt.seats_lost
        if lost is None:
            return turn, f"{deviation}. {self.recovery(name, in_play=False)}"
        seats = f"seat{'s' * (len(lost) > 1)} {', '.join(map(str, sorted(lost)))}"
        return turn, f"{deviation}. That costs {seats} only."

    def forget_questions(self) -> None:
        self._wrong_cards.clear()

    def wrong_cards(self) -> Iterator[Mismatch]:
        """One that is the hole card waits for the round's end, or the question would reveal it."""
        for mismatch in list(self._wrong_cards):
            in_play = mismatch.round in self._not_logged()
            if in_play and mismatch.position == self.rounds[mismatch.round].hole_position:
                continue
            sizes = [len(a.record.cards) for a in self.attempts if a.planned.round == mismatch.round]
            is_logged = bool(sizes) and mismatch.position <= sizes[-1]
            if self._cards_wait and (self._not_logged() or not is_logged):
                continue
            self._wrong_cards.remove(mismatch)
            # After a round that ended early, the card is of the next packet.
            if in_play or not (sizes and 0 < sizes[-1] < mismatch.position):
                yield mismatch

    def recovery(self, name: str, *, in_play: bool = True) -> str:
        steps = "Finish the round as the cards fall, then burn" if in_play else "Burn"
        following = next((self.rounds[each] for each in self._matcher.order.left if each != name), None)
        opening = f" Packet {following.round} opens with {following.cards[0]}." if following else ""
        return f"{steps} the rest of packet {name}.{opening}"
