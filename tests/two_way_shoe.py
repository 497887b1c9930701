"""A two-way shoe on a pty, written apart from the product's emulator and encoders."""

import binascii
import os
import select
import threading
from collections import deque
from contextlib import suppress

ACK, NAK, POLL = b"\x06", b"\x15", b"\x05"
FILE = """
pattern = 'C(?P<code>..)'
ignore = 'IDLE'
[frame]
start = "AA 55"
length_bytes = 1
checksum = "crc-16/xmodem"
[host]
"""
ANSWERS, POLLS = 'ack = "06"\nnak = "15"\n', 'poll = "05"\npoll_seconds = 0.005\n'


def frame(payload, damage=0):
    body = bytes([len(payload)]) + payload
    return b"\xaa\x55" + body + (binascii.crc_hqx(body, 0) ^ damage).to_bytes(2)


class TwoWayShoe:
    """It has no timer: all that it sends answers a draw or a byte of the host's."""

    def __init__(self, *, waits=True, polled=False, damaged=(), faults=()):
        import tty  # Windows has none.

        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        self.source, self.heard = os.ttyname(self._slave), b""
        self._waits, self._polled, self._damaged, self._faults = waits, polled, set(damaged), faults
        self._cards, self._unanswered = deque(), False
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._listen)

    def draw(self, cards):
        with self._lock:
            self._cards += cards
            self._offer(asked=not self._polled)

    def _offer(self, asked):
        if not asked or self._unanswered:
            return
        if not self._cards:
            if self._polled:
                # In two writes, as a serial line would deliver it.
                for half in (frame(b"IDLE")[:4], frame(b"IDLE")[4:]):
                    os.write(self._master, half)
            return
        card = self._cards[0]
        os.write(self._master, frame(b"C" + card.encode(), card in self._damaged))
        self._damaged.discard(card)
        self._unanswered = self._waits
        if not self._waits:
            self._done_with(card)

    def _done_with(self, card):
        if ("repeats", card) in self._faults:
            self._faults = ()
        else:
            self._cards.popleft()

    def _hear(self, byte):
        self.heard += byte
        if byte in (ACK, NAK) and self._unanswered:
            self._unanswered = False
            if byte == ACK or "ignores-nak" in self._faults:
                self._done_with(self._cards[0])
        self._offer(asked=byte == POLL if self._polled else True)

    def _listen(self):
        while True:
            last = self._closed.is_set()
            if select.select([self._master], [], [], 0.01)[0]:
                with self._lock, suppress(OSError):
                    self._hear(os.read(self._master, 1))
            elif last:
                return

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._thread.join()
        os.close(self._master)
        os.close(self._slave)
