"""Reads a shoe's recorded stream, from a journal or a raw byte dump."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from shoecert_engine.errors import InputError

from .. import journal
from ..files import BLOCK, blocks, open_bytes
from ..text import SAMPLE, open_text, printable, wide_encoding
from .base import ShoeProtocol
from .events import Gap, ShoeEvent, count_cards

SHOE = "shoe"
"""The shoe's source name in a journal, and its key in the journal's metadata."""
HOST = "host"
"""The source name of what was sent to the shoe."""
DECLARATIONS = ("emulator", "hardware", "undeclared")

_WHAT = "shoe capture"


@dataclass(frozen=True, slots=True)
class CaptureInfo:
    transport: str
    declared: str = "undeclared"
    protocol: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    """The protocol options it was recorded with."""
    line: str | None = None
    count: int | None = None
    """Where the recording's count fell, if the shoe may have sent more by the time it disclosed that card."""
    answered: bool = False
    """Whether shoecert was the host of a two-way shoe, and did not only listen."""


def describe_capture(path: Path) -> CaptureInfo:
    if not journal.is_journal(path, _WHAT):
        return CaptureInfo("raw dump")
    match journal.read_metadata(path).get(SHOE):
        case {"transport": str(transport), "declared": declared, "protocol": str(name), **rest} if (
            declared in DECLARATIONS and isinstance(options := rest.get("options", {}), dict)
        ):
            line, count = rest.get("line"), rest.get("count")
            return CaptureInfo(
                transport,
                declared,
                name,
                {key: str(options[key]) for key in options},
                line if isinstance(line, str) else None,
                count if isinstance(count, int) and count > 0 else None,
                rest.get("answered") is True,
            )
        case None:
            return CaptureInfo("journal")
    raise InputError(f"{_WHAT} {printable(str(path))} has a damaged header: copy or record it again")


def read_events(path: Path, protocol: ShoeProtocol) -> Iterator[list[ShoeEvent]]:
    """Stream a capture's events in batches, none of them empty."""
    yield from first_cards(decoded(_read_stream(path, protocol), protocol), describe_capture(path).count)


def first_cards(batches: Iterable[list[ShoeEvent]], count: int | None) -> Iterator[list[ShoeEvent]]:
    """The stream as far as its `count`th physical card, or all of it."""
    for events in batches:
        if count is not None:
            cards = count_cards(events)
            if cards >= count:
                yield up_to_card(events, count)
                return
            count -= cards
        yield events


def up_to_card(events: list[ShoeEvent], number: int) -> list[ShoeEvent]:
    for end, event in enumerate(events):
        if number <= 0:
            return events[:end]
        number -= count_cards((event,))
    return events


def read_start(path: Path) -> bytes:
    """The first block of what the shoe sent: empty only if it sent nothing."""
    if journal.is_journal(path, _WHAT):
        start = b""
        for part in _read_journal(path):
            start += part if isinstance(part, bytes) else b""
            if len(start) >= BLOCK:
                break
        return start
    with open_bytes(path, _WHAT) as file:
        return file.read(BLOCK)


def decoded(
    parts: Iterable[bytes | Gap], protocol: ShoeProtocol, *, ended: bool = True
) -> Iterator[list[ShoeEvent]]:
    """A stream that has not `ended` may be in the middle of a message."""
    decoder = protocol.decoder()
    for part in parts:
        if events := ([*decoder.finish(), part] if isinstance(part, Gap) else decoder.feed(part)):
            yield events
    if ended and (events := decoder.finish()):
        yield events


def locate_cards(path: Path, protocol: ShoeProtocol, numbers: Iterable[int]) -> dict[int, int]:
    """How many bytes the shoe had sent when each physical card, counted from 1, was complete.

    Numbers that the capture does not reach are left out.
    """
    wanted = sorted({number for number in numbers if number > 0}, reverse=True)
    offsets: dict[int, int] = {}
    decoder = protocol.decoder()
    cards = offset = 0
    for part in _read_stream(path, protocol):
        if not wanted:
            break
        if isinstance(part, Gap):
            cards += count_cards(decoder.finish())
            continue
        start = 0
        while wanted and start < len(part):
            # A card takes at least a byte, so a step this long cannot pass the one that is wanted.
            step = part[start : start + max(wanted[-1] - cards, 1)]
            cards += count_cards(decoder.feed(step))
            start += len(step)
            while wanted and wanted[-1] <= cards:
                offsets[wanted.pop()] = offset + start
        offset += len(part)
    return offsets


def _read_stream(path: Path, protocol: ShoeProtocol) -> Iterator[bytes | Gap]:
    return _read_journal(path) if journal.is_journal(path, _WHAT) else _read_dump(path, protocol)


def _read_dump(path: Path, protocol: ShoeProtocol) -> Iterator[bytes]:
    with open_bytes(path, _WHAT) as file:
        if protocol.text_lines and wide_encoding(file.peek(SAMPLE)):
            with open_text(path, _WHAT) as text:
                yield from (block.encode("utf-8", "surrogateescape") for block in blocks(text))
        else:
            # As they are, since line noise must read the same here as from a port.
            yield from blocks(file)
    if protocol.text_lines:
        yield b"\n"


def _read_journal(path: Path) -> Iterator[bytes | Gap]:
    return stream_in(journal.read_journal(path))


def stream_in(
    entries: Iterable[journal.Chunk | journal.Mark], *, ended: bool = True
) -> Iterator[bytes | Gap]:
    """A serial line delivers a few bytes at a time, so entries are joined into blocks."""
    block = bytearray()
    accounted_for = False
    for entry in entries:
        if entry.source not in (SHOE, journal.EVERY_SOURCE):
            continue
        if isinstance(entry, journal.Chunk):
            block += entry.data
            accounted_for = False
            if len(block) >= BLOCK:
                yield bytes(block)
                block.clear()
        elif entry.kind == journal.END:
            accounted_for = True
        elif entry.kind != journal.NOTE:
            # A mark of an unknown kind may mean loss, so it is a gap too.
            yield bytes(block)
            block.clear()
            yield Gap(entry.text or entry.kind, damage=entry.kind == journal.CUT)
            accounted_for = True
    yield bytes(block)
    if ended and not accounted_for:
        yield Gap("the recording has no end mark: it was killed, cut off or is still running", damage=True)
