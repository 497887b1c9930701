"""A protocol file's patterns: what a line, or a frame's payload, says."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import regex

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from ..text import printable
from .card_map import look_up, unknown_code
from .events import Alarm, CardRead, Notice, ShoeEvent, Unread

PATTERNS = ("unread", "alarm", "ignore", "burn", "pattern")
"""In the order that they are tried."""
NOT_READ = Unread("the shoe could not read the card")

_MATCH_SECONDS, _SECONDS_A_LINE = 2.0, 0.002
"""Matching has this much time in hand, and gains a little with each line, so many slow lines are refused too."""
_MOST_REPEATS = 10_000


class Message(NamedTuple):
    """A line or frame that a pattern matches."""

    data: bytes
    event: ShoeEvent
    code: str | None
    """As a card map must spell it."""
    numbered: bool
    """Whether it bears a sequence number, so that the same again is a repeat."""


@dataclass(slots=True)
class Grammar:
    name: str
    patterns: Mapping[str, "regex.Pattern[str]"]
    cards: Mapping[str, Card] | None
    encoding: str
    hex_codes: bool = False
    seconds_left: float = _MATCH_SECONDS

    @property
    def numbers_messages(self) -> bool:
        return "sequence" in self.patterns["pattern"].groupindex

    def read(self, text: str, data: bytes) -> Message | None:
        """`data` is the whole line or frame that holds the text."""
        found = self._match(text)
        if found is None:
            return None
        kind, match = found
        code = None
        event: ShoeEvent
        if kind in ("burn", "pattern"):
            code = self._spelt(match["code"] or "")
            if not code:
                return None
            card, burn = look_up(self.cards, code), kind == "burn"
            event = (
                CardRead(card, burn) if card else Unread(unknown_code(self.cards, code), burn, garbled=True)
            )
        elif kind == "unread":
            event = NOT_READ
        else:
            event = (Alarm if kind == "alarm" else Notice)(printable(text))
        return Message(data, event, code, "sequence" in match.re.groupindex)

    def sent_for(self, code: str) -> str:
        """The text that stands in a message for a map's code."""
        if not self.hex_codes:
            return code
        return bytes.fromhex(code).decode(self.encoding, "surrogateescape")

    def _spelt(self, code: str) -> str | None:
        if self.hex_codes:
            return code.encode(self.encoding, "surrogateescape").hex().upper()
        code = code.strip()
        return code if code.isprintable() or code in (self.cards or ()) else None

    def _match(self, text: str) -> "tuple[str, regex.Match[str]] | None":
        self.seconds_left = min(self.seconds_left + _SECONDS_A_LINE, _MATCH_SECONDS)
        began, match = time.thread_time(), None
        for kind, pattern in self.patterns.items():
            try:
                match = pattern.fullmatch(text, timeout=max(self.seconds_left, _SECONDS_A_LINE))
            except TimeoutError:
                raise InputError(
                    f"{self.name}: {kind} takes too long on the line {text[:40]!r}: "
                    "simplify it, with no repeat inside a repeat"
                ) from None
            if match:
                break
        self.seconds_left -= time.thread_time() - began
        return (kind, match) if match else None


def compile_pattern(key: str, text: str, name: str) -> "regex.Pattern[str]":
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
        pattern = regex.compile(text, regex.DOTALL)
    except (regex.error, OverflowError, RecursionError) as error:
        raise InputError(
            f"{name}: {key} is not a regular expression ({printable(str(error))}): correct it"
        ) from None
    if key in ("burn", "pattern") and "code" not in pattern.groupindex:
        raise InputError(f"{name}: {key} does not say where the card is: put (?P<code>...) around that part")
    return pattern
