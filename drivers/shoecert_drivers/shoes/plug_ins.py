"""Private drivers, which other packages install as entry points."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint, entry_points

from shoecert_engine.cards import POINTS
from shoecert_engine.errors import InputError

from ..text import printable
from .base import Decoder, Driver, ShoeProtocol
from .events import CardRead, Gap, ShoeEvent

GROUP = "shoecert.shoes"


def plug_in_names() -> set[str]:
    return {entry.name.lower() for entry in entry_points(group=GROUP)}


def plug_in_driver(name: str) -> Driver | None:
    entries = [entry for entry in entry_points(group=GROUP) if entry.name.lower() == name.lower()]
    if not entries:
        return None
    if len({entry.value for entry in entries}) > 1:
        packages = " and ".join(sorted(map(_package, entries)))
        raise InputError(f"shoe protocol {name} is installed by {packages}: uninstall all but one")
    entry = entries[0]
    with _blamed(entry):
        driver = entry.load()
        if not isinstance(driver, Driver):
            raise TypeError(f"{entry.value} is not a shoecert_drivers.shoes.base.Driver")
    return Driver(driver.options, partial(_build, entry, driver))


def _package(entry: EntryPoint) -> str:
    return printable(entry.dist.name if entry.dist else entry.value)


@contextmanager
def _blamed(entry: EntryPoint) -> Iterator[None]:
    """A plug-in's own failure must not look like a fault of the shoe, or of shoecert."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(
            f"the driver for shoe protocol {entry.name} is broken ({type(error).__name__}: "
            f"{printable(str(error))}): mend, upgrade or uninstall the package {_package(entry)}"
        ) from error


def _build(entry: EntryPoint, driver: Driver, options: Mapping[str, str]) -> ShoeProtocol:
    with _blamed(entry):
        protocol = driver.build(options)
        if not isinstance(protocol, ShoeProtocol):
            raise TypeError("its build function did not return a ShoeProtocol")
    # A journal is read again by this name and these options, whatever the driver says of itself.
    decoder = partial(_GuardedDecoder, entry, protocol)
    return replace(protocol, name=entry.name.lower(), options=options, decoder=decoder)


class _GuardedDecoder:
    def __init__(self, entry: EntryPoint, protocol: ShoeProtocol) -> None:
        self._entry = entry
        with _blamed(entry):
            self._decoder: Decoder = protocol.decoder()

    def feed(self, data: bytes) -> list[ShoeEvent]:
        with _blamed(self._entry):
            return _checked(self._decoder.feed(data))

    def finish(self) -> list[ShoeEvent]:
        with _blamed(self._entry):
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
