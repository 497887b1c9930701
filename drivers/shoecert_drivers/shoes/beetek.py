"""Bee-Tek shoes: ASCII messages such as `[Game]<Card:4S>`, framed by their brackets."""

import re
from collections.abc import Mapping
from functools import cache, partial

from shoecert_engine.cards import DECK, Card, parse_card
from shoecert_engine.errors import InputError, did_you_mean

from .base import Driver, Encoder, ShoeProtocol
from .events import Alarm, CardRead, Noise, Notice, ShoeEvent, Unread
from .frames import is_glitch

_GAME = b"[Game]"
_BURN = b"[Manual Burn Cards]"
_BURN_MODES = ("burn", "game")
_LONGEST = 128
"""No message is longer than this, so whatever lies further from a closing bracket is noise."""

# Matched against what precedes a closing bracket.
_MESSAGE = re.compile(
    rb"(?:(?P<mode>\[Game\]|\[Manual Burn Cards\])<(?:Card:(?P<card>(?:10|[2-9ATJQK])[SHDC])|Game)"
    rb"|(?:\[GameAlarm\]\s{0,4})?(?P<alarm_mode>\[Game\]|\[GameAlarm\]|\[Manual Burn Cards\])"
    rb"<Alarm:(?P<alarm>[^\x00-\x1f\x7f-\xff<\[\]]{0,80})"
    rb"|(?:\[Game\]|\[GameAlarm\]|\[Manual Burn Cards\])?<(?P<warning>W0x[0-9A-Fa-f]{1,8}))\Z"
)
_NOT_READ = re.compile(r"\bE3\b|card not read", re.IGNORECASE)
# A studio's reader log may have a byte-order mark, and the time before each message.
_LOG_PREFIX = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\[?[0-9T ./-]*[0-9]:[0-9]{2}:[0-9]{2}[0-9.,:Z+-]*\]?[\s,;|>-]*)?"
)


@cache
def _card_messages(marks_burns: bool) -> dict[bytes, ShoeEvent]:
    """Every card message behind each usual separator, so that clean input needs no parsing."""
    return {
        b"%s%s<Card:%s" % (separator, mode, spelling.encode()): CardRead(card, marks_burns and mode == _BURN)
        for card in DECK
        for spelling in (card, card.replace("T", "10"))
        for mode in (_GAME, _BURN)
        for separator in (b"", b"\r\n", b"\n", b"\r", b" ")
    }


def _trim_noise(piece: bytes, events: list[ShoeEvent]) -> bytes:
    """Cut an overlong piece down. Cuts count from its start, so chunking cannot move them."""
    piece = piece.lstrip()
    while len(piece) > 2 * _LONGEST:
        events.append(Noise(piece[:_LONGEST].rstrip()))
        piece = piece[_LONGEST:].lstrip()
    return piece


class BeetekDecoder:
    def __init__(self, marks_burns: bool = True) -> None:
        self._marks_burns = marks_burns
        self._cards = _card_messages(marks_burns)
        self._pending = b""
        self._alarm_due = False

    def feed(self, data: bytes) -> list[ShoeEvent]:
        pieces = (self._pending + data).split(b">")
        rest = pieces.pop()
        try:
            events = list(map(self._cards.__getitem__, pieces))
            if events:
                self._alarm_due = False
        except KeyError:
            events = []
            for piece in pieces:
                if card := self._cards.get(piece):
                    events.append(card)
                    self._alarm_due = False
                else:
                    self._parse(piece, events)
        self._pending = _trim_noise(rest, events)
        return events

    def finish(self) -> list[ShoeEvent]:
        rest, self._pending, self._alarm_due = self._pending.rstrip(), b"", False
        return [Noise(rest, harmless=is_glitch(rest))] if rest else []

    def _parse(self, piece: bytes, events: list[ShoeEvent]) -> None:
        piece = _trim_noise(piece, events)
        message = _MESSAGE.search(piece)
        if message is None:
            events.append(Noise(piece + b">"))
            return
        if message.start():
            noise = piece[: message.start()].rstrip()
            events.append(Noise(noise, harmless=is_glitch(noise) or bool(_LOG_PREFIX.fullmatch(noise))))
        burn = self._marks_burns and _BURN in (message["mode"], message["alarm_mode"])
        if message["card"]:
            events.append(CardRead(parse_card(message["card"].decode()), burn))
            self._alarm_due = False
        elif message["mode"]:
            events.append(Unread("the shoe could not read the card", burn))
            self._alarm_due = True
        elif message["warning"]:
            events.append(Notice(f"warning {message['warning'].decode()}"))
        else:
            text = message["alarm"].decode().strip()
            if _NOT_READ.search(text):
                # The alarm is a card of its own unless the shoe has just reported that card passing.
                if not self._alarm_due:
                    events.append(Unread(f"the shoe raised the alarm {text}", burn))
                self._alarm_due = False
            events.append(Alarm(text))


class BeetekEncoder(Encoder):
    def card(self, card: Card, burn: bool = False) -> bytes:
        if card not in DECK:
            raise InputError(f"a beetek shoe cannot send {card!r}: give a rank and a suit, such as QC")
        return b"%s<Card:%s>\r\n" % (_BURN if burn else _GAME, card.encode())

    def unread(self, burn: bool = False) -> bytes:
        return (_BURN if burn else _GAME) + b"<Game>\r\n[Game]<Alarm:E3 Card Not Read>\r\n"


def _build(options: Mapping[str, str]) -> ShoeProtocol:
    mode = options.get("burn-mode", "burn")
    if mode not in _BURN_MODES:
        raise InputError(f"burn-mode is burn or game, not {mode!r}{did_you_mean(mode, _BURN_MODES)}")
    marks_burns = mode == "burn"
    decoder = partial(BeetekDecoder, marks_burns)
    return ShoeProtocol(
        "beetek",
        decoder,
        BeetekEncoder,
        marks_burns=marks_burns,
        options=options,
        reports_unread=True,
        confirmed="built on descriptions of integrators' parsers, with no manual, capture or real shoe",
    )


DRIVER = Driver(("burn-mode",), _build)
