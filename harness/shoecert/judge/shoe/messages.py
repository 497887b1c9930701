"""What a shoe sent beside its cards, and where: alarms, notices, restarts, noise and gaps."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass

from shoecert.core.reasons import Reason, event, gap
from shoecert.core.result import FINDINGS_IN_RESULT
from shoecert_drivers.shoes.events import Alarm, Drawn, Gap, Noise, Notice, Restart, ShoeEvent, Unread
from shoecert_drivers.text import printable

_NAMED = 3
_ALARM = gap(
    "shoe-alarms", "The cause of {count:alarm} from the shoe: {first}.", "--verbose and the report list them."
)
_RESTART = gap("shoe-restarts", "Whether a card passed during {count:restart} of the shoe: {first}.")
_GAP = gap("capture-gaps", "Whatever left the shoe during {count:gap} in the capture: {first}.")
_NOISE = gap("noise", "Bytes that formed no message and could hide a card, in {count:place}: {first}.")
_UNREAD_BURN = gap(
    "burns-not-read", "The value of {count:burned card} that the shoe could not read: {first}."
)
_HARMLESS = gap("harmless-noise", "Stray bytes that can hide no card, in {count:place}: {first}.")
_NOTICE = gap("shoe-notices", "The meaning of {count:other message} from the shoe: {first}.")
_SORTS = (_ALARM, _RESTART, _GAP, _NOISE, _UNREAD_BURN, _HARMLESS, _NOTICE)


@dataclass(slots=True)
class _Message:
    text: str
    position: int
    """Among the dealt cards, as the stream counts them."""
    after_card: int
    round: str = ""

    @property
    def place(self) -> str:
        card = f"after card {self.after_card:,}" if self.after_card else "before the first card"
        return f"{card}, {self.round}" if self.round else card

    def __str__(self) -> str:
        return f"“{self.text}” {self.place}" if self.text else self.place


class ShoeMessages:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._kept: dict[str, list[_Message]] = {sort.code: [] for sort in _SORTS}
        self.unplaced: deque[_Message] = deque()
        self._last = "", 0
        self._drawn = 0
        """A shoe that discloses late has drawn more cards than it has named."""

    def add(self, heard: ShoeEvent, position: int, cards: int) -> None:
        """`cards` counts the burns too."""
        if isinstance(heard, Drawn):
            self._drawn = max(self._drawn, cards) + 1
            return
        sort, text = _sort_and_text(heard)
        ahead = 0 if sort in (_GAP, _UNREAD_BURN) else max(self._drawn - cards, 0)
        if sort is _RESTART and not cards + ahead:
            return
        if sort in (_NOISE, _HARMLESS) and self._last == (sort.code, cards + ahead):
            return
        self._last = sort.code, cards + ahead
        self._counts[sort.code] += 1
        if len(kept := self._kept[sort.code]) < (FINDINGS_IN_RESULT if sort is _ALARM else _NAMED):
            kept.append(_Message(printable(text[:200]), position + ahead, cards + ahead))
            self.unplaced.append(kept[-1])

    def place(self, round_id: str | None, start: int, end: int) -> None:
        """The round was found from `start` to `end` of the stream."""
        while self.unplaced and self.unplaced[0].position < end:
            message = self.unplaced.popleft()
            if message.position >= start and round_id:
                message.round = f"{'in' if message.position > start else 'before'} round {round_id}"

    def reasons(self) -> Iterator[Reason]:
        for sort in _SORTS:
            if count := self._counts[sort.code]:
                first = "; ".join(map(str, self._kept[sort.code][:_NAMED])) + "; and more" * (count > _NAMED)
                yield sort(count=count, first=first)
        for each in self._kept[_ALARM.code]:
            text = "The shoe raised an alarm {place}: {alarm}"
            yield event("listed-alarm", text, place=each.place, alarm=each.text, after_card=each.after_card)


def _sort_and_text(heard: ShoeEvent) -> tuple[Reason, str]:
    match heard:
        case Alarm(text):
            return _ALARM, text
        case Notice(text):
            return _NOTICE, text
        case Restart():
            return _RESTART, ""
        case Gap():
            return _GAP, ""
        case Noise():
            return _HARMLESS if heard.harmless else _NOISE, ""
    assert isinstance(heard, Unread)
    return _UNREAD_BURN, ""
