"""Deals a pack from the emulated shoe, to a reader or into a file."""

import io
import time
from collections.abc import Sequence
from pathlib import Path

from shoecert_drivers.shoes.base import ShoeProtocol
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.firmware import Firmware
from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

FAST = 4.0
"""Draws count as fast from this many cards a second."""

# A reader that tries one baud rate after another closes the port for a moment, and has not left.
_REOPEN = 1.0
_RECONNECT = 30.0
_LOOK_EVERY = 52


def check_sendable(protocol: ShoeProtocol, cards: Sequence[Card]) -> None:
    """Refuse a card that the protocol's map lacks before anyone waits for it."""
    encoder = protocol.encoder()
    for card in dict.fromkeys(cards):
        encoder.card(card)


def deal(shoe: EmulatedShoe, cards: Sequence[Card], rate: float | None) -> int:
    """Deal to a reader that is there, and give how many cards were drawn before it left."""
    grace = _RECONNECT if "disconnect" in shoe.faults else _REOPEN
    fast, drawn = rate is None or rate >= FAST, 0
    try:
        for card in cards:
            if rate is not None and drawn:
                time.sleep(1 / rate)
            if (rate is not None or drawn % _LOOK_EVERY == 0) and not shoe.wait_for_reader(grace):
                return drawn
            shoe.draw(card, fast=fast)
            drawn += 1
        shoe.flush()
        shoe.idle()
    except ConnectionError:
        pass
    return drawn


def wait_until_reader_leaves(shoe: EmulatedShoe) -> None:
    while shoe.wait_for_reader(_REOPEN):
        time.sleep(0.05)


def write_dump(
    path: Path, protocol: ShoeProtocol, cards: Sequence[Card], faults: Sequence[str], seed: int
) -> Firmware:
    dump = io.BytesIO()
    firmware = Firmware(protocol, dump.write, faults=faults, seed=seed)
    if "disconnect" in firmware.faults:
        raise InputError("a raw dump cannot hold a disconnect: leave out --to, or use the fault drop")
    for card in cards:
        firmware.draw(card, fast=True)
    firmware.flush()
    firmware.idle()
    try:
        with path.open("xb") as file:
            file.write(dump.getbuffer())
    except FileExistsError:
        raise InputError(f"{path} exists, and is never overwritten: give --to a new name") from None
    return firmware
