"""Fixed barcode scanners: a code for each card, which a map or its name turns into the card."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from .base import Driver, Encoder, ShoeProtocol
from .card_map import look_up, read_card_map, unknown_code
from .events import CardRead, ShoeEvent, Unread
from .frames import LineCodes, LineDecoder, TextDecoder
from .scanner_codes import ScannerDecoder

_NO_READ = "NR"
_AIM_ID = re.compile(r"\A\][A-Za-z][0-9A-Za-z]")


def _spellings(prefix: str, text: str) -> tuple[str, str, str]:
    """What the line's code may be, likeliest first."""
    # Scanners put the prefix on either side of the AIM id, and a code may itself begin like one.
    bare = _AIM_ID.sub("", text)
    code = _AIM_ID.sub("", text[len(prefix) :]) if text.startswith(prefix) else bare.removeprefix(prefix)
    return code.strip(), bare, text


def _read(cards: Mapping[str, Card] | None, prefix: str, text: str) -> ShoeEvent | None:
    spellings = _spellings(prefix, text)
    for code in dict.fromkeys(spellings):
        if code.upper() == _NO_READ:
            return Unread("the scanner could not read the card")
        if card := look_up(cards, code):
            return CardRead(card)
    return Unread(unknown_code(cards, spellings[0]), garbled=True) if spellings[0].isprintable() else None


def _raw_code(prefix: str, text: str) -> str | None:
    spellings = _spellings(prefix, text)
    failed = _NO_READ in map(str.upper, spellings)
    return spellings[0] if spellings[0].isprintable() and not failed else None


def _is_prefix(prefix: str, text: str) -> bool:
    return text.startswith(("]", prefix or "]")) and not _spellings(prefix, text)[0]


def _decoder(cards: Mapping[str, Card] | None, prefix: str) -> TextDecoder:
    """A byte that is part of the prefix or of a code cannot also mark where a code starts or ends."""
    if re.search("[\x02\x03\t]", "".join([prefix, *(cards or ())])):
        return LineDecoder
    return partial(ScannerDecoder, partial(_is_prefix, prefix))


class BarcodeEncoder(Encoder):
    """A scanner cannot mark a burn, so a burned card is sent like any other."""

    def __init__(self, cards: Mapping[str, Card] | None = None, prefix: str = "") -> None:
        self._codes = None if cards is None else {card: code for code, card in cards.items()}
        self._prefix = prefix

    def card(self, card: Card, burn: bool = False) -> bytes:
        if self._codes is None:
            return self._line(card)
        if card not in self._codes:
            raise InputError(f"the card map has no code for {card}: add a line for it")
        return self._line(self._codes[card])

    def unread(self, burn: bool = False) -> bytes:
        return self._line(_NO_READ)

    def _line(self, code: str) -> bytes:
        return f"{self._prefix}{code}\r\n".encode("utf-8", "surrogateescape")


def _build(options: Mapping[str, str]) -> ShoeProtocol:
    files = (Path(options["map"]),) if "map" in options else ()
    cards = read_card_map(files[0]) if files else None
    prefix = options.get("prefix", "")
    decoder = _decoder(cards, prefix)
    return ShoeProtocol(
        "barcode",
        partial(decoder, partial(_read, cards, prefix)),
        partial(BarcodeEncoder, cards, prefix),
        options=options,
        files=files,
        text_lines=True,
        reports_unread=True,
        confirmed="follows common scanner conventions, with no capture or real scanner",
        raw_codes=partial(LineCodes, partial(_raw_code, prefix), decoder),
    )


DRIVER = Driver(("map", "prefix"), _build)
