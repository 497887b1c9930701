"""Takes the operator through a plan: the next round's script, and a question on each wrong card."""

from collections.abc import Callable, Sequence

from shoecert.judge.verdict import RoundVerdict
from shoecert.scenarios.planning.model import Plan, PlannedRound
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_engine.cards import parse_card
from shoecert_engine.errors import InputError

from .planned import Matcher, script_slip, stack_slip
from .stack import STACK, Mismatch, StackTracker


class Guide:
    def __init__(self, plan: Plan, say: Callable[[str], object], ask: Callable[[str], str] | None) -> None:
        self.plan = plan
        self.stack = StackTracker(plan)
        self.settled: set[str] = set()
        self.spoilt: set[str] = set()
        self.reader_failed = False
        self._say, self._ask = say, ask
        self._matcher = Matcher(plan)
        self._open: list[Mismatch] = []
        self._last_size = 0

    @property
    def upcoming(self) -> PlannedRound | None:
        rounds = self.plan.rounds
        return rounds[self._matcher.next] if self._matcher.next < len(rounds) else None

    @property
    def shoe_has_caught_up(self) -> bool:
        """Whether the shoe has given all the cards of the latest logged round."""
        if (place := self.stack.place) is None:
            return True
        return (self.plan.rounds.index(place[0]), place[1]) >= (self._matcher.next - 1, self._last_size)

    def hear(self, events: Sequence[ShoeEvent]) -> None:
        self._open += self.stack.add(events)

    def settle(self, verdict: RoundVerdict) -> str | None:
        """Note a logged round, and say why its scenarios are not run, if the log alone shows that."""
        record = verdict.entry
        if not isinstance(record, RoundRecord) or verdict.replay is None:
            return None
        if (planned := self._matcher.match(record)) is None:
            return None
        self.settled.add(planned.round)
        self._last_size = len(record.cards)
        slip = stack_slip(planned, verdict.replay.cards) or script_slip(planned, record)
        if slip:
            self.spoilt.add(planned.round)
        return slip and f"{slip}. {self._way_back(planned.round)}"

    def forget_questions(self) -> None:
        self._open.clear()

    def raise_questions(self, journal: JournalWriter) -> bool:
        """Whether there were any. One about the hole card waits for the round's end, or it would give it away."""
        before = len(self._open)
        for mismatch in list(self._open):
            planned = next(each for each in self.plan.rounds if each.round == mismatch.round)
            if mismatch.position != planned.hole_position or mismatch.round in self.settled:
                self._open.remove(mismatch)
                self._raise(mismatch, journal)
        return len(self._open) < before

    def _raise(self, mismatch: Mismatch, journal: JournalWriter) -> None:
        self.spoilt.add(mismatch.round)
        self._say(
            f"Packet {mismatch.round}, card {mismatch.position}: the shoe read {mismatch.read}, "
            f"and the plan has {mismatch.planned}."
        )
        while self._ask and mismatch.physical is None:
            answer = self._ask("Look at the card itself. What is it? (Enter if you cannot tell)")
            if not answer:
                break
            try:
                mismatch.physical = parse_card(answer)
            except InputError as error:
                self._say(str(error))
        journal.write(STACK, mismatch.model_dump_json().encode())
        self.reader_failed |= mismatch.reader_failed
        outcome = "The reader misread it, and fails." if mismatch.reader_failed else "This round is not run."
        self._say(f"{outcome} {self._way_back(mismatch.round)}")

    def _way_back(self, round_id: str) -> str:
        ids = [planned.round for planned in self.plan.rounds]
        following = self.plan.rounds[ids.index(round_id) + 1 :]
        if not following:
            return "Finish the round as the cards fall."
        return (
            f"To get back in step, finish the round as the cards fall, then burn the rest of packet {round_id}. "
            f"Packet {following[0].round} opens with {following[0].cards[0]}."
        )
