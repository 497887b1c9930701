"""Learns an unknown shoe's protocol file from two decks, and proves it with the real decoder."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from shoecert.core.card_order import read_order
from shoecert_drivers.files import BLOCK
from shoecert_drivers.shoes.base import LineSettings, ShoeProtocol
from shoecert_drivers.shoes.captures import read_start
from shoecert_drivers.shoes.card_map import write_card_map
from shoecert_drivers.shoes.events import CardRead, Notice, ShoeEvent
from shoecert_drivers.shoes.learning.code_order import Shown
from shoecert_drivers.shoes.learning.draft import Draft, deck_faults, draft_from
from shoecert_drivers.shoes.learning.protocol_text import protocol_text
from shoecert_drivers.shoes.learning.readings import best_reading, is_deck
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.cards import DECK, Card
from shoecert_engine.errors import InputError

MOST_BYTES = BLOCK - 1

_NOTHING_FITS = (
    "No framing was found under which each deck gives the same 52 codes. Check the baud rate, and that every "
    "card was drawn. A shoe that must be answered or polled, or that gives no suits, cannot be learnt."
)
_UNSEEN = (
    "The shoe's no-read, burn and alarm messages. Until they are added, each is noise or an unread card."
)
_UNCHECKED_ORDER = {
    Shown.NOTHING: "That the first deck was in order: its codes follow no rule, so two swapped cards "
    "would be swapped in the map. --shuffled-order checks every card.",
    Shown.RANKS: "That the first deck's suits were in order, and its aces first: its codes show only that "
    "the ranks ascend. --shuffled-order checks every card.",
}


@dataclass(frozen=True)
class Heard:
    captures: Sequence[bytes]
    line: LineSettings
    untold: Sequence[str] = ()
    """What the source could not show of the line settings."""
    spares_due: bool = False
    """Whether spare cards may have come before the first deck."""


@dataclass(frozen=True)
class Orders:
    first: Sequence[Card]
    shuffled: Sequence[Card] | None = None


@dataclass(frozen=True)
class Lesson:
    """With no draft there is no file to write. A draft with no doubts is proven."""

    doubts: Sequence[str]
    untold: Sequence[str] = ()
    draft: Draft | None = None
    line: LineSettings = field(default_factory=LineSettings)
    emulates: bool = False
    order_proven: bool = False

    @property
    def proven(self) -> bool:
        return self.draft is not None and not self.doubts

    @property
    def confirmed(self) -> str:
        if not self.proven:
            return f"UNPROVEN. Learnt by listening. {' '.join(self.doubts)}"
        order = "" if self.order_proven else " The card map takes the first deck's order on trust."
        return f"Learnt from one deck, and proven on that deck shuffled.{order} Only card messages were seen."


def deck_order(value: str) -> list[Card]:
    cards = read_order(value)
    if sorted(cards) != sorted(DECK):
        raise InputError(f"card order {value} is not one whole deck: list each of the 52 cards once")
    return cards


def read_capture(path: Path) -> bytes:
    data = read_start(path)
    if len(data) > MOST_BYTES:
        raise InputError(
            f"{path} holds over {MOST_BYTES:,} bytes, far more than two decks give: record just the decks"
        )
    # PowerShell saves a text as UTF-16, which no shoe sends.
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
        return text.encode() if text.isascii() else data
    return data


def learn(
    heard: Heard, orders: Orders, check_cards: Callable[[Sequence[Card]], str | None] | None = None
) -> Lesson:
    """`check_cards` is given the shuffled deck as read, where its codes do not name it, and may give a doubt."""
    reading = best_reading(heard.captures)
    if reading is None or not (reading.is_near or is_deck(reading.decks[0].codes)):
        return Lesson([_NOTHING_FITS])
    if not is_deck(reading.decks[0].codes):
        return Lesson(deck_faults(reading, orders.first))
    draft = draft_from(reading, orders.first, spares_due=heard.spares_due)
    try:
        decoded, emulates = _try_out(draft, heard.line)
    except InputError as error:
        return Lesson([f"The shoe's messages cannot be put in a protocol file: {error}."])
    doubts = [*draft.doubts] or list(_misreadings(draft, decoded))
    shuffled = _cards(decoded[1]) if len(decoded) > 1 and not doubts else []
    check = draft.order_check
    untold = [_UNSEEN, *draft.untold, *heard.untold]
    order_proven = check.shown is Shown.CARDS
    if shuffled and orders.shuffled:
        doubts += _differences(shuffled, orders.shuffled)
        order_proven = True
    elif check.doubt:
        doubts.append(
            f"The first deck may not have been in order: {check.doubt}. Sort it and draw again, "
            "or list the shuffled deck in --shuffled-order."
        )
    elif not order_proven:
        untold.insert(0, _UNCHECKED_ORDER[check.shown])
        if shuffled and check_cards and (doubt := check_cards(shuffled)):
            doubts.append(doubt)
    return Lesson(doubts, untold, draft, heard.line, emulates, order_proven)


def _try_out(draft: Draft, line: LineSettings) -> tuple[list[list[ShoeEvent]], bool]:
    """Each deck as the file's own decoder reads it, and whether the emulator can speak the file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "learnt.toml")
        path.write_text(file_text(Lesson((), (), draft, line, emulates=True), path), "utf-8")
        write_map(draft, path)
        protocol = load_protocol(str(path))
    return [_decoded(protocol, deck.data) for deck in draft.reading.decks], _emulates(protocol)


def _decoded(protocol: ShoeProtocol, data: bytes) -> list[ShoeEvent]:
    decoder = protocol.decoder()
    events = decoder.feed(data + b"\n" * protocol.text_lines) + decoder.finish()
    return [event for event in events if not isinstance(event, Notice)]


def _emulates(protocol: ShoeProtocol) -> bool:
    try:
        sent = b"".join(map(protocol.encoder().card, DECK))
    except InputError:
        return False
    return _decoded(protocol, sent) == [CardRead(card) for card in DECK]


def _cards(events: Sequence[ShoeEvent]) -> list[Card]:
    return [event.card for event in events if isinstance(event, CardRead)]


def _misreadings(draft: Draft, decoded: Sequence[Sequence[ShoeEvent]]) -> Iterator[str]:
    first = draft.reading.decks[0].codes
    cards = dict(zip(first, (draft.card_map or {}).values() or _cards(decoded[0]), strict=False))
    for deck, events in zip(draft.reading.decks, decoded, strict=True):
        if len(cards) != len(DECK) or list(events) != [CardRead(cards[code]) for code in deck.codes]:
            yield "The file does not read both decks as 52 cards with no noise."
            return


def _differences(read: Sequence[Card], listed: Sequence[Card]) -> Iterator[str]:
    wrong = [at for at, card in enumerate(read) if card != listed[at]]
    if wrong:
        yield (
            f"{len(wrong)} cards of the shuffled deck are not read as listed: card {wrong[0] + 1} is read as "
            f"{read[wrong[0]]} and listed as {listed[wrong[0]]}. Check the list, and the first deck's order."
        )


def map_path(out: Path) -> Path:
    return out.with_name(f"{out.stem}-cards.csv")


def file_text(lesson: Lesson, out: Path) -> str:
    assert lesson.draft is not None
    return protocol_text(
        lesson.draft, lesson.line, map_path(out).name, lesson.confirmed, template=lesson.emulates
    )


def write_map(draft: Draft, out: Path) -> None:
    if draft.card_map is not None:
        write_card_map(map_path(out), draft.card_map)
