"""Angel Eye baccarat shoes: numbered, checksummed frames that give each card at once or after its round."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial

from shoecert_engine.cards import POINTS, RANKS, Card
from shoecert_engine.errors import InputError, did_you_mean

from .angel_eye_order import DrawOrder
from .base import Driver, Encoder, LineSettings, ShoeProtocol
from .events import BAD_CHECKSUM, Alarm, Gap, Noise, Notice, Restart, ShoeEvent
from .frames import Framer, is_damaged_copy, xor_digits

# A `05` before the start of an answer is the code of the refusal before it.
_FRAME = rb"\x05(?![\x02\x06\x15])[^\x03\x05]{2,64}\x03[^\x05]{2}"
# The shoe's answers to a table's computer. A frame with a damaged first byte is none: it has a payload that
# is not text, or is a power-up or standby, or has more after it than the start of another message.
_ANSWER = re.compile(
    rb"(?:\x06|\x15.|\x02(?![0-9][SP]\x03)[\t\r\n\x20-\x7e]{1,128}\x03[0-9A-Fa-f]{2})(?![^\x02\x05\x06\x15])",
    re.DOTALL,
)
_LONGEST = 133
_MODES = ("late", "immediate")
_FORCED_END = 0x70
_OVERDRAW = 2
_COPIES = 3
_WITHHELD = 0x80
_PLAYER, _BANKER, _BURN = 0x80, 0x90, 0xA0
_UNREADABLE = 0x81
_CARDS = {
    0x80 | suit_code << 4 | rank_code: rank + suit
    for suit_code, suit in enumerate("DCSH", 1)
    for rank_code, rank in enumerate(RANKS, 1)
}
_CARD_BYTES = {card: byte for byte, card in _CARDS.items()}
_CARD_FRAMES = {
    "D": DrawOrder.draw,
    "I": DrawOrder.disclose,
    "d": DrawOrder.overdraw,
    "i": DrawOrder.disclose_overdraw,
    "R": DrawOrder.reuse,
}
_PAYLOAD_SIZES = dict.fromkeys(_CARD_FRAMES, 2) | dict.fromkeys("GEe", 1) | dict.fromkeys("SP", 0)
_NOTICES = {"C": "cut card", "L": "lock", "M": "preset"}
_ERRORS = {
    1: "card not read",
    2: "overdraw",
    3: "button",
    4: "card pushed back",
    5: "card pushed back",
    6: "bad card code",
    7: "timeout",
}


@lru_cache(maxsize=8192)
def _parse(frame: bytes) -> tuple[int, str, bytes] | Noise:
    if xor_digits(frame[1:-2]) != frame[-2:]:
        return Noise(frame, BAD_CHECKSUM)
    number, kind, payload = frame[1:2], frame[2:3], frame[3:-3]
    if not (number.isdigit() and kind.isalpha()):
        return Noise(frame)
    if _PAYLOAD_SIZES.get(kind.decode(), len(payload)) != len(payload):
        return Noise(frame)
    return int(number), kind.decode(), payload


def _is_harmless(noise: bytes, before: bytes, after: bytes) -> bool:
    """The framer asks only of noise that is too short for nine frames, after which the numbers repeat."""
    if (
        before
        and after
        and after[2:3] != b"S"
        and (after == before or int(after[1:2]) == int(before[1:2]) % 9 + 1)
    ):
        return True
    return is_damaged_copy(noise, before, after)


class AngelEyeDecoder:
    def __init__(self) -> None:
        self._framer = Framer(_FRAME, _LONGEST, _parse, _is_harmless, _ANSWER)
        self._events: list[ShoeEvent] = []
        self._order = DrawOrder(self._events)
        self._last: tuple[int, str, bytes] | None = None
        self._power_up_copies = 0
        self._due: int | None = None

    def feed(self, data: bytes) -> list[ShoeEvent]:
        for part in self._framer.feed(data):
            if isinstance(part, Noise):
                self._events.append(part)
                continue
            (number, kind, payload), copies = part
            if kind == "S":
                self._power_up(copies)
            elif part[0] != self._last:
                self._power_up_copies = 0
                if self._due not in (None, number):
                    reason = f"sequence number {number} came where {self._due} was due"
                    self._order.gap(Gap(reason, sequence=True))
                self._act(kind, payload)
            self._last, self._due = part[0], number % 9 + 1
        return self._take()

    def finish(self) -> list[ShoeEvent]:
        self._order.give_up("the stream ended or broke before the shoe disclosed the card")
        self._events += self._framer.finish()
        # Frames missed while the link is down are no fault of the shoe's numbering.
        self._due, self._power_up_copies = None, 0
        return self._take()

    def _power_up(self, copies: int) -> None:
        # Two power-ups in a row send the same frame, so only the count of copies tells them apart.
        for _ in range(copies):
            if not self._power_up_copies:
                self._order.restart()
                self._events.append(Restart())
            self._power_up_copies = (self._power_up_copies + 1) % _COPIES

    def _act(self, kind: str, payload: bytes) -> None:
        if act := _CARD_FRAMES.get(kind):
            act(self._order, payload[0], _CARDS.get(payload[1]))
        elif kind == "G" and payload[0] & _FORCED_END == _FORCED_END:
            self._events.append(Notice("the round was ended by force"))
            self._order.end_round("the round was ended by force before the shoe disclosed the card")
        elif kind == "G":
            self._order.end_round()
        elif kind in "Ee":
            code = payload[0] & 0x3F
            text = f"error {code}: {_ERRORS.get(code, 'unknown')}"
            self._events.append(
                Alarm(text, harmless=code == _OVERDRAW) if kind == "E" else Notice(f"cleared {text}")
            )
        elif kind != "P":
            name = _NOTICES.get(kind, f"frame of unknown type {kind}")
            self._events.append(Notice(f"{name} {payload.hex(' ')}".strip()))

    def _take(self) -> list[ShoeEvent]:
        events = self._events.copy()
        self._events.clear()
        return events


@lru_cache(maxsize=8192)
def _copies(number: int, kind: bytes, payload: bytes, corrupted: bool) -> bytes:
    body = b"%d%s%s\x03" % (number, kind, payload)
    return (b"\x05" + body + xor_digits(body + b"\x01" if corrupted else body)) * _COPIES


# For each banker total, the player's third cards against which the banker draws.
_BANKER_DRAWS = (*[range(10)] * 3, (*range(8), 9), range(2, 8), range(4, 8), range(6, 8), (), (), ())


def _next_position(player: list[int], banker: list[int]) -> int | None:
    """Where baccarat deals next, given each hand's points, or None if the round is complete."""
    if len(banker) < 2:
        return _BANKER + len(player) if len(player) > len(banker) else _PLAYER + len(player) + 1
    player_total, banker_total = sum(player[:2]) % 10, sum(banker) % 10
    if len(banker) == 3 or max(player_total, banker_total) >= 8:
        return None
    if len(player) == 3:
        return _BANKER + 3 if player[2] in _BANKER_DRAWS[banker_total] else None
    if player_total <= 5:
        return _PLAYER + 3
    return _BANKER + 3 if banker_total <= 5 else None


def round_length(cards: Iterable[Card]) -> int:
    """How many of these cards a round of baccarat takes."""
    player, banker, shoe = list[int](), list[int](), iter(cards)
    while position := _next_position(player, banker):
        (banker if position > _BANKER else player).append(POINTS[next(shoe)] % 10)
    return len(player) + len(banker)


class AngelEyeEncoder(Encoder):
    """Deals the cards as baccarat rounds, each disclosed when it is complete or flushed, unless `immediate`."""

    def __init__(self, immediate: bool = False) -> None:
        self._immediate = immediate
        self._number = 0
        self._new_round()

    def card(self, card: Card, burn: bool = False) -> bytes:
        return self._draw(self._byte(card), burn)

    def unread(self, burn: bool = False) -> bytes:
        return self._draw(_WITHHELD, burn)

    def corrupt(self, card: Card) -> bytes:
        """Corrupts both the draw and its later disclosure."""
        return self._draw(self._byte(card), False, corrupted=True)

    def flush(self) -> bytes:
        if not self._player:
            return b""
        data = b"".join([self._frame(b"I", *drawn) for drawn in self._undisclosed])
        lead = sum(self._player) % 10 - sum(self._banker) % 10
        self._new_round()
        return data + self._frame(b"G", bytes([0x90 if lead > 0 else 0xC0 if lead else 0xA0]))

    def restart(self) -> bytes:
        """As on a real shoe, the cards of an unfinished round are never disclosed."""
        self._number = 0
        self._new_round()
        return _copies(0, b"S", b"", False)

    def skip(self) -> None:
        self._number = self._number % 9 + 1

    def _new_round(self) -> None:
        self._player: list[int] = []
        self._banker: list[int] = []
        self._undisclosed: list[tuple[bytes, bool]] = []
        self._position = _PLAYER + 1

    def _byte(self, card: Card) -> int:
        if card not in _CARD_BYTES:
            raise InputError(f"an angel-eye shoe cannot send {card!r}: give a rank and a suit, such as QC")
        return _CARD_BYTES[card]

    def _draw(self, byte: int, burn: bool, corrupted: bool = False) -> bytes:
        payload = bytes([_BURN, byte] if burn else [self._position, byte if self._immediate else _WITHHELD])
        data = self._frame(b"D", payload, corrupted)
        if byte == _WITHHELD:
            data += self._frame(b"E", bytes([_UNREADABLE])) + self._frame(b"e", bytes([_UNREADABLE]))
        if burn:
            return data + self._frame(b"I", payload) if byte == _WITHHELD else data
        if not self._immediate:
            self._undisclosed.append((bytes([self._position, byte]), corrupted))
        hand = self._banker if self._position > _BANKER else self._player
        hand.append(POINTS[_CARDS[byte]] % 10 if byte in _CARDS else 0)
        position = _next_position(self._player, self._banker)
        if position is None:
            return data + self.flush()
        self._position = position
        return data

    def _frame(self, kind: bytes, payload: bytes, corrupted: bool = False) -> bytes:
        self.skip()
        return _copies(self._number, kind, payload, corrupted)


def _build(options: Mapping[str, str]) -> ShoeProtocol:
    """The mode is the emulator's: the decoder reads both, and in both the tech must deal baccarat rounds."""
    mode = options.get("mode", "late")
    if mode not in _MODES:
        raise InputError(f"mode is late or immediate, not {mode!r}{did_you_mean(mode, _MODES)}")
    return ShoeProtocol(
        "angel-eye",
        AngelEyeDecoder,
        partial(AngelEyeEncoder, mode == "immediate"),
        LineSettings(4800),
        marks_burns=True,
        options=options,
        checksums=True,
        sequenced=True,
        reports_unread=True,
        announces_restart=True,
        discloses_late=True,
        confirmed="decodes one capture of 89 cards, with no manual or real shoe",
    )


DRIVER = Driver(("mode",), _build)
