"""Learns which code or tag stands for which card, from a pack in a known order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from shoecert_drivers.shoes.base import CodeReader, Decoder, LineSettings, ShoeProtocol
from shoecert_drivers.shoes.captures import read_events
from shoecert_drivers.shoes.events import Gap, Notice, ShoeEvent, Unread
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

_NO_READ = ""
_POLL = 0.05
_AFTER_THE_LAST = 1.5
"""Seconds to listen on once the pack is complete: one read more means that the map is out of step."""


def _refusal(reason: str, advice: str = "Stack the pack again and draw one card at a time") -> InputError:
    return InputError(f"no map was written: {reason}. {advice}")


class Enrolment:
    """Pairs codes with the cards of `order`. A read that makes the pairing doubtful raises `InputError`."""

    def __init__(self, protocol: ShoeProtocol, order: Sequence[Card]) -> None:
        if protocol.raw_codes is None:
            raise InputError(
                f"{protocol.name} names its cards itself and needs no map: enrol barcode or rfid"
            )
        self._order, read_codes = order, protocol.raw_codes
        self._protocol = replace(protocol, decoder=lambda: _CodeDecoder(read_codes(), protocol.decoder()))
        self._first_seen: dict[str, int] = {}
        self._last: str | None = None
        self.count = 0

    def read_capture(self, path: Path) -> None:
        for event in chain.from_iterable(read_events(path, self._protocol)):
            if isinstance(event, Gap):
                raise _refusal(f"cards may be missing after card {self.count} ({event.reason})")
            self._take(event)

    def read_port(
        self,
        source: str,
        line: LineSettings,
        idle: float,
        on_open: Callable[[], object],
        tell: Callable[[str], object],
    ) -> None:
        """Read until the pack is through, or no card has come for `idle` seconds."""
        with ShoeListener(source, self._protocol, None, line=line) as listener:
            on_open()
            clock, deadline = listener.clock, idle
            while listener.connected and clock.seconds < deadline:
                for event in listener.poll(_POLL):
                    if isinstance(event, Gap) and not self._complete:
                        raise _refusal(
                            f"after card {self.count}, {event.reason}", "Check the cable and start again"
                        )
                    if code := self._take(event):
                        tell(f"{self.count} of {len(self._order)}: {self._order[self.count - 1]} is {code}")
                        deadline = clock.seconds + (min(idle, _AFTER_THE_LAST) if self._complete else idle)

    def card_map(self) -> dict[str, Card]:
        if not self.count:
            raise _refusal(
                f"no {self._protocol.name} code was read", "Check the port, the protocol and the baud rate"
            )
        if not self._complete:
            raise _refusal(
                f"only {self.count} of {len(self._order)} cards were read, "
                "and every card after a missed one would get the wrong value"
            )
        return {code: self._order[position - 1] for code, position in self._first_seen.items()}

    @property
    def _complete(self) -> bool:
        return self.count == len(self._order)

    def _take(self, event: ShoeEvent) -> str | None:
        """The code of the next card. None for any other event, and for a tag that repeats while its card is near."""
        tagged = self._protocol.tags_each_card
        if not isinstance(event, Notice) or (tagged and event.text == self._last):
            return None
        code = event.text
        if self._complete:
            raise _refusal(
                f"another card came after the last of {self.count}",
                "Check --decks, take out jokers, and draw one card at a time",
            )
        self._last, self.count = code, self.count + 1
        card = self._order[self.count - 1]
        here = f"card {self.count} ({card})"
        if code == _NO_READ:
            raise _refusal(f"{here} could not be read", "Clean or replace it, and start again")
        first = self._first_seen.setdefault(code, self.count)
        if first != self.count and (tagged or self._order[first - 1] != card):
            kind = "tag" if tagged else "code"
            raise _refusal(
                f"{kind} {code[:40]!r} was read for card {first} ({self._order[first - 1]}) and {here}"
            )
        return code


class _CodeDecoder:
    """Gives each code as a notice. A no-read shows where the decoder has an unread card and there is no code."""

    def __init__(self, reader: CodeReader, decoder: Decoder) -> None:
        self._reader, self._decoder = reader, decoder

    def feed(self, data: bytes) -> list[ShoeEvent]:
        codes: list[str] = []
        for at in range(len(data)):
            byte = data[at : at + 1]
            unread = [_NO_READ for event in self._decoder.feed(byte) if isinstance(event, Unread)]
            codes += self._reader.feed(byte) or unread
        return [Notice(code) for code in codes]

    def finish(self) -> list[ShoeEvent]:
        return []
