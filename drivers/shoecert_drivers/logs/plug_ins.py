"""Log readers that other packages install as entry points."""

from collections.abc import Iterator
from importlib.metadata import entry_points
from pathlib import Path

from shoecert_engine.errors import InputError, NotInstalled, did_you_mean

from .formats import BUILT_IN
from .records import BadRecord, RawRound

GROUP = "shoecert.log_readers"


def read_by_plug_in(name: str, path: Path) -> Iterator[RawRound]:
    installed = entry_points(group=GROUP)
    entries = [entry for entry in installed if entry.name.lower() == name]
    if not entries:
        names = [*BUILT_IN, *sorted(installed.names)]
        raise NotInstalled(
            f"{name[:40]!r} is not a log format{did_you_mean(name, names)}: give one of {', '.join(names)}"
        )
    packages = " and ".join(sorted(entry.dist.name if entry.dist else entry.value for entry in entries))
    if len({entry.value for entry in entries}) > 1:
        raise InputError(f"log format {name} is installed by {packages}: uninstall all but one")
    try:
        for raw in entries[0].load()(path):
            match raw:
                case BadRecord() | (str(), str() | dict()):
                    yield raw if isinstance(raw, BadRecord) else (raw[0], raw[1])
                case _:
                    raise TypeError(f"it gave {raw!r:.60}, which is no (source, round) and no BadRecord")
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        # A plug-in's own failure must not look like a fault of the table, or of shoecert.
        raise InputError(
            f"the log reader {name} failed ({type(error).__name__}: {error}): report it to the makers of {packages}"
        ) from None
