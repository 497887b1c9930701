"""Follows a planned shoe card by card, to catch a wrong card while the operator can still look at it."""

from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from shoecert.scenarios.planning.model import Plan, PlannedRound
from shoecert_drivers import journal
from shoecert_drivers.shoes.events import CardRead, ShoeEvent, Unread
from shoecert_engine.cards import Card, same_card

STACK = "stack"
"""The journal source for the operator's answers."""

_CARDS_FOR_THE_NEXT_PACKET = 3
_CARDS_FOR_ANY_PACKET = 6
"""Planned packets are much alike, so a shorter run of cards can open one and lie inside another."""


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


class StackTracker:
    """Only for prompts: the verdict comes from aligning the whole recording afterwards."""

    def __init__(self, plan: Plan) -> None:
        self._rounds = plan.rounds
        self._packet = self._drawn = 0
        self._spoilt = False
        self._recent: deque[Card] = deque(maxlen=_CARDS_FOR_ANY_PACKET)

    @property
    def place(self) -> tuple[PlannedRound, int] | None:
        """The packet in the shoe's mouth, and how many of its cards are out."""
        return (self._rounds[self._packet], self._drawn) if self._packet < len(self._rounds) else None

    def add(self, events: Sequence[ShoeEvent]) -> Iterator[Mismatch]:
        for event in events:
            if isinstance(event, CardRead | Unread):
                card = event.card if isinstance(event, CardRead) else None
                if mismatch := self._draw(card, event.burn):
                    yield mismatch

    def _draw(self, card: Card | None, burn: bool) -> Mismatch | None:
        self._recent.append(card or "??")
        if self._packet >= len(self._rounds):
            return None
        planned = self._rounds[self._packet]
        due = planned.cards[self._drawn] if self._drawn < len(planned.cards) else None
        fits = due is not None and (card is None or same_card(card, due))
        if burn and self._drawn == 0 and not fits:
            return None
        if not burn and (self._spoilt or not fits) and self._find_place():
            return None
        self._drawn += 1
        mismatch = None
        if not fits and card and due and not burn and not self._spoilt and self._drawn <= planned.cards_used:
            mismatch = Mismatch(round=planned.round, position=self._drawn, planned=due, read=card)
        self._spoilt = self._spoilt or not fits
        if self._drawn == len(planned.cards) and not self._spoilt:
            self._packet, self._drawn = self._packet + 1, 0
        return mismatch

    def _find_place(self) -> bool:
        """Move to the packet that the last few cards open, as after spares that were taken out by hand."""
        recent, planned = list(self._recent), self._rounds[self._packet]
        in_spares = self._drawn >= planned.cards_used and not self._spoilt
        lengths = (_CARDS_FOR_THE_NEXT_PACKET, 1) if in_spares else (_CARDS_FOR_THE_NEXT_PACKET,)
        places = [(self._packet + 1, length) for length in lengths if self._packet + 1 < len(self._rounds)]
        places += [(packet, _CARDS_FOR_ANY_PACKET) for packet in range(len(self._rounds))]
        for packet, length in places:
            opening = self._rounds[packet].cards[:length]
            if len(recent) >= length == len(opening) and all(map(same_card, recent[-length:], opening)):
                self._packet, self._drawn, self._spoilt = packet, length, False
                return True
        return False
