"""Private drivers, which other packages install as entry points."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint

from shoecert_engine.cards import POINTS

from ..plug_ins import SHOES, find_plug_in, guarded
from .base import Decoder, Driver, Host, Received, Receiver, ShoeProtocol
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
        if protocol.host is not None:
            _check_host(protocol.host)
    # A journal is read again by this name and these options, whatever the driver sets.
    decoder = partial(_GuardedDecoder, entry, protocol)
    host = protocol.host
    if host and host.receiver:
        host = replace(host, receiver=partial(_GuardedReceiver, entry, host.receiver))
    return replace(protocol, name=entry.name.lower(), options=options, decoder=decoder, host=host)


def _check_host(host: Host) -> None:
    if not (isinstance(host, Host) and isinstance(host.poll, bytes) and 0 < host.poll_seconds < math.inf):
        raise TypeError("its host is not a Host with a poll in bytes and poll_seconds above 0")
    if (host.acknowledges or host.asks_again) and host.receiver is None:
        raise TypeError("its host answers messages, and has no receiver to find them")


class _GuardedReceiver:
    def __init__(self, entry: EntryPoint, receiver: Callable[[], Receiver]) -> None:
        self._entry = entry
        with guarded(entry):
            self._receiver = receiver()

    def feed(self, data: bytes) -> list[Received]:
        with guarded(self._entry):
            return _checked_messages(self._receiver.feed(data))

    def quiet(self) -> list[Received]:
        with guarded(self._entry):
            return _checked_messages(self._receiver.quiet())


def _checked_messages(messages: list[Received]) -> list[Received]:
    messages = list(messages)
    for each in messages:
        if not isinstance(each, Received) or {type(each.message), type(each.ack), type(each.nak)} != {bytes}:
            raise TypeError(f"its receiver gave {each!r:.60}, which is no Received with bytes in it")
    return messages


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
