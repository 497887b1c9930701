"""Divides a watch's journal in two, so that each part can be judged alone and together they hold every byte."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice
from pathlib import Path

from .journal import Chunk, Mark, read_journal
from .logs.exact_json import is_object
from .logs.feed_rows import opening_lines
from .logs.feed_text import OPENING, SOURCE, LineSplitter
from .logs.mapping.model import Mapping
from .logs.rows import HEADER_WITHIN
from .shoes.base import ShoeProtocol
from .shoes.captures import SHOE, decoded, locate_cards, stream_in
from .shoes.events import ShoeEvent, count_cards

Entry = Chunk | Mark
_UP_TO_A_LINE_END = re.compile(rb"[^\n\r\0]+|.", re.DOTALL)
_PLACES_TRIED = 4


@dataclass(frozen=True)
class Cut:
    """How many of the bytes from each source come before it. A mark at that very place comes after it."""

    feed: float = math.inf
    shoe: float = math.inf


def _divided(entries: Iterable[Entry], cut: Cut) -> Iterator[tuple[bool, Entry]]:
    """Each entry, and whether it comes before the cut. What is not the feed's goes by the shoe's place."""
    left = {SOURCE: cut.feed, SHOE: cut.shoe}
    for entry in entries:
        room = left[SOURCE if entry.source == SOURCE else SHOE]
        if isinstance(entry, Chunk) and entry.source in left:
            left[entry.source] -= len(entry.data)
            if 0 < room < len(entry.data):
                yield True, replace(entry, data=entry.data[: int(room)])
                yield False, replace(entry, data=entry.data[int(room) :])
                continue
        yield room > 0, entry


def before(journal: Path, cut: Cut) -> Iterator[Entry]:
    return (entry for is_before, entry in _divided(read_journal(journal), cut) if is_before)


def after(journal: Path, cut: Cut, mapping: Mapping) -> Iterator[Entry]:
    """With the marks in front that a reader needs in order to start there."""
    rest = (entry for is_before, entry in _divided(read_journal(journal), cut) if not is_before)
    return chain(feed_opening(before(journal, cut), mapping), rest)


def feed_opening(entries: Iterable[Entry], mapping: Mapping) -> Iterator[Mark]:
    """The header that these entries' feed has last, and the place in its file that they reach."""
    splitter, time = LineSplitter(), ""

    def timed() -> Iterator[Entry]:
        nonlocal time
        for entry in entries:
            time = entry.time
            yield entry

    lines = splitter.replay(timed(), complete_only=True)
    first = [*islice(lines, 2 * HEADER_WITHIN)]
    # A later header takes the place of the first, so a feed that has any is read to its end.
    header = opening_lines(first, mapping) and opening_lines([*first, *lines], mapping)
    for _ in lines:
        pass
    if header:
        yield Mark(time, SOURCE, OPENING, "\n".join(header))
    if splitter.position is not None:
        yield Mark(time, SOURCE, *splitter.place())


def end_of_line(journal: Path, number: int) -> int:
    """How many bytes the feed had sent when this line, counted from 1, was complete."""
    sent = lines = 0
    whole, slow = LineSplitter(), LineSplitter()
    for entry in read_journal(journal):
        if entry.source != SOURCE:
            continue
        event = entry.data if isinstance(entry, Chunk) else (entry.kind, entry.text)
        # Only the entry in which the line ends is taken a piece at a time.
        ends_here = lines + len(whole.take(event)) >= number
        for piece in _UP_TO_A_LINE_END.findall(event) if ends_here and isinstance(event, bytes) else [event]:
            if lines >= number:
                return sent
            lines += len(slow.take(piece))
            sent += len(piece) if isinstance(piece, bytes) else 0
        if ends_here:
            break
    return sent


def end_of_records(journal: Path, *, with_unended: bool) -> float:
    """Where a last line that has no end begins. `with_unended` keeps one before the cut if it is a whole record."""
    splitter = LineSplitter()
    lines = sum(1 for _ in splitter.replay(read_journal(journal), complete_only=True))
    rest = splitter.unfinished()
    return math.inf if not rest or (with_unended and is_object(rest[-1])) else end_of_line(journal, lines)


def between_cards(journal: Path, protocol: ShoeProtocol, cards: int) -> int | None:
    """A place in the shoe's bytes after that many cards, from which a new decoder reads as the old one did.

    A shoe may repeat or number its messages, so not every place will do. None if there is none.
    """
    ends = locate_cards(journal, protocol, (cards, cards + 1))
    if cards not in ends:
        return None
    first, last = ends[cards], ends.get(cards + 1, math.inf)
    sizes = (len(e.data) for e in read_journal(journal) if isinstance(e, Chunk) and e.source == SHOE)
    reads = [end for end in accumulate(sizes) if first < end < last]
    # The line end of the card's message may follow the byte that completes it.
    places = dict.fromkeys([*reads[::-1][:_PLACES_TRIED], *(first + more for more in (2, 1, 0))])

    def events(entries: Iterable[Entry], *, ended: bool) -> list[ShoeEvent]:
        return [*chain.from_iterable(decoded(stream_in(entries, ended=False), protocol, ended=ended))]

    # The journal may be growing, so it is read once.
    own = [entry for entry in read_journal(journal) if entry.source != SOURCE]
    whole = events(own, ended=False)
    for place in places:
        divided = [*_divided(own, Cut(shoe=place))]
        head = events((entry for is_before, entry in divided if is_before), ended=True)
        if count_cards(head) == cards and whole == head + events(
            (entry for is_before, entry in divided if not is_before), ended=False
        ):
            return place
    return None
