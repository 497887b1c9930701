"""A protocol of one message a line, described by a TOML file alone."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import regex

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from ..text import plain_spaces, printable
from ..toml_file import read_settings
from .base import Driver, Encoder, LineSettings, ShoeProtocol
from .card_map import look_up, read_card_map, unknown_code
from .events import Alarm, CardRead, Notice, ShoeEvent, Unread
from .frames import LineCodes, LineDecoder

# In the order that they are tried.
_PATTERNS = ("unread", "alarm", "ignore", "burn", "pattern")
_TEMPLATES = ("template", "burn_template", "unread_template")
_TEXT_KEYS = (*_PATTERNS, *_TEMPLATES, "line", "map", "confirmed")
_MATCH_SECONDS, _SECONDS_A_LINE = 2.0, 0.002
"""Matching has this much time in hand, and gains a little with each line, so many slow lines are refused too."""
_MOST_REPEATS = 10_000
_NOT_READ = "the shoe could not read the card"


@dataclass(slots=True)
class _Grammar:
    name: str
    patterns: Mapping[str, "regex.Pattern[str]"]
    cards: Mapping[str, Card] | None
    seconds_left: float = _MATCH_SECONDS

    def read(self, text: str) -> ShoeEvent | None:
        kind, code = self._match(text)
        if code:
            card, burn = look_up(self.cards, code), kind == "burn"
            return (
                CardRead(card, burn) if card else Unread(unknown_code(self.cards, code), burn, garbled=True)
            )
        if kind == "unread":
            return Unread(_NOT_READ)
        if kind == "alarm":
            return Alarm(printable(text))
        return Notice(printable(text)) if kind == "ignore" else None

    def code(self, text: str) -> str | None:
        return self._match(text)[1]

    def _match(self, text: str) -> tuple[str | None, str | None]:
        self.seconds_left = min(self.seconds_left + _SECONDS_A_LINE, _MATCH_SECONDS)
        for kind, pattern in self.patterns.items():
            began = time.thread_time()
            try:
                match = pattern.fullmatch(text, timeout=max(self.seconds_left, _SECONDS_A_LINE))
            except TimeoutError:
                raise InputError(
                    f"{self.name}: {kind} takes too long on the line {text[:40]!r}: "
                    "simplify it, with no repeat inside a repeat"
                ) from None
            self.seconds_left -= time.thread_time() - began
            if match:
                code = (match["code"] or "").strip() if kind in ("burn", "pattern") else ""
                return kind, code if code and code.isprintable() else None
        return None, None


class _TemplateEncoder(Encoder):
    def __init__(self, templates: Mapping[str, str], grammar: _Grammar) -> None:
        self._name = grammar.name
        self._templates = templates
        self._grammar = grammar
        self._codes = {card: code for code, card in (grammar.cards or {}).items()}

    def card(self, card: Card, burn: bool = False) -> bytes:
        if self._codes and card not in self._codes:
            raise InputError(f"the card map has no code for {card}: add a line for it")
        burn = burn and "burn" in self._grammar.patterns
        key = "burn_template" if burn else "template"
        return self._line(key, self._codes.get(card, card), CardRead(card, burn))

    def unread(self, burn: bool = False) -> bytes:
        return self._line("unread_template", "", Unread(_NOT_READ))

    def _line(self, key: str, code: str, meant: ShoeEvent) -> bytes:
        if key not in self._templates:
            raise InputError(f"{self._name} has no {key}, so it cannot be emulated: add one")
        text = self._templates[key].replace("{code}", code).strip("\r\n")
        # An emulator that its own decoder misreads would show faults that are not there.
        if self._grammar.read(text.strip()) != meant:
            raise InputError(
                f"{self._name}: {key} gives {text!r}, which the patterns read otherwise: make them agree"
            )
        return f"{text}\r\n".encode("utf-8", "surrogateescape")


def file_driver(path: Path) -> Driver:
    return Driver(("map",), partial(_build, path))


def _build(path: Path, options: Mapping[str, str]) -> ShoeProtocol:
    name = f"protocol file {printable(str(path))}"
    settings = read_settings(path, "protocol file", (*_TEXT_KEYS, "baud"))
    _check_keys(settings, name)
    if "map" in settings:
        # As an option, the map can be kept with the evidence and named there in its new place.
        options = {"map": str(path.parent / settings["map"]), **options}
    maps = (Path(options["map"]),) if "map" in options else ()
    patterns = {key: _compile(key, settings[key], name) for key in _PATTERNS if key in settings}
    grammar = _Grammar(name, patterns, read_card_map(maps[0]) if maps else None)
    templates = {key: settings[key] for key in _TEMPLATES if key in settings}
    return ShoeProtocol(
        str(path),
        partial(LineDecoder, grammar.read),
        partial(_TemplateEncoder, templates, grammar),
        _line_settings(settings, name),
        marks_burns="burn" in patterns,
        options=options,
        files=(path, *maps),
        text_lines=True,
        reports_unread="unread" in patterns,
        confirmed=printable(settings.get("confirmed", "not stated by its protocol file")),
        raw_codes=partial(LineCodes, grammar.code),
    )


def _check_keys(settings: Mapping[str, Any], name: str) -> None:
    for key, value in settings.items():
        if key in _TEXT_KEYS and not (isinstance(value, str) and value and "\0" not in value):
            raise InputError(f"{name}: write {key} as text in 'quotes', and do not leave it empty")
        if key in (*_PATTERNS, *_TEMPLATES) and plain_spaces(value) != value:
            # It looks like a space and matches none, so the shoe's lines would be lost as noise.
            raise InputError(
                f"{name}: {key} holds a no-break or other special space, as text pasted from a page does: "
                "type its spaces again, or write \\s in a pattern"
            )
    if "pattern" not in settings:
        raise InputError(f"{name} has no pattern: add one, such as pattern = 'CARD (?P<code>.+)'")


def _compile(key: str, text: str, name: str) -> "regex.Pattern[str]":
    # Compiling writes out each counted repeat, and those inside one another multiply.
    counts = [int(count) or 1 for count in regex.findall(r"\{\s*([0-9]{1,12})", text)]
    if (
        math.prod(counts if regex.search(r"[)}][?+]?\s*\{", text) else [max(counts, default=1)])
        > _MOST_REPEATS
    ):
        raise InputError(
            f"{name}: {key} repeats over {_MOST_REPEATS:,} times: write + in place of the counts"
        )
    try:
        pattern = regex.compile(text)
    except (regex.error, OverflowError, RecursionError) as error:
        raise InputError(
            f"{name}: {key} is not a regular expression ({printable(str(error))}): correct it"
        ) from None
    if key in ("burn", "pattern") and "code" not in pattern.groupindex:
        raise InputError(f"{name}: {key} does not say where the card is: put (?P<code>...) around that part")
    return pattern


def _line_settings(settings: Mapping[str, Any], name: str) -> LineSettings:
    baud = settings.get("baud", 9600)
    if type(baud) is not int or not 0 < baud <= 12_000_000:
        raise InputError(f"{name}: write baud as a whole number with no quotes, such as 9600")
    try:
        return LineSettings(baud).framed(settings.get("line", "8N1"))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
