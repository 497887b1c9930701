"""The registry of shoe protocols."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.metadata import EntryPoint
from pathlib import Path
from types import MappingProxyType

from shoecert_drivers.plug_ins import SHOES, find_plug_in, guarded
from shoecert_engine.cards import POINTS
from shoecert_engine.errors import InputError, NotInstalled, did_you_mean

from .base import Decoder, Driver, Encoder, LineSettings, ShoeProtocol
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


__all__ = ["Decoder", "Encoder", "LineSettings", "ShoeProtocol", "load_protocol", "protocol_names"]

# Each has a module of its name with a `DRIVER`, which is imported only when it is asked for.
_DRIVERS = ("angel-eye", "barcode", "beetek", "rfid")


def protocol_names() -> list[str]:
    """The built-in protocols and the installed plug-ins, none of which is imported for this."""
    from ..plug_ins import SHOES, plug_in_names

    return sorted({*_DRIVERS, *plug_in_names(SHOES)})


def load_protocol(name: str, options: Mapping[str, str] = MappingProxyType({})) -> ShoeProtocol:
    """`name` is a built-in protocol, a plug-in's entry point, or the path of a TOML file."""
    driver = _find_driver(name)
    for option in options:
        if option not in driver.options:
            hint, taken = did_you_mean(option, driver.options), ", ".join(driver.options) or "none"
            raise InputError(f"protocol {name} has no option {option!r}{hint}: it takes {taken}")
    return driver.build(dict(options))


def _find_driver(name: str) -> Driver:
    if name.lower() in _DRIVERS:
        driver: Driver = import_module(f".{name.lower().replace('-', '_')}", __package__).DRIVER
        return driver
    if name.lower().endswith(".toml") or "/" in name or "\\" in name:
        from .line_protocol import file_driver

        return file_driver(Path(name))
    from .protocols import plug_in_driver

    if plugged_in := plug_in_driver(name):
        return plugged_in
    names = protocol_names()
    raise NotInstalled(
        f"there is no shoe protocol {name!r}{did_you_mean(name, names)}: "
        f"the protocols are {', '.join(names)}, or the path of a .toml protocol file"
    )
