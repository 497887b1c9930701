"""The table's end of a shoe's serial line."""

import time

from shoecert_engine.errors import InputError

from ..shoes.base import ShoeProtocol
from ..shoes.events import CardRead, Noise, ShoeEvent, Unread, count_cards
from ..shoes.port import LinkDown, Port

_TIMEOUT = 5.0


class ShoeFeed:
    def __init__(self, source: str, protocol: ShoeProtocol) -> None:
        self._decoder = protocol.decoder()
        self._port = Port(source, protocol.line)

    def take(self, count: int) -> list[str]:
        """The next `count` cards but for burns. All are read even if one is bad, to stay in step."""
        events: list[ShoeEvent] = []
        taken, last_card = 0, time.monotonic()
        while taken < count:
            try:
                # A card takes at least a byte, so a read this short cannot run past the last card.
                new = self._decoder.feed(self._port.read(count - taken))
            except LinkDown as error:
                raise InputError(f"the shoe's line went down after {taken} cards ({error})") from None
            events += new
            if cards := count_cards(new):
                taken, last_card = taken + cards, time.monotonic()
            elif time.monotonic() - last_card > _TIMEOUT:
                raise InputError(f"the shoe sent {taken} of {count} cards: check its cable and protocol")
        if any(isinstance(event, (Unread, Noise)) for event in events):
            raise InputError("a card from the shoe could not be read: check its cable and protocol")
        return [str(event.card) for event in events if isinstance(event, CardRead) and not event.burn]

    def close(self) -> None:
        self._port.close()
