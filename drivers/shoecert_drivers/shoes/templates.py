"""What the emulator sends for a protocol file, from its templates."""

import re
from collections.abc import Mapping

from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from .base import Encoder
from .events import CardRead, ShoeEvent
from .frame_shape import FrameShape
from .grammar import NOT_READ, Grammar

TEMPLATES = {"template": "pattern", "burn_template": "burn", "unread_template": "unread"}
"""Each with the pattern that must read it."""

_FIELD = re.compile(r"\{(?P<code>code)\}|\{sequence(?::(?P<spec>(?:0[1-9])?[dxX]|c))?\}")
_BYTE = re.compile(r"\\x([0-9A-Fa-f]{2})")
_IN_PATTERN = re.compile(r"\(\?P<(?P<group>code|sequence)>[^()]*\)|\\(?P<escaped>\W)|^\^|\$$")
_LAST_NUMBER = 9
"""The emulator counts from 1 to this, which fits a sequence number of any width."""


def _template_from(pattern: str) -> str:
    """Right only for a pattern that is plain text around its groups."""
    return _IN_PATTERN.sub(
        lambda part: f"{{{part['group']}}}" if part["group"] else part["escaped"] or "", pattern
    )


class TemplateEncoder(Encoder):
    def __init__(
        self, templates: Mapping[str, str], grammar: Grammar, shape: FrameShape | None, copies: int
    ) -> None:
        self._templates, self._grammar, self._shape, self._copies = templates, grammar, shape, copies
        self._codes = {card: code for code, card in (grammar.cards or {}).items()}
        self._sent = 0

    def card(self, card: Card, burn: bool = False) -> bytes:
        return self._sound(self._card_text(card, burn))

    def unread(self, burn: bool = False) -> bytes:
        return self._sound(self._text("unread_template", "", NOT_READ))

    def corrupt(self, card: Card) -> bytes:
        if not (self._shape and self._shape.checksum):
            return super().corrupt(card)
        # It uses up no sequence number, since the card may be sent again under it.
        return self._shape.wrap(self._card_text(card, False), damage=1) * self._copies

    def _sound(self, text: bytes) -> bytes:
        self._sent += 1
        return (self._shape.wrap(text) if self._shape else text + b"\r\n") * self._copies

    def _card_text(self, card: Card, burn: bool) -> bytes:
        if self._codes and card not in self._codes:
            raise InputError(f"the card map has no code for {card}: add a line for it")
        burn = burn and "burn" in self._grammar.patterns
        code = self._grammar.sent_for(self._codes.get(card, card))
        return self._text("burn_template" if burn else "template", code, CardRead(card, burn))

    def _text(self, key: str, code: str, meant: ShoeEvent) -> bytes:
        grammar, number = self._grammar, self._sent % _LAST_NUMBER + 1
        pattern = grammar.patterns.get(TEMPLATES[key])
        template = self._templates.get(key) or (_template_from(pattern.pattern) if pattern else "")
        text = _BYTE.sub(lambda byte: chr(int(byte[1], 16)), template)
        text = _FIELD.sub(lambda field: code if field["code"] else format(number, field["spec"] or ""), text)
        # An emulator that its own decoder misreads would show faults that are not there.
        if (data := self._as_sent(text)) is not None:
            read = grammar.read(text if self._shape else text.strip(), data)
            if read and read.event == meant:
                return data
        if key not in self._templates:
            raise InputError(f"{grammar.name} has no {key}, so it cannot be emulated: add one")
        raise InputError(
            f"{grammar.name}: {key} gives {text!r}, which the patterns read otherwise: make them agree"
        )

    def _as_sent(self, text: str) -> bytes | None:
        """None if no line or frame can hold the text."""
        try:
            data = text.encode(self._grammar.encoding, "surrogateescape")
            if self._shape is None:
                return data.strip(b"\r\n")
            return self._shape.payload(self._shape.wrap(data))
        except (UnicodeEncodeError, OverflowError):
            return None
