"""Guides the operator by a plan: the next round's script, and a question on each wrong card."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from shoecert.judge.shoe.pairing import UNREAD
from shoecert.judge.verdict import RoundVerdict
from shoecert.scenarios.planning.model import Plan, PlannedRound
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.shoes.events import CardRead, ShoeEvent, Unread
from shoecert_engine.cards import Card, parse_card, same_card
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Rules

from .deviations import script_deviation, stack_deviation
from .planned import STACK, Matcher, Mismatch, with_any_ten

_CARDS_FOR_THE_NEXT_PACKET = 3
_CARDS_FOR_ANY_PACKET = 6
"""Planned packets are much alike, so a shorter run of cards can open one and lie inside another."""


class StackTracker:
    """Follows a planned shoe card by card, to catch a wrong card while the operator can still look at it.

    Only for prompts: the verdict comes from aligning the whole recording afterwards.
    """

    def __init__(self, plan: Plan) -> None:
        self._rounds = plan.rounds
        self._packet = self._drawn = 0
        self._out_of_step = False
        self._recent: deque[Card] = deque(maxlen=_CARDS_FOR_ANY_PACKET)

    @property
    def place(self) -> tuple[PlannedRound, int] | None:
        """The packet that is being drawn, and how many of its cards are out."""
        return (self._rounds[self._packet], self._drawn) if self._packet < len(self._rounds) else None

    def add(self, events: Sequence[ShoeEvent]) -> Iterator[Mismatch]:
        for event in events:
            if isinstance(event, CardRead | Unread):
                card = event.card if isinstance(event, CardRead) else None
                if mismatch := self._draw(card, event.burn):
                    yield mismatch

    def _draw(self, card: Card | None, burn: bool) -> Mismatch | None:
        self._recent.append(card or UNREAD)
        if self._packet >= len(self._rounds):
            return None
        planned = self._rounds[self._packet]
        due = planned.cards[self._drawn] if self._drawn < len(planned.cards) else None
        fits = due is not None and (card is None or same_card(card, due))
        if burn and self._drawn == 0 and not fits:
            return None
        if not burn and (self._out_of_step or not fits) and self._find_place():
            return None
        self._drawn += 1
        mismatch = None
        if (
            not fits
            and card
            and due
            and not burn
            and not self._out_of_step
            and self._drawn <= planned.cards_used
        ):
            mismatch = Mismatch(round=planned.round, position=self._drawn, planned=due, read=card)
        self._out_of_step = self._out_of_step or not fits
        if self._drawn == len(planned.cards) and not self._out_of_step:
            self._packet, self._drawn = self._packet + 1, 0
        return mismatch

    def _find_place(self) -> bool:
        """Move to the packet that the last few cards open, as after spares that were taken out by hand."""
        recent, planned = list(self._recent), self._rounds[self._packet]
        in_spares = self._drawn >= planned.cards_used and not self._out_of_step
        lengths = (_CARDS_FOR_THE_NEXT_PACKET, 1) if in_spares else (_CARDS_FOR_THE_NEXT_PACKET,)
        places = [(self._packet + 1, length) for length in lengths if self._packet + 1 < len(self._rounds)]
        places += [(packet, _CARDS_FOR_ANY_PACKET) for packet in range(len(self._rounds))]
        for packet, length in places:
            opening = self._rounds[packet].cards[:length]
            if len(recent) >= length == len(opening) and all(map(same_card, recent[-length:], opening)):
                self._packet, self._drawn, self._out_of_step = packet, length, False
                return True
        return False


class Guide:
    def __init__(
        self,
        plan: Plan,
        rules: Rules,
        say: Callable[[str], object],
        ask: Callable[[str], str] | None,
        *,
        any_ten: bool = False,
    ) -> None:
        self.plan, self._rules = plan, rules
        self.stack = StackTracker(plan)
        self.settled: set[str] = set()
        self.not_as_planned: set[str] = set()
        self.reader_failed = False
        self._say, self._ask = say, ask
        self._matcher = Matcher(with_any_ten(plan) if any_ten else plan)
        self._open: list[Mismatch] = []
        self._last_size = 0

    @property
    def upcoming(self) -> PlannedRound | None:
        return self.plan.rounds[self._matcher.next] if self._matcher.upcoming else None

    @property
    def shoe_has_caught_up(self) -> bool:
        """Whether the shoe has given all the cards of the latest logged round."""
        if (place := self.stack.place) is None:
            return True
        return (self.plan.rounds.index(place[0]), place[1]) >= (self._matcher.next - 1, self._last_size)

    def is_due(self, record: RoundRecord) -> bool:
        """Whether it has every seat, wager and decision of the next planned round."""
        planned = self._matcher.upcoming
        return (
            planned is not None
            and len(record.cards) >= planned.cards_used
            and script_deviation(planned, record, self._rules) is None
        )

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
        deviation = stack_deviation(planned, verdict.replay.cards) or script_deviation(
            planned, record, self._rules
        )
        if deviation:
            self.not_as_planned.add(planned.round)
        return deviation and f"{deviation}. {self._recovery(planned.round)}"

    def forget_questions(self) -> None:
        self._open.clear()

    def raise_questions(self, journal: JournalWriter) -> bool:
        """Whether there were any. One about the hole card waits for the round's end, or it would reveal it."""
        before = len(self._open)
        for mismatch in list(self._open):
            planned = next(each for each in self.plan.rounds if each.round == mismatch.round)
            if mismatch.position != planned.hole_position or mismatch.round in self.settled:
                self._open.remove(mismatch)
                self._raise(mismatch, journal)
        return len(self._open) < before

    def _raise(self, mismatch: Mismatch, journal: JournalWriter) -> None:
        self.not_as_planned.add(mismatch.round)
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
        self._say(f"{outcome} {self._recovery(mismatch.round)}")

    def _recovery(self, round_id: str) -> str:
        ids = [planned.round for planned in self.plan.rounds]
        following = self.plan.rounds[ids.index(round_id) + 1 :]
        if not following:
            return "Finish the round as the cards fall."
        return (
            f"To get back in step, finish the round as the cards fall, then burn the rest of packet {round_id}. "
            f"Packet {following[0].round} opens with {following[0].cards[0]}."
        )
