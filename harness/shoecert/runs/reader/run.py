"""Records a shoe while a known pack is drawn from it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from shoecert.core.card_order import order_name, read_order, sorted_pack
from shoecert.core.events import Ask, Emit
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.shoe_input import ShoeSource, capture_shoe, shoe_protocol
from shoecert.runs.kind import Finished
from shoecert_drivers.shoes.events import CardRead, Drawn, ShoeEvent, Unread, count_cards
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from .drawing import Drawing, DrawingEnded
from .judging import Comparison, ReaderRun, judge_shoe
from .questions import ask_about_deck

SETTLE_SECONDS = 3.0
"""How long to go on listening once the last card seems drawn, in case the reader sends more."""
_LONGER_IN_DOUBT = 5
_MOST_DROPPED = 5
_MOST_REPEATS = 10


@dataclass(frozen=True)
class Pack:
    decks: int = 1
    order: str | None = None

    def __post_init__(self) -> None:
        path = Path(self.order or "")
        if self.order and path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError(
                f"--order {self.order} is a pipe, and the order is read more than once: save it to a file"
            )

    def cards(self) -> list[Card]:
        return read_order(self.order, self.decks) if self.order else sorted_pack(self.decks)


class _Finish:
    """Knows when the whole pack has been drawn, even if the reader has dropped a few of its cards."""

    def __init__(self, cards: list[Card], in_order: bool, patience: float | None) -> None:
        self._size = len(cards)
        self._last = cards[-1] if in_order else None
        self._last_is_repeated = cards[-1] in cards[-2 * _MOST_DROPPED : -1]
        self._wait = math.inf if patience is None else patience
        self._count = self._repeats = 0
        self._previous: ShoeEvent | None = None
        self._now, self._heard, self._just_heard = 0.0, 0.0, False

    def hear(self, events: Sequence[ShoeEvent]) -> None:
        self._count += count_cards(events)
        # Only a card shows that the tech is drawing: not a heartbeat, nor one card sent over and over.
        for event in events:
            if isinstance(event, CardRead | Unread | Drawn):
                repeated = isinstance(event, CardRead) and event == self._previous
                self._repeats, self._previous = self._repeats + 1 if repeated else 0, event
                self._just_heard |= self._repeats < _MOST_REPEATS
        full = self._count >= self._size
        ended = self._count >= self._size - _MOST_DROPPED and any(
            isinstance(event, CardRead) and event.card == self._last for event in events
        )
        if (full and self._last is None) or (ended and (full or not self._last_is_repeated)):
            self._wait = min(self._wait, SETTLE_SECONDS)
        elif full or ended:
            # Cards may be left in the shoe, and a pause before one must not make it a drop.
            self._wait = min(self._wait, SETTLE_SECONDS * _LONGER_IN_DOUBT)

    def polled(self, listener: ShoeListener) -> None:
        self._now = listener.clock.seconds
        if self._just_heard:
            self._heard, self._just_heard = self._now, False

    def __call__(self) -> bool:
        return self._now - self._heard >= self._wait


def run_shoe_test(
    folder: EvidenceFolder,
    source: ShoeSource,
    pack: Pack,
    *,
    max_error_rate: float | None = None,
    serial: str | None = None,
    firmware: str | None = None,
    patience: float | None = None,
    on_events: Callable[[Sequence[ShoeEvent]], object] | None = None,
    for_play: bool = False,
    emit: Emit = lambda event: None,
    ask: Ask | None = None,
) -> Finished:
    """With neither a count nor an idle time, a live run ends after the last card, or on Ctrl-C.

    With `ask` and a known order, the tech is asked to look at the deck where it may be to blame.
    """
    cards, in_order = pack.cards(), pack.order is not None
    finish = _Finish(cards, in_order, patience)
    drawing = Drawing(cards, in_order, shoe_protocol(source)[1], emit, listen_only=source.listen_only)

    def hear(events: Sequence[ShoeEvent]) -> None:
        finish.hear(events)
        if on_events:
            on_events(events)
        drawing.hear(events)

    def polled(listener: ShoeListener) -> None:
        finish.polled(listener)
        drawing.polled(listener)

    bounded = source.count is not None or source.idle is not None
    ends = [end for end in (None if bounded else finish, source.until) if end is not None]
    source = replace(
        source, on_events=hear, on_poll=polled, until=lambda: any(end() for end in ends), interrupt_ends=True
    )
    order = pack.order
    if order is not None:
        order = order_name(order) or folder.relative(folder.take(Path(order), "order"))
    run = ReaderRun(
        shoe=capture_shoe(source, folder),
        decks=pack.decks,
        order=order,
        count=source.count,
        max_error_rate=max_error_rate,
        serial=serial,
        firmware=firmware,
        for_play=for_play,
    )
    emit(DrawingEnded())
    if ask and in_order:
        run.deck_was = ask_about_deck(Comparison(run, folder.base), ask, emit)
    return Finished(run, judge_shoe(run, folder.base, folder.findings_file))
