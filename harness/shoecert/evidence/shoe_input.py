"""Brings a shoe's stream, live or recorded, into a run's folder."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationInfo, model_validator

from shoecert.core.reasons import Reason, blocking
from shoecert.core.result import Input
from shoecert_drivers.shoes.captures import locate_cards, read_start
from shoecert_drivers.shoes.detect import diagnose
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_drivers.shoes.port import line_settings
from shoecert_drivers.shoes.protocols import ShoeProtocol, load_protocol, protocol_names
from shoecert_drivers.shoes.sources import describe_capture, is_live, read_events, record_shoe
from shoecert_engine.errors import InputError

from .folder import EvidenceFolder
from .manifest import InFolder, check_in_folder

NO_BYTES = blocking(
    "no-bytes",
    "The shoe sent no bytes at all.",
    "Check its power, the cable and the port, and that cards were drawn.",
)


@dataclass(frozen=True)
class ShoeSource:
    """A port or a capture, as the user names it."""

    source: str
    protocol: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    baud: int | None = None
    count: int | None = None
    idle: float | None = None
    declared: str | None = None
    on_open: Callable[[], object] | None = None
    """Called when a live port is open and cards may be drawn."""
    line: str | None = None
    """Data bits, parity and stop bits, such as `8N1`."""
    listen_only: bool = False
    on_events: Callable[[list[ShoeEvent]], object] | None = None
    """Given a live port's events as they come."""
    until: Callable[[], bool] | None = None
    """Asked at each poll of a live port: true ends the recording."""
    interrupt_ends: bool = False
    """Whether Ctrl-C is a normal end of the recording."""
    on_poll: Callable[[ShoeListener], object] | None = None
    """Called after each poll of a live port, and after `on_events`."""
    awaited: bool = False
    """It is a port that a watch waits for, if it cannot be opened yet."""

    @property
    def is_live(self) -> bool:
        return self.awaited or is_live(self.source)

    def listener(self, protocol: ShoeProtocol) -> ShoeListener:
        line = line_settings(protocol.line, self.baud, self.line)
        return ShoeListener(
            self.source, protocol, None, line=line, listen_only=self.listen_only, awaited=self.awaited
        )

    def record(self, protocol: ShoeProtocol, journal: Path | None) -> None:
        """Listen on a live port to the end that the fields set."""
        record_shoe(
            self.source,
            protocol,
            journal,
            count=self.count,
            idle=self.idle,
            baud=self.baud,
            declared=self.declared or "undeclared",
            on_open=self.on_open,
            line=self.line,
            listen_only=self.listen_only,
            on_events=self.on_events,
            on_poll=self.on_poll,
            until=self.until,
            interrupt_ends=self.interrupt_ends,
        )


class ShoeCapture(BaseModel):
    """A recorded stream, and all that is needed to decode it. Paths are relative to the run's folder."""

    file: InFolder
    protocol: str
    options: dict[str, str] = {}
    file_options: list[str] = []
    """The options whose values are paths."""
    protocol_is_file: bool = False
    described: Input

    @model_validator(mode="after")
    def _names_only_its_own_files(self, info: ValidationInfo) -> Self:
        files = [self.options.get(option, "") for option in self.file_options]
        if self.options.get("map", "emulator") != "emulator":
            files.append(self.options["map"])
        if (
            self.protocol_is_file
            or self.protocol.lower().endswith(".toml")
            or set(self.protocol) & set("/\\")
        ):
            files.append(self.protocol)
        for file in files:
            check_in_folder(file, info)
        return self

    def load_protocol(self, folder: Path) -> ShoeProtocol:
        options = {
            name: str(folder / value) if name in self.file_options else value
            for name, value in self.options.items()
        }
        name = str((folder / self.protocol).absolute()) if self.protocol_is_file else self.protocol
        return load_protocol(name, options)

    def events(self, folder: Path) -> Iterator[list[ShoeEvent]]:
        return read_events(folder / self.file, self.load_protocol(folder))

    def offsets(self, folder: Path, numbers: Iterable[int]) -> dict[int, int]:
        """For each of these cards, the bytes that the shoe had sent when it was complete."""
        return locate_cards(folder / self.file, self.load_protocol(folder), numbers)

    def trouble(self, folder: Path) -> Reason | None:
        """Whether the stream is empty, or in another protocol or at another baud rate."""
        path = folder / self.file
        if not read_start(path):
            return NO_BYTES
        diagnosis = diagnose(path, self.load_protocol(folder))
        return blocking("stream-not-understood", diagnosis) if diagnosis else None


def shoe_protocol(shoe: ShoeSource) -> tuple[str, ShoeProtocol]:
    """The protocol that the user named, or else the one a capture was recorded with, and its name or file."""
    recorded = None if shoe.is_live else describe_capture(Path(shoe.source))
    name = shoe.protocol or (recorded and recorded.protocol)
    if not name:
        raise InputError(
            f"the shoe needs --protocol: one of {', '.join(protocol_names())}, or a TOML file "
            "('shoecert shoe detect' tells which)"
        )
    inherited = recorded.options if recorded and recorded.protocol in (name, name.lower()) else {}
    protocol = load_protocol(name, {**inherited, **shoe.options})
    return name, protocol


def capture_shoe(shoe: ShoeSource, folder: EvidenceFolder) -> ShoeCapture:
    """Record a live port to its end, or take a capture as it is."""
    protocol = shoe_protocol(shoe)[1]
    if not shoe.is_live:
        recorded_as = describe_capture(Path(shoe.source)).protocol
        # A recording made with the wrong protocol is still good, and is read with the right one.
        if recorded_as not in (None, protocol.name) and diagnose(Path(shoe.source), protocol):
            raise InputError(
                f"{shoe.source} was recorded from a {recorded_as} shoe, not {protocol.name}: "
                "leave out --protocol to read it as recorded"
            )
        return describe_shoe(shoe, folder.take(Path(shoe.source), "shoe capture"), folder)
    # Copied first, so that an edit during a long recording cannot change what is kept.
    kept = _keep_protocol(shoe, folder)
    path = folder.new_input("shoe.journal")
    shoe.record(protocol, path)
    return _described(shoe, path, folder, kept, protocol.name)


def describe_shoe(shoe: ShoeSource, path: Path, folder: EvidenceFolder) -> ShoeCapture:
    """How to read the shoe's stream in `path`. The files that its protocol needs are kept in the folder."""
    return _described(shoe, path, folder, _keep_protocol(shoe, folder), shoe_protocol(shoe)[1].name)


def _keep_protocol(shoe: ShoeSource, folder: EvidenceFolder) -> dict[str, Any]:
    name, protocol = shoe_protocol(shoe)
    files = {
        option: folder.relative(folder.take(Path(value), "map"))
        for option, value in protocol.options.items()
        if Path(value) in protocol.files
    }
    if is_file := Path(name) in protocol.files:
        name = folder.relative(folder.take(Path(name), "protocol file"))
    options = {**protocol.options, **files}
    return {"protocol": name, "options": options, "file_options": list(files), "protocol_is_file": is_file}


def _described(
    shoe: ShoeSource, path: Path, folder: EvidenceFolder, kept: dict[str, Any], protocol: str
) -> ShoeCapture:
    info = describe_capture(path)
    declared = info.declared if info.declared != "undeclared" else shoe.declared or "undeclared"
    if shoe.declared not in (None, declared):
        raise InputError(f"{shoe.source} was recorded as {declared}, and cannot be declared {shoe.declared}")
    name = shoe.source if info.transport.endswith(shoe.source) else path.name
    described = {
        "role": "shoe",
        "name": name,
        "protocol": protocol,
        "transport": info.transport,
        "declared": declared,
    }
    return ShoeCapture(file=folder.relative(path), described=Input.model_validate(described), **kept)
