"""Finds the shoe drivers and log readers that other packages install as entry points."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import EntryPoint, entry_points

from shoecert_engine.errors import InputError

from .text import printable

SHOES, LOG_READERS = "shoecert.shoes", "shoecert.log_readers"
_KINDS = {SHOES: "shoe protocol", LOG_READERS: "log format"}


def plug_in_names(group: str) -> set[str]:
    return {entry.name.lower() for entry in entry_points(group=group)}


def find_plug_in(group: str, name: str) -> EntryPoint | None:
    entries = [entry for entry in entry_points(group=group) if entry.name.lower() == name.lower()]
    if len({entry.value for entry in entries}) > 1:
        packages = " and ".join(sorted(map(_package, entries)))
        raise InputError(f"{_KINDS[group]} {name} is installed by {packages}: uninstall all but one")
    return entries[0] if entries else None


@contextmanager
def guarded(entry: EntryPoint) -> Iterator[None]:
    """A plug-in's own failure must not look like a fault of the table, the shoe or shoecert."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(
            f"the plug-in for {_KINDS[entry.group]} {entry.name} failed ({type(error).__name__}: "
            f"{printable(str(error))}): fix, upgrade or uninstall the package {_package(entry)}"
        ) from error


def _package(entry: EntryPoint) -> str:
    return printable(entry.dist.name if entry.dist else entry.value)
