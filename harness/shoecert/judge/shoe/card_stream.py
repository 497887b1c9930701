"""The shoe's stream as text, one character a card, so that rounds can be found in it at C speed."""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from shoecert.judge.verdict import StreamSpan
from shoecert_drivers.shoes.events import CardRead, Gap, Noise, Restart, ShoeEvent, Unread
from shoecert_engine.cards import DECK, RANKS, Card

from .messages import ShoeMessages
from .pairing import UNREAD

UNREAD_CODE = "?"
_CODES = {card: chr(ord("@") + index) for index, card in enumerate(DECK)}
_CODES |= {rank: chr(ord("0") + index) for index, rank in enumerate(RANKS)}
_CARDS = {code: card for card, code in _CODES.items()} | {UNREAD_CODE: UNREAD}
_TO_RANKS = str.maketrans({code: _CODES[card[0]] for card, code in _CODES.items()})
_BARE_CODE = re.compile(f"[{re.escape(''.join(_CODES[rank] for rank in RANKS))}]")
_SUITED_CODE = re.compile(f"[{re.escape(''.join(_CODES[card] for card in DECK))}]")
_SUIT_LOST = re.compile(_SUITED_CODE.pattern + _BARE_CODE.pattern)
_DISCARD_EVERY = 20_000


def encode(cards: Sequence[Card]) -> str:
    # Faster than a loop. For one card it gives the bare code, which joins alike.
    return "".join(itemgetter(*cards)(_CODES)) if cards else ""


def decode(codes: str) -> list[Card]:
    return [_CARDS[code] for code in codes]


def ranks_only(codes: str) -> str:
    return codes.translate(_TO_RANKS)


def lacks_suits(codes: str) -> bool:
    return _BARE_CODE.search(codes) is not None


@dataclass(slots=True)
class Marks:
    """What the shoe reported between two cards of the stream."""

    burned: list[Card] = field(default_factory=list)
    gap: str | None = None
    noise: bool = False
    """Whether a card that is missing here is nobody's fault."""
    may_hide: bool = False
    """Whether a card may have passed here unseen, even if none is missing."""

    @property
    def burns(self) -> int:
        return len(self.burned)


def _may_hide_a_card(event: ShoeEvent) -> bool:
    match event:
        case Noise():
            return not event.harmless
        case Unread():
            return event.garbled
        case Gap():
            return event.sequence or event.damage
    return False


class CardStream:
    """Positions count the cards that were not marked as burns, from 0. Old cards are discarded."""

    def __init__(self) -> None:
        self.end = 0
        self.ended = False
        self.bare = False
        """Whether rounds are found by rank alone, as they are once a card comes without a suit."""
        self.marked: list[int] = []
        """The positions that have marks just before them, in order."""
        self.burns = 0
        self.messages = ShoeMessages()
        self.last_hiding_place = -1
        self._marks: dict[int, Marks] = {}
        self._text = self._ranks = ""
        self._base = self._burns_discarded = 0

    def extend(self, events: Iterable[ShoeEvent]) -> None:
        codes: list[str] = []
        for event in events:
            if isinstance(event, CardRead) and not event.burn:
                codes.append(_CODES[event.card])
                continue
            self._note(event, self.end + len(codes))
            if isinstance(event, Unread) and not event.burn:
                codes.append(UNREAD_CODE)
        text = "".join(codes)
        self.bare = self.bare or lacks_suits(text)
        if self.bare:
            self._note_lost_suits(text)
        self._text += text
        self._ranks += ranks_only(text)
        self.end += len(text)

    def _note(self, event: ShoeEvent, position: int) -> None:
        if not isinstance(event, CardRead | Unread) or (isinstance(event, Unread) and event.burn):
            self.messages.add(event, position, position + self.burns)
        if isinstance(event, CardRead | Unread) and event.burn:
            self.burns += 1
            self._mark(position).burned.append(event.card if isinstance(event, CardRead) else UNREAD)
        elif isinstance(event, Gap):
            self._mark(position).gap = event.reason
        elif isinstance(event, Noise) or (isinstance(event, Restart) and position):
            self._mark(position).noise = True
        if _may_hide_a_card(event):
            self._note_hiding_place(position)

    def _note_lost_suits(self, text: str) -> None:
        """A bare rank beside cards with suits is a message that was cut short."""
        last = self._text[-1:]
        joined, start = last + text, self.end - len(last)
        for found in _SUIT_LOST.finditer(joined):
            self._note_hiding_place(start + found.end() - 1)
        if start == 0 and lacks_suits(joined[:1]) and _SUITED_CODE.match(joined, 1):
            self._note_hiding_place(0)

    def _note_hiding_place(self, position: int) -> None:
        marks = self._mark(position)
        marks.noise = marks.may_hide = True
        self.last_hiding_place = max(self.last_hiding_place, position)

    def slice(self, start: int, end: int, by_rank: bool = False) -> str:
        return (self._ranks if by_rank else self._text)[start - self._base : end - self._base]

    def find(self, codes: str, start: int, end: int, by_rank: bool) -> int | None:
        found = (self._ranks if by_rank else self._text).find(codes, start - self._base, end - self._base)
        return None if found < 0 else found + self._base

    def marks(self, first: int, last: int) -> list[tuple[int, Marks]]:
        """The marks from position `first` to `last`, both included."""
        positions = self.marked[bisect_left(self.marked, first) : bisect_right(self.marked, last)]
        return [(position, self._marks[position]) for position in positions]

    def unmarked_from(self, start: int) -> str:
        """The cards from `start` to the next that has a mark before it."""
        following = bisect_left(self.marked, start)
        return self.slice(start, self.marked[following] if following < len(self.marked) else self.end)

    def card_number(self, position: int) -> int:
        """Which physical card of the stream this is, from 1, with burns counted."""
        return (
            position + 1 + self._burns_discarded + sum(m.burns for _, m in self.marks(self._base, position))
        )

    def place(self, previous_end: int, start: int, end: int) -> StreamSpan:
        previous = self.card_number(previous_end - 1) if previous_end else 0
        cards = [*map(self.card_number, range(start, end))]
        return StreamSpan(range(previous + 1, cards[0] if cards else 0), cards)

    def swap(self, position: int) -> None:
        """Put the card at `position` and the one before it back in order."""
        at = position - self._base
        self._text = self._text[: at - 1] + self._text[at] + self._text[at - 1] + self._text[at + 1 :]
        self._ranks = ranks_only(self._text)

    def discard(self, before: int) -> None:
        if before - self._base > _DISCARD_EVERY:
            base = before - 100
            for position, marks in self.marks(self._base, base - 1):
                self._burns_discarded += marks.burns
                del self._marks[position]
            del self.marked[: bisect_left(self.marked, base)]
            self._text, self._ranks = self._text[base - self._base :], self._ranks[base - self._base :]
            self._base = base

    def _mark(self, position: int) -> Marks:
        if position not in self._marks:
            self._marks[position] = Marks()
            insort(self.marked, position)
        return self._marks[position]
