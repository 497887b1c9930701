"""125 kHz tag readers of the RDM6300 kind, which repeat a card's tag for as long as it is near."""

import re
from collections import deque
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from itertools import count
from pathlib import Path

from shoecert_engine.cards import POINTS, Card
from shoecert_engine.errors import InputError

from ..text import printable
from .base import Driver, Encoder, ShoeProtocol
from .card_map import read_card_map
from .events import BAD_CHECKSUM, CardRead, Noise, Notice, ShoeEvent, Unread
from .frames import Framer, is_damaged_copy, xor_digits

# ID-12LA and ID-20LA readers end the line inside the frame.
_FRAME = rb"\x02[0-9A-Fa-f]{12}\r?\n?\x03"
_LONGEST = 16
_COPIES = 3
_MEMORY = 2
_MOST_MEMORY = 1000
# An emulator's tag is one of these prefixes, then a serial number.
_PREFIXES = {card: f"EE{number:02X}" for number, card in enumerate(POINTS)}
_PREFIX_CARDS = {prefix: card for card, prefix in _PREFIXES.items()}
_UNKNOWN_TAG = "EEFF"


@lru_cache(maxsize=1024)
def _tag(frame: bytes) -> str | Noise:
    digits = frame[1:13].decode().upper()
    return digits[:10] if xor_digits(bytes.fromhex(digits)) == b"00" else Noise(frame, BAD_CHECKSUM)


def _look_up(cards: Mapping[str, Card] | None, tag: str) -> CardRead | Unread:
    if cards is None:
        return Unread(f"tag {tag} has no card: run `shoecert shoe enrol`, then give --option map=FILE")
    return CardRead(cards[tag]) if tag in cards else Unread(f"tag {tag} is not in the card map")


def _look_up_emulated(tag: str) -> CardRead | Unread:
    card = _PREFIX_CARDS.get(tag[:4])
    return CardRead(card) if card else Unread(f"tag {tag} is not one of the emulator's cards")


class RfidDecoder:
    """A tag among the last `memory` cards is that card again. After them, it is a card dealt anew."""

    def __init__(self, read: Callable[[str], ShoeEvent], memory: int = _MEMORY) -> None:
        self._read = read
        self._framer = Framer(_FRAME, _LONGEST, _tag, is_damaged_copy)
        self._recent: deque[str] = deque(maxlen=memory)
        self._last = ""

    def feed(self, data: bytes) -> list[ShoeEvent]:
        events: list[ShoeEvent] = []
        for part in self._framer.feed(data):
            if isinstance(part, Noise):
                events.append(part)
            elif (tag := part[0]) != self._last:
                self._last = tag
                if tag in self._recent:
                    events.append(Notice(f"tag {tag} came back after another card and is not counted again"))
                else:
                    self._recent.append(tag)
                    events.append(self._read(tag))
        return events

    def finish(self) -> list[ShoeEvent]:
        # Recent tags are kept: a card may still lie on the reader when the link comes back.
        return [*self._framer.finish()]


class _TagReader:
    def __init__(self, memory: int) -> None:
        self._decoder = RfidDecoder(Unread, memory)

    def feed(self, data: bytes) -> list[str]:
        return [event.reason for event in self._decoder.feed(data) if isinstance(event, Unread)]


class RfidEncoder(Encoder):
    """Takes a card's tags from the map in turn, or makes up a new tag for each card if there is no map."""

    def __init__(self, cards: Mapping[str, Card] | None = None, memory: int = _MEMORY) -> None:
        self._cards = cards or {}
        self._tags: dict[Card, deque[str]] = {}
        for tag, card in self._cards.items():
            self._tags.setdefault(card, deque()).append(tag)
        self._recent: deque[str] = deque(maxlen=memory)
        self._serials = count()

    def card(self, card: Card, burn: bool = False) -> bytes:
        tag = self._next_tag(card)
        if tag in self._recent:
            raise InputError(
                f"the card map has too few tags for {card} to draw it again so soon: enrol another pack"
            )
        self._recent.append(tag)
        return self._frames(tag)

    def unread(self, burn: bool = False) -> bytes:
        """A reader says nothing of a card that it misses, so this is a card with an unknown tag."""
        tag = self._new_tag(_UNKNOWN_TAG)
        self._recent.append(tag)
        return self._frames(tag)

    def corrupt(self, card: Card) -> bytes:
        return self._frames(self._next_tag(card), b"\x01")

    def _next_tag(self, card: Card) -> str:
        if card not in (self._tags or _PREFIXES):
            raise InputError(f"there is no tag for {card!r}: enrol that card")
        if not self._tags:
            return self._new_tag(_PREFIXES[card])
        self._tags[card].rotate(-1)
        return self._tags[card][-1]

    def _new_tag(self, prefix: str) -> str:
        tags = (f"{prefix}{serial & 0xFFFFFF:06X}" for serial in self._serials)
        return next(tag for tag in tags if tag not in self._cards)

    def _frames(self, tag: str, damage: bytes = b"") -> bytes:
        return b"\x02%s%s\x03" % (tag.encode(), xor_digits(bytes.fromhex(tag) + damage)) * _COPIES


def _read_tag_map(path: Path) -> dict[str, Card]:
    name, cards = f"card map {printable(str(path))}", dict[str, Card]()
    for tag, card in read_card_map(path).items():
        if not re.fullmatch("[0-9A-Fa-f]{10}", tag):
            raise InputError(
                f"{name}: {tag[:40]!r} is not a tag of ten hex digits: if a spreadsheet has changed it, "
                "go back to the file that `shoecert shoe enrol` wrote"
            )
        if (other := cards.setdefault(tag.upper(), card)) != card:
            raise InputError(f"{name}: tag {tag.upper()} is both {other} and {card}: keep one")
    return cards


def _build(options: Mapping[str, str]) -> ShoeProtocol:
    given = options.get("memory", str(_MEMORY))
    if not (re.fullmatch("[0-9]{1,4}", given) and 1 <= int(given) <= _MOST_MEMORY):
        raise InputError(f"memory is a number of cards from 1 to {_MOST_MEMORY}, not {given!r}")
    memory, emulated = int(given), options.get("map") == "emulator"
    files = (Path(options["map"]),) if "map" in options and not emulated else ()
    cards = _read_tag_map(files[0]) if files else None
    return ShoeProtocol(
        "rfid",
        partial(RfidDecoder, _look_up_emulated if emulated else partial(_look_up, cards), memory),
        partial(RfidEncoder, cards, memory),
        options=options,
        files=files,
        checksums=True,
        tags_each_card=True,
        confirmed="follows the frames of RDM6300, ID-12LA and ID-20LA modules, with no capture or real reader",
        raw_codes=partial(_TagReader, memory),
    )


DRIVER = Driver(("map", "memory"), _build)
