"""Private drivers, which other packages install as entry points."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint

from shoecert_engine.cards import POINTS

from ..plug_ins import SHOES, find_plug_in, guarded
from .base import Decoder, Driver, ShoeProtocol
from .events import CardRead, Gap, ShoeEvent


def plug_in_driver(name: str) -> Driver | None:
    if (entry := find_plug_in(SHOES, name)) is None:
        return None
    with guarded(entry):
        driver = entry.load()
        if not isinstance(driver, Driver):
            raise TypeError(f"{entry.value} is not a shoecert_drivers.shoes.base.Driver")
    return Driver(driver.options, partial(_build, entry, driver))


def _build(entry: EntryPoint, driver: Driver, options: Mapping[str, str]) -> ShoeProtocol:
    with guarded(entry):
        protocol = driver.build(options)
        if not isinstance(protocol, ShoeProtocol):
            raise TypeError("its build function did not return a ShoeProtocol")
    # A journal is read again by this name and these options, whatever the driver sets.
    decoder = partial(_GuardedDecoder, entry, protocol)
    return replace(protocol, name=entry.name.lower(), options=options, decoder=decoder)


class _GuardedDecoder:
    def __init__(self, entry: EntryPoint, protocol: ShoeProtocol) -> None:
        self._entry = entry
        with guarded(entry):
            self._decoder: Decoder = protocol.decoder()

    def feed(self, data: bytes) -> list[ShoeEvent]:
        with guarded(self._entry):
            return _checked(self._decoder.feed(data))

    def finish(self) -> list[ShoeEvent]:
        with guarded(self._entry):
            return _checked(self._decoder.finish())


def _checked(events: list[ShoeEvent]) -> list[ShoeEvent]:
    events = list(events)
    for event in events:
        if not isinstance(event, ShoeEvent) or (isinstance(event, CardRead) and event.card not in POINTS):
            raise TypeError(f"its decoder gave {event!r:.60}, which is no shoe event or no card")
    # A plug-in written for 0.1.0 marks a gap in the numbering by this first word alone.
    return [
        replace(event, sequence=True)
        if isinstance(event, Gap) and event.reason.startswith("sequence")
        else event
        for event in events
    ]
