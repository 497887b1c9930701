"""A protocol that a TOML file alone describes."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from ..text import plain_spaces, printable
from ..toml_file import read_settings
from .base import Driver, Host, LineSettings, ShoeProtocol
from .card_map import read_card_map
from .frame_cutter import FrameCutter, Framing
from .frame_shape import FrameShape
from .grammar import PATTERNS, Grammar, Message, compile_pattern
from .messages import Cutter, LineCutter, MessageCodes, MessageDecoder, MessageReceiver
from .protocol_tables import FRAME_KEYS, HOST_KEYS, HostBytes, read_frame, read_host
from .templates import TEMPLATES, TemplateEncoder

_TEXT_KEYS = (*PATTERNS, *TEMPLATES, "line", "map", "codes", "confirmed")
_TABLE_OF = dict.fromkeys(FRAME_KEYS, "frame") | dict.fromkeys(HOST_KEYS, "host")
_MOST_COPIES = 100
_REMEMBERED = 1 << 14
"""Every card under every sequence number of one byte."""


def file_driver(path: Path) -> Driver:
    return Driver(("map",), partial(_build, path))


def _build(path: Path, options: Mapping[str, str]) -> ShoeProtocol:
    name = f"protocol file {printable(str(path))}"
    settings = read_settings(
        path, "protocol file", (*_TEXT_KEYS, "baud", "copies", "frame", "host"), **_TABLE_OF
    )
    try:
        shape = read_frame(settings["frame"]) if "frame" in settings else None
        host = read_host(settings.get("host", {}), shape)
        line, copies = _line_settings(settings), _copies(settings)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    _check_keys(settings, name)
    if "map" in settings:
        # As an option, the map can be kept with the evidence and named there in its new place.
        options = {"map": str(path.parent / settings["map"]), **options}
    maps = (Path(options["map"]),) if "map" in options else ()
    patterns = {key: compile_pattern(key, settings[key], name) for key in PATTERNS if key in settings}
    hex_codes = settings.get("codes") == "hex"
    cards = (_read_hex_map if hex_codes else read_card_map)(maps[0]) if maps else None
    # With no map, a code such as 2C in hex would pass for a card's name.
    grammar = Grammar(
        name, patterns, cards or ({} if hex_codes else None), "latin-1" if shape else "utf-8", hex_codes
    )
    cutter = _frame_cutter(grammar, shape, host, copies) if shape else _line_cutter(grammar)
    return ShoeProtocol(
        str(path),
        lambda: MessageDecoder(cutter(), copies, polled=bool(host.poll)),
        partial(
            TemplateEncoder,
            {key: settings[key] for key in TEMPLATES if key in settings},
            grammar,
            shape,
            copies,
        ),
        line,
        marks_burns="burn" in patterns,
        options=options,
        files=(path, *maps),
        text_lines=shape is None,
        checksums=bool(shape and shape.checksum),
        reports_unread="unread" in patterns,
        confirmed=printable(settings.get("confirmed", "not stated by its protocol file")),
        raw_codes=lambda: MessageCodes(cutter(), copies),
        host=_host(host, cutter, shape),
    )


def _line_cutter(grammar: Grammar) -> Callable[[], Cutter]:
    @lru_cache(_REMEMBERED)
    def read(text: str) -> Message | None:
        return grammar.read(text, text.encode(grammar.encoding, "surrogateescape"))

    return partial(LineCutter, read)


def _frame_cutter(grammar: Grammar, shape: FrameShape, host: HostBytes, copies: int) -> Callable[[], Cutter]:
    @lru_cache(_REMEMBERED)
    def read(frame: bytes) -> Message | None:
        # The patterns come first, as they rule out noise faster than a CRC does.
        payload = shape.payload(frame)
        message = None if payload is None else grammar.read(payload.decode(grammar.encoding), frame)
        return message if message and shape.sound_payload(frame) is not None else None

    resends, repeats = bool(host.ack or host.nak), grammar.numbers_messages or copies > 1
    return partial(FrameCutter, Framing(shape, read, host.no_card, resends, repeats))


def _host(host: HostBytes, cutter: Callable[[], Cutter], shape: FrameShape | None) -> Host | None:
    if not (host.ack or host.nak or host.poll):
        return None
    return Host(
        lambda: MessageReceiver(cutter(), shape, host.ack, host.nak),
        bool(host.ack),
        bool(host.nak),
        host.poll,
        host.poll_seconds,
    )


def _check_keys(settings: Mapping[str, Any], name: str) -> None:
    for key, value in settings.items():
        if key in _TEXT_KEYS and not (
            isinstance(value, str) and value and ("\0" not in value or key != "map")
        ):
            raise InputError(f"{name}: write {key} as text in 'quotes', and do not leave it empty")
        if key in (*PATTERNS, *TEMPLATES) and plain_spaces(value) != value:
            # It looks like a space and matches none, so the shoe's lines would be lost as noise.
            raise InputError(
                f"{name}: {key} holds a no-break or other special space, as text pasted from a page does: "
                "type its spaces again, or write \\s in a pattern"
            )
    if "pattern" not in settings:
        raise InputError(f"{name} has no pattern: add one, such as pattern = 'CARD (?P<code>.+)'")
    if settings.get("codes", "text") not in ("text", "hex"):
        raise InputError(f'{name}: write codes as "text" or "hex"')


def _read_hex_map(path: Path) -> dict[str, Card]:
    name, cards = f"card map {printable(str(path))}", dict[str, Card]()
    for code, card in read_card_map(path).items():
        digits = re.sub(r"0[xX]|\s", "", code).upper()
        if not re.fullmatch("([0-9A-F]{2})+", digits):
            raise InputError(
                f"{name}: {code[:40]!r} is not bytes in hex, two digits each, such as 0D: "
                "a spreadsheet drops a leading zero unless the column is text"
            )
        if (other := cards.setdefault(digits, card)) != card:
            raise InputError(f"{name}: code {digits} is both {other} and {card}: keep one")
    return cards


def _copies(settings: Mapping[str, Any]) -> int:
    copies = settings.get("copies", 1)
    if type(copies) is not int or not 0 < copies <= _MOST_COPIES:
        raise InputError(f"write copies as a whole number from 1 to {_MOST_COPIES}, with no quotes")
    return copies


def _line_settings(settings: Mapping[str, Any]) -> LineSettings:
    baud, framing = settings.get("baud", 9600), settings.get("line", "8N1")
    if type(baud) is not int or not 0 < baud <= 12_000_000:
        raise InputError("write baud as a whole number with no quotes, such as 9600")
    return LineSettings(baud).framed(str(framing))
