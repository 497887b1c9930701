"""The harness as a table's card shoe."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import ShoeProtocol
from shoecert_drivers.tables.link import TableLost
from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from .session import PlayedShoe

AUTO = "auto"


@contextmanager
def played_shoe(port: str, protocol: ShoeProtocol, timeout: float) -> Iterator[PlayedShoe]:
    """`auto` makes a port for a table on this machine; anything else is a port wired to the table."""
    if port == AUTO:
        with EmulatedShoe(protocol) as shoe:
            yield _playing(shoe.source, protocol, shoe.send)
        return
    import serial

    line = protocol.line
    try:
        wire = serial.serial_for_url(port, line.baud, line.bits, line.parity, line.stop)
    except (OSError, ValueError) as error:
        raise InputError(f"--play-shoe {port} cannot be opened ({error}): check the port's name") from None
    with wire:
        if not port.startswith("rfc2217"):
            wire.write_timeout = timeout
        yield _playing(None, protocol, wire.write)


def _playing(port: str | None, protocol: ShoeProtocol, write: Callable[[bytes], object]) -> PlayedShoe:
    encoder = protocol.encoder()

    def send(cards: Sequence[Card]) -> None:
        try:
            write(b"".join(encoder.card(card) for card in cards) + encoder.flush())
        except OSError as error:
            raise TableLost(f"the table did not take its cards from the serial line ({error})") from None

    return PlayedShoe({"port": port, "protocol": protocol.name}, send)
