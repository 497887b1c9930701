"""Feeds a round to the engine as `LoggedParty` does, and keeps its events in the order that they were due."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, Self

from shoecert_drivers.logs.records import RoundRecord, SeatRecord
from shoecert_drivers.logs.timeline import CARD, DEALER, DECISION, Event, Timeline
from shoecert_engine.cards import Card
from shoecert_engine.hands import DECLINE, DOUBLE, HIT, INSURE, SPLIT, Hand, Seat
from shoecert_engine.settings import Rules

from .logged_party import LoggedParty
from .shape import split_history

_ByHand = dict[tuple[int | str | None, int], list[Event]]


class Due(NamedTuple):
    event: Event
    called_by: Event | None = None
    """For a card, the decision that asked for it."""


class TimedParty(LoggedParty):
    __slots__ = ("_asked", "_cards", "_decisions", "_split", "before_play", "due", "timeline")

    def __init__(self, rules: Rules, seats: dict[int, SeatRecord], record: RoundRecord) -> None:
        super().__init__(rules, seats, record.dealer)
        self.timeline: Timeline = record.timeline
        self.due: list[Due] = []
        """The cards, and the decisions that the engine took."""
        self.before_play: list[Event] = []
        """The answers to offers such as insurance."""
        self._cards: _ByHand = defaultdict(list)
        self._decisions: _ByHand = defaultdict(list)
        self._asked: dict[int, Event] = {}
        self._split: dict[int, Event] = {}
        for event in record.timeline:
            if event.event == CARD:
                self._cards[event.seat, event.hand or 1].append(event)
            elif event.action in (INSURE, DECLINE):
                self.before_play.append(event)
            elif event.event == DECISION:
                self._decisions[event.seat, event.hand or 1].append(event)

    @classmethod
    def of(cls, rules: Rules, seats: dict[int, SeatRecord], record: RoundRecord) -> Self | None:
        """None unless the timeline has every card of the record."""
        party = cls(rules, seats, record)
        held: dict[tuple[int | str | None, int], list[Card]] = {(DEALER, 1): record.dealer}
        for seat in record.seats:
            held |= {(seat.seat, place): hand.cards for place, hand in enumerate(seat.hands, 1)}
        return (
            party if held == {key: [e.card for e in events] for key, events in party._cards.items()} else None
        )

    @property
    def dealer_events(self) -> list[Event]:
        return self._cards[DEALER, 1]

    def seat_cards(self, seat: int, serial: int) -> Callable[[], Card]:
        draw, logged = super().seat_cards(seat, serial), self.seats[seat]
        dealt = [self._cards[seat, place] for place in range(1, len(logged.hands) + 1)]
        events = iter(split_history(logged, self.rules, dealt)[serial][1] if dealt[1:] else dealt[0])

        def noted() -> Card:
            self.due.append(Due(next(events), self._asked.pop(seat, None) or self._split.get(seat)))
            return draw()

        return noted

    def dealer_cards(self, hole_first: bool) -> Callable[[], Card]:
        draw, dealt = super().dealer_cards(hole_first), self.dealer_events
        events = iter([dealt[1], dealt[0], *dealt[2:]] if hole_first else dealt)

        def noted() -> Card:
            self.due.append(Due(next(events)))
            return draw()

        return noted

    def decide(self, seat: Seat, hand: Hand, offered: tuple[str, ...]) -> str | None:
        taken, action = len(hand.actions), super().decide(seat, hand, offered)
        if action is None:
            return None
        logged = self.hands[seat.number][hand.serial]
        place = next(n for n, each in enumerate(self.seats[seat.number].hands, 1) if each is logged)
        events = self._decisions.get((seat.number, place), ())
        if taken < len(events) and events[taken].action == action:
            self.due.append(Due(events[taken]))
            if action in (HIT, DOUBLE, SPLIT):
                (self._split if action == SPLIT else self._asked)[seat.number] = events[taken]
        return action
