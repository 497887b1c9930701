"""Cuts a scanner's stream into codes: each ended by a line end or a tab, or wrapped in `02` and `03`."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from .events import CardRead, Noise, ShoeEvent
from .frames import text_of

_STX, _ETX, _TAB = 2, 3, 9
_ENDS = b"\t\r\n"
# Every byte is in one piece. The bounds count from a piece's start, so chunking cannot move them.
_PIECE = re.compile(
    rb"\x02[^\x02\x03\t\r\n]{0,512}+\s{0,512}+\x03?"
    rb"|[^\x02\x03\t\r\n]{1,512}+(?:\r\n|[\x03\t\r\n])?"
    rb"|[\x03\t\r\n]"
)
_MOST_COLUMNS = 8


def _event(read: Callable[[str], ShoeEvent | None], message: bytes) -> ShoeEvent:
    text = text_of(message[1:-1] if message[0] == _STX else message)
    return (read(text) if text else None) or Noise(message.strip())


class ScannerDecoder:
    """`read` is as for `LineDecoder`. `is_prefix` says whether text is only what comes before a code."""

    def __init__(self, is_prefix: Callable[[str], bool], read: Callable[[str], ShoeEvent | None]) -> None:
        self._is_prefix = is_prefix
        self._read = lru_cache(maxsize=4096)(partial(_event, read))
        self._pending = b""
        self._held = b""
        """The start of a line, up to a tab that ended no code."""
        self._headless = False
        """Whether text with no `02` before it would be the rest of a damaged message."""
        self._ends_inside = False
        """Whether the last frame had a line end or a tab before its `03`."""
        self._tabs = self._columns = 0
        """The tabs after text in this line, and in the line before if that was a row of a table."""
        self._only_cards = True

    def feed(self, data: bytes) -> list[ShoeEvent]:
        pieces = _PIECE.findall(self._pending + data)
        last = pieces[-1] if pieces else b"\n"
        ended = last[-1] == _ETX or (last[-1] in _ENDS and last[0] != _STX)
        self._pending = b"" if ended else pieces.pop()
        events: list[ShoeEvent] = []
        for piece in pieces:
            end = piece[-1]
            if piece[0] == _STX:
                self._frame(piece, events)
            elif end not in _ENDS:
                self._unended(piece, events)
            elif self._headless:
                self._rest_of_message(piece.strip(), events)
            elif end == _TAB:
                self._tab(piece, events)
            else:
                self._line_end(piece, events)
        return events

    def finish(self) -> list[ShoeEvent]:
        # The start of one code can be the whole of another, so an unended one is never looked up.
        rest = (self._held + self._pending).strip()
        self._held = self._pending = b""
        self._headless, self._tabs, self._columns = self._ends_inside, 0, 0
        return [Noise(rest)] if rest else []

    def _frame(self, piece: bytes, events: list[ShoeEvent]) -> None:
        if self._held:
            self._unended(b"", events)
        if piece[-1] == _ETX:
            events.append(self._read(piece))
            # Without its start, the next such frame would pass for a line.
            self._headless = self._ends_inside = piece[-2] in _ENDS
        else:
            events.append(Noise(piece.strip()))
            self._headless = piece[-1] not in _ENDS

    def _unended(self, piece: bytes, events: list[ShoeEvent]) -> None:
        rest, self._held = self._held + piece, b""
        if (text := text_of(rest)) and not self._is_prefix(text):
            events.append(Noise(rest.strip()))
            self._headless = True

    def _rest_of_message(self, rest: bytes, events: list[ShoeEvent]) -> None:
        if rest:
            events.append(Noise(rest))
        self._headless = self._ends_inside and not rest
        self._tabs, self._only_cards = 0, True

    def _tab(self, piece: bytes, events: list[ShoeEvent]) -> None:
        if not (text := text_of(piece)):
            return
        self._tabs += 1
        if self._tabs <= self._columns or (not self._held and self._is_prefix(text)):
            self._held += piece
            return
        events.append(event := self._read(self._held + piece))
        self._held = b""
        self._only_cards = self._only_cards and _has_suit(event)

    def _line_end(self, piece: bytes, events: list[ShoeEvent]) -> None:
        line, self._held = self._held + piece, b""
        if text_of(line):
            events.append(self._read(line))
            self._columns = self._tabs if self._tabs and self._is_row(text_of(piece), events[-1]) else 0
        self._tabs, self._only_cards = 0, True

    def _is_row(self, last_cell: str, event: ShoeEvent) -> bool:
        """A table's other columns must not pass for codes: a row's number may be a rank."""
        if not (last_cell and last_cell.isprintable() and self._tabs < _MOST_COLUMNS):
            return False
        return not (self._only_cards and _has_suit(event))


def _has_suit(event: ShoeEvent) -> bool:
    return isinstance(event, CardRead) and len(event.card) > 1
