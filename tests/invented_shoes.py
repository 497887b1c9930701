"""Seeded one-way shoe protocols, built from plain bytes with none of shoecert's encoders."""

import binascii
import random
import zlib
from functools import reduce
from operator import xor

from crccheck import crc

RANKS, SUITS = "A23456789TJQK", "SHDC"
SORTED = [rank + suit for suit in SUITS for rank in RANKS]
RANK_WORDS = [
    "Ace",
    "Two",
    "Three",
    "Four",
    "Five",
    "Six",
    "Seven",
    "Eight",
    "Nine",
    "Ten",
    "Jack",
    "Queen",
    "King",
]
SUIT_WORDS = ["Spades", "Hearts", "Diamonds", "Clubs"]

CHECKSUMS = [
    (1, lambda data: reduce(xor, data, 0)),
    (1, lambda data: reduce(xor, data, 0)),
    (1, lambda data: sum(data) % 256),
    (1, lambda data: sum(data) % 256),
    (1, lambda data: -sum(data) % 256),
    (1, lambda data: ~sum(data) % 256),  # No protocol file can name this one, or the next.
    (2, sum),
    (1, crc.Crc8Smbus.calc),
    (1, crc.Crc8MaximDow.calc),
    (2, lambda data: binascii.crc_hqx(data, 0)),
    (2, lambda data: binascii.crc_hqx(data, 0xFFFF)),
    (2, crc.Crc16Modbus.calc),
    (2, crc.Crc16Kermit.calc),
    (2, crc.Crc16Dnp.calc),
    (4, zlib.crc32),
]
NAMEABLE = [each for at, each in enumerate(CHECKSUMS) if at not in (5, 6)]


def shuffled(rng):
    return rng.sample(SORTED, len(SORTED))


def _numbers(rng, most):
    """A number for each card, and whether they follow rank and suit."""
    suits, first = rng.sample(range(4), 4), rng.randrange(2)
    rule = rng.choice(
        [
            lambda rank, suit: 13 * suit + rank + first,
            lambda rank, suit: 13 * suits[suit] + rank + first,
            lambda rank, suit: 4 * rank + suits[suit] + first,
            lambda rank, suit: (suits[suit] + first) << 4 | rank + 1,
            lambda rank, suit: (rank + 1) << 4 | suits[suit] + first,
            lambda rank, suit: 0x80 | suits[suit] << 4 | (rank or 13) + 1,
            None,
            None,
        ]
    )
    if rule is None:
        return rng.sample(range(rng.choice([52, most])), 52), False
    return [rule(rank, suit) for suit in range(4) for rank in range(13)], True


def _text_codes(rng):
    kind = rng.choice(["names", "names", "spelt", "number", "number", "pair", "tag"])
    places = [(rank, suit) for suit in range(4) for rank in range(13)]
    if kind in ("names", "spelt"):
        ranks, suits, join = [*RANKS[:9], rng.choice(["T", "10"]), *RANKS[10:]], SUITS, ""
        if kind == "spelt":
            ranks = rng.choice([ranks, ranks, RANK_WORDS, [f"{rank:02}" for rank in range(1, 14)]])
            suits = rng.choice([SUITS, SUITS, SUIT_WORDS, "♠♥♦♣"])
            join = rng.choice(["", "-", "/", " of "])
        order, case = rng.choice([1, 1, -1]), rng.choice([str, str, str.lower])
        return [case(join.join([ranks[rank], suits[suit]][::order])) for rank, suit in places], True
    if kind == "pair":
        form = rng.choice(["{0},{1}", "{1}-{0:02}", "R{0}S{1}", "{1}{0:X}"])
        return [form.format(rank + 1, suit + 1) for rank, suit in places], True
    if kind == "tag":
        return [f"{rng.getrandbits(32):08X}" for _ in places], False
    form = rng.choice(["d", "02d", "03d", "04d", "02X", "X", "04x"])
    numbers, regular = _numbers(rng, 256 if form.startswith("02") else 1000)
    return [format(number, form) for number in numbers], regular


def _binary_codes(rng):
    kind = rng.choice(["byte", "byte", "pair", "word"])
    if kind == "pair":
        order = rng.choice([1, -1])
        return [bytes([rank + 1, suit][::order]) for suit in range(4) for rank in range(13)], True
    numbers, regular = _numbers(rng, 256 if kind == "byte" else 1 << 16)
    order = rng.choice(["big", "little"])
    return [number.to_bytes(1 if kind == "byte" else 2, order) for number in numbers], regular


class InventedShoe:
    """`regular` says whether its codes follow rank and suit."""

    def __init__(self, seed):
        rng = self._rng = random.Random(seed)
        self.style = rng.choice(
            ["lines", "lines", "separated", "text frames", "binary", "binary", "binary", "bare"]
        )
        self._counter = None
        self._start = self._end = b""
        self._length, self._checksum = 0, None
        getattr(self, f"_invent_{self.style.replace(' ', '_')}")(rng)
        self.copies = rng.choice([1, 1, 2, 3]) if self._counter else 1
        framed = self.style != "bare"
        self._has_banner = framed and rng.random() < 0.25
        self._beats = framed and rng.random() < 0.25
        self._has_junk = rng.random() < 0.2 and self.style != "bare"
        self._restarts = rng.random() < 0.5
        self._sent = self._first = rng.choice([0, 1, rng.randrange(200)])

    def _invent_text(self, rng):
        codes, self.regular = _text_codes(rng)
        self.codes = [code.encode() for code in codes]
        prefix = rng.choice(["", "C", "CARD ", "CARD:", "$CRD,", "[Shoe1]<", "RD=", '{"card":"', "01 D "])
        suffix = {"[Shoe1]<": ">", '{"card":"': '"}'}.get(prefix) or rng.choice(["", "", " OK", ",0", "*"])
        form = prefix.replace("{", "{{") + "{code}" + suffix.replace("}", "}}")
        if rng.random() < 0.4:
            width, self._counter = rng.choice(
                [("d", 10**6), ("d", 10), ("02d", 100), ("04d", 10**4), ("02X", 256), ("04X", 1 << 16)]
            )
            number = f"{{number:{width}}}"
            form = rng.choice([f"{number} {form}", f"{form} #{number}", f"N{number}:{form}"])
        if rng.random() < 0.1:
            form = rng.choice(["{time} ", "2026-03-01T{time}Z "]) + form
        self._payload = lambda code, number: form.format(
            code=code.decode(), number=number, time=self._time()
        ).encode()
        self._banner = rng.choice([b"ACME SHOE V2.1", b"READY", b"BOOT 7"])
        self._beat = rng.choice(
            [lambda number: b"HB", lambda number: b"STATUS IDLE", lambda n: b"PING %d" % n]
        )

    def _time(self):
        seconds = 9 * 3600 + 2 * self._sent
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"

    def _invent_lines(self, rng):
        self._invent_text(rng)
        self._end = rng.choice([b"\r\n", b"\r\n", b"\r", b"\n", b"\n\r"])
        if rng.random() < 0.2:
            self._invent_checksum(rng, CHECKSUMS, in_hex=True)

    def _invent_separated(self, rng):
        self._invent_text(rng)
        self._start, self._end = rng.choice(
            [(b"", b";"), (b"", b"\t"), (b"", b"\0"), (b"(", b")"), (b"@", b"|")]
        )

    def _invent_text_frames(self, rng):
        self._invent_text(rng)
        self._start, self._end = (
            rng.choice([b"\x02", b"\x01", b"\xaa\x55"]),
            rng.choice([b"\x03", b"\x03\r\n"]),
        )
        self._length = rng.choice([0, 0, 1])
        if rng.random() < 0.7:
            self._invent_checksum(rng, NAMEABLE, in_hex=rng.random() < 0.4)
            self._after_end = self._end == b"\x03" and rng.random() < 0.3

    def _invent_binary(self, rng):
        self.codes, self.regular = _binary_codes(rng)
        self._start = rng.choice(
            [b"\x02", b"\x7e", b"\xaa", b"\xaa\x55", b"\xff\xff", rng.randbytes(1), rng.randbytes(2)]
        )
        self._end = rng.choice(
            [b"", b"", b"\x03", b"\x0d", b"\r\n", b"\x55", self._start[:1], rng.randbytes(2)]
        )
        self._length = rng.choice([0, 0, 1, 1, 2])
        self._order = rng.choice(["big", "little"])
        if rng.random() < 0.8:
            self._invent_checksum(rng, CHECKSUMS, in_hex=False)
        address, trailer = rng.choice([b"", b"", b"\x01", b"C", b"\x21\x10"]), rng.choice([b"", b"", b"\x01"])
        width, self._counter = rng.choice([(0, None), (0, None), (0, None), (1, 256), (1, 16), (2, 1 << 16)])
        order = rng.choice([1, -1])

        def payload(code, number):
            return (
                address
                + b"".join([(number % 256**width).to_bytes(width, self._order), code][::order])
                + trailer
            )

        self._payload = payload
        # Without a length, every frame has one size.
        idle = next(
            code
            for byte in (255, 254, 253, 252, 251, 250)
            if (code := bytes([byte]) * len(self.codes[0])) not in self.codes
        )
        self._beat = (lambda number: b"H") if self._length else (lambda number: payload(idle, number))
        self._banner = b"V1.20" if self._length else None

    def _invent_bare(self, rng):
        self.codes, self.regular = _binary_codes(rng)
        self._end = rng.choice([b"", b"\xff"])
        self._payload = lambda code, number: code

    def _invent_checksum(self, rng, choices, in_hex):
        self._checksum, self._in_hex = rng.choice(choices), in_hex
        self._order = getattr(self, "_order", None) or rng.choice(["big", "little"])
        self._covers_start, self._after_end = rng.random() < 0.25, False

    def _frame(self, payload):
        order = getattr(self, "_order", "big")
        body = (len(payload).to_bytes(self._length, order) if self._length else b"") + payload
        if self._checksum is None:
            return self._start + body + self._end
        size, checksum_of = self._checksum
        covered = self._start * self._covers_start + body + self._end * self._after_end
        checksum = checksum_of(covered).to_bytes(size, order)
        checksum = checksum.hex().upper().encode() if self._in_hex else checksum
        return self._start + body + (self._end + checksum if self._after_end else checksum + self._end)

    def _number(self):
        self._sent += 1
        return (self._sent - 1) % self._counter if self._counter else 0

    def message(self, card):
        return self._frame(self._payload(self.codes[SORTED.index(card)], self._number())) * self.copies

    def send(self, cards):
        """The cards, among any heartbeats."""
        parts = []
        for card in cards:
            if self._beats and self._rng.random() < 0.2:
                parts.append(self._frame(self._beat(self._number() if self._counter else self._sent)))
            parts.append(self.message(card))
        return b"".join(parts)

    def capture(self, cards):
        """A recording of its own, which may start with noise or a banner, and count from the start again."""
        if self._restarts:
            self._sent = self._first
        junk = self._rng.randbytes(self._rng.randint(1, 5)) if self._has_junk else b""
        banner = b""
        if self._has_banner:
            banner = self._frame(self._banner) if self._banner else b"SHOE V1.20\r\n"
        return junk + banner + self.send(cards)


def uart(data, sent_at, heard_at):
    """What a port at one baud rate makes of bytes sent at another, sampling each bit at its middle."""
    levels = [bit for byte in data for bit in (0, *((byte >> at) & 1 for at in range(8)), 1)]
    step, heard, time = sent_at / heard_at, bytearray(), 0.0

    def level(when):
        return levels[int(when)] if when < len(levels) else 1

    falls = [at for at, bit in enumerate(levels) if not bit and (at == 0 or levels[at - 1])]
    for fall in falls:
        if fall >= time:
            heard.append(sum(level(fall + (at + 1.5) * step) << at for at in range(8)))
            time = fall + 9.5 * step
    return bytes(heard)
