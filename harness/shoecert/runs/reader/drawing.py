"""Tells the tech what goes wrong while the cards are being drawn. No verdict rests on it."""

from collections import Counter
from collections.abc import Sequence

from shoecert.core.events import Emit, Event, Note
from shoecert_drivers.shoes.base import ShoeProtocol
from shoecert_drivers.shoes.detect import Fit, explain
from shoecert_drivers.shoes.events import CardRead, Drawn, ShoeEvent, Unread
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_engine.cards import DECK, Card

PAUSE_SECONDS = 5.0
"""After this long with no card, the tech is told which one is awaited."""
_ENOUGH_BYTES, _FEW_BYTES, _FEW_BYTES_SECONDS = 128, 16, 2.0
_MOST_IN_A_ROW = _MOST_NAMED = 3


class DrawingEnded(Event):
    """The shoe is no longer listened to."""


class Drawing:
    def __init__(
        self, cards: list[Card], in_order: bool, protocol: ShoeProtocol, emit: Emit, *, listen_only: bool
    ) -> None:
        self._cards, self._in_order, self._emit = cards, in_order, emit
        self._unanswered = listen_only and protocol.host is not None
        self._may_burn = protocol.discloses_late
        """A baccarat shoe burns cards of its own accord. Of any other, the first burn mark is told."""
        self._fit: Fit | None = Fit(protocol)
        """None once the stream has been called foreign."""
        self._left = Counter(cards)
        self._due = [0]
        """Where the next card may stand in the order, likeliest first. After a fault there are several places."""
        self._count = self._wrong_in_a_row = 0
        self._last: Card | None = None
        self._bytes_since: float | None = None
        self._pause_began: float | None = None
        self._pause_told = False

    def hear(self, events: Sequence[ShoeEvent]) -> None:
        if self._fit:
            self._fit.add(events)
        for event in events:
            if isinstance(event, CardRead):
                self._left[event.card] -= 1
                if self._in_order:
                    self._follow(event.card)
                if event.burn and not self._may_burn:
                    self._may_burn = True
                    self._emit(Note(f"The shoe marked card {self._count + 1} as burned.", "alert"))
            elif isinstance(event, Unread):
                self._due = [self._due[0] + 1, self._due[0]]
            if isinstance(event, CardRead | Unread | Drawn):
                self._count += not isinstance(event, Drawn)
                self._pause_began, self._pause_told = None, False

    def polled(self, listener: ShoeListener) -> None:
        now = listener.clock.seconds
        if self._fit and listener.bytes_read >= _FEW_BYTES:
            self._bytes_since = now if self._bytes_since is None else self._bytes_since
            enough = listener.bytes_read >= _ENOUGH_BYTES or now - self._bytes_since >= _FEW_BYTES_SECONDS
            if enough and (trouble := explain(listener.first_bytes, self._fit)):
                self._fit = None
                self._emit(Note(trouble, "alert"))
        self._pause_began = now if self._pause_began is None else self._pause_began
        if not self._pause_told and now - self._pause_began >= PAUSE_SECONDS:
            self._pause_told = True
            if awaited := self._awaited():
                self._emit(Note(awaited))

    def _follow(self, card: Card) -> None:
        # A shoe that gives no suits is held to the rank.
        place = next((due for due in self._due if self._card_at(due).startswith(card)), None)
        if place is not None:
            swapped = self._wrong_in_a_row and self._card_at(place + 1) == self._last
            self._due = [place + 2, place + 1] if swapped else [place + 1]
            self._wrong_in_a_row = 0
        else:
            due = self._due[0]
            self._wrong_in_a_row += 1
            if self._wrong_in_a_row <= _MOST_IN_A_ROW:
                right = self._card_at(due)
                what = f"card {due + 1} is {right}" if right else "the pack is through"
                self._emit(Note(f"Wrong card: {what}, and the shoe read {card}.", "alert"))
            later = (n + 1 for n in range(due, due + len(DECK)) if self._card_at(n).startswith(card))
            self._due = [due + 1, due, next(later, due)]
        self._last = card

    def _card_at(self, place: int) -> str:
        return self._cards[place] if place < len(self._cards) else ""

    def _awaited(self) -> str | None:
        if self._unanswered and self._count <= 1:
            return "This shoe waits for its host, and with --listen-only nothing is sent to it."
        number = (self._due[0] if self._in_order else self._count) + 1
        if not self._count or number > len(self._cards) or not +self._left:
            return None
        left = [self._card_at(number - 1)] if self._in_order else list(+self._left)
        named = f", {' or '.join(left)}" if 0 < len(left) <= _MOST_NAMED else ""
        return f"Waiting for card {number} of {len(self._cards)}{named}. If the shoe is empty, press Ctrl-C."
