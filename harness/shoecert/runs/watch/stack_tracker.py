"""Follows a planned shoe card by card, to catch a wrong card or packet while the operator can still act.

Only for prompts: the verdict comes from aligning the whole recording afterwards.
"""

from collections import deque
from collections.abc import Iterator, Sequence

from shoecert.scenarios.planning.model import Plan, PlannedRound
from shoecert_drivers.shoes.events import CardRead, ShoeEvent, Unread
from shoecert_engine.cards import Card, same_card

from .answers import Mismatch
from .matching import Order

_CARDS_FOR_THE_NEXT_PACKET = 3
_CARDS_FOR_ANY_PACKET = 6
"""Planned packets are much alike, so a shorter run of cards can open one and lie inside another."""
_SHORTEST_ROUND = 4

_Cards = Sequence[Card | None]
"""None is a card that could not be read."""


def _wrong_places(cards: _Cards, planned: PlannedRound) -> list[int]:
    pairs = enumerate(zip(cards, planned.cards, strict=False), 1)
    return [place for place, (card, due) in pairs if card and not same_card(card, due)]


class StackTracker:
    def __init__(self, plan: Plan) -> None:
        self._rounds = {planned.round: planned for planned in plan.rounds}
        self.order = Order(plan)
        self.opened: list[str] = []
        """The packets that the shoe has shown, in the order dealt."""
        self.read: dict[str, _Cards] = {}
        """What the shoe has read of each, in its latest deal."""
        self._packet: PlannedRound | None = None
        """None until the cards show which one is being drawn."""
        self._cards: list[Card | None] = []
        self._out_of_step = self._burning = False
        self._may_be_spares = 0
        """How many of the first cards, while no packet is known."""
        self._recent: deque[Card | None] = deque(maxlen=_CARDS_FOR_ANY_PACKET)

    @property
    def place(self) -> tuple[PlannedRound, int] | None:
        """The packet that is being drawn, and how many of its cards are out."""
        planned = self._packet or self._due
        return (planned, len(self._cards)) if planned else None

    @property
    def _due(self) -> PlannedRound | None:
        return self._rounds.get(self.order.due or "")

    def add(self, events: Sequence[ShoeEvent]) -> Iterator[Mismatch]:
        for event in events:
            if isinstance(event, CardRead | Unread):
                card = event.card if isinstance(event, CardRead) else None
                yield from self._burn(card) if event.burn else self._draw(card)

    def _burn(self, card: Card | None) -> Iterator[Mismatch]:
        if self._packet is None and len(self._cards) >= _SHORTEST_ROUND:
            yield from self._choose(now=True)
        if self._packet:
            self._cards.append(card)
            self._burning = True

    def _draw(self, card: Card | None) -> Iterator[Mismatch]:
        self._recent.append(card)
        if self._packet and (self._burning or self._is_used_up(self._packet)):
            self._begin([])
        self._cards.append(card)
        planned, place = self._packet, len(self._cards)
        if planned is None:
            yield from self._choose(now=False)
        elif self._out_of_step:
            self._find_place()
        elif place in _wrong_places(self._cards, planned):
            if place > planned.cards_used:
                self._leave_spares(planned)
            elif not self._find_place():
                yield self._mismatch(planned, place)

    def _is_used_up(self, planned: PlannedRound) -> bool:
        return not self._out_of_step and len(self._cards) == len(planned.cards)

    def _begin(self, cards: _Cards, planned: PlannedRound | None = None) -> None:
        self._packet, self._cards = planned, list(cards)
        self._may_be_spares = 0
        self._out_of_step = self._burning = False
        if planned:
            self.opened.append(planned.round)
            self.order.dealt(planned.round)
            self.read[planned.round] = self._cards

    def _opened_by(self, cards: _Cards) -> list[PlannedRound]:
        """Those still to be dealt come first."""
        names = dict.fromkeys([*self.order.left, *self._rounds])
        return [self._rounds[name] for name in names if not _wrong_places(cards, self._rounds[name])]

    def _choose(self, *, now: bool) -> Iterator[Mismatch]:
        """One wrong card may be a slip in the packet that is due, so it takes two to show another."""
        due = self._due
        if self._may_be_spares and not self._drop_spares(due, now=now):
            return
        cards = self._cards
        fitting, wrong = self._opened_by(cards), _wrong_places(cards, due) if due else []
        now = now or len(cards) >= min((each.cards_used for each in fitting), default=0)
        may_be_a_slip = due is not None and len(wrong) == 1 and not (now and len(cards) + 1 < due.cards_used)
        is_clear = now or (len(fitting) == 1 and len(cards) >= _CARDS_FOR_THE_NEXT_PACKET)
        if fitting and is_clear and not may_be_a_slip:
            self._begin(cards, fitting[0])
        elif due and wrong and now:
            self._begin(cards, due)
            yield self._mismatch(due, wrong[0])
        elif not fitting:
            self._cards = []

    def _drop_spares(self, due: PlannedRound | None, *, now: bool) -> bool:
        """Whether it is clear by now where the packet begins."""
        endings = [self._cards[start:] for start in range(self._may_be_spares + 1)]
        openings = [cards for cards in endings if self._opened_by(cards)]
        if len(openings) > 1 and not now:
            return False
        self._begin(min(openings or endings, key=lambda cards: len(_wrong_places(cards, due)) if due else 0))
        return True

    def _leave_spares(self, planned: PlannedRound) -> None:
        """The spares may have been taken out by hand, so that the last few cards open another packet."""
        tail = self._cards[planned.cards_used :]
        if any(self._opened_by(tail[start:]) for start in range(len(tail))):
            self._begin(tail)
            self._may_be_spares = len(tail) - 1
        else:
            self._out_of_step = True

    def _find_place(self) -> bool:
        """Move to the packet that the last few cards open."""
        recent = list(self._recent)
        places = [(self._due, _CARDS_FOR_THE_NEXT_PACKET)]
        places += [(planned, _CARDS_FOR_ANY_PACKET) for planned in self._opened_by(recent)]
        for planned, length in places:
            opening = recent[-length:]
            is_new = planned is not self._packet and len(self._cards) - length >= _SHORTEST_ROUND
            if planned and is_new and all(opening) and not _wrong_places(opening, planned):
                self._begin(opening, planned)
                return True
        return False

    def _mismatch(self, planned: PlannedRound, place: int) -> Mismatch:
        self._out_of_step = True
        due, read = planned.cards[place - 1], self._cards[place - 1]
        return Mismatch(round=planned.round, position=place, planned=due, read=str(read))
