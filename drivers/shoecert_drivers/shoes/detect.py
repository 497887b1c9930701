"""Tells, by listening alone, which protocol and baud rate a shoe uses, and why a stream was not understood."""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from shoecert_engine.errors import InputError

from ..files import BLOCK
from .base import LineSettings, ShoeProtocol
from .captures import describe_capture, read_events, read_start
from .events import BAD_CHECKSUM, CardRead, Drawn, Gap, Noise, ShoeEvent, Unread
from .port import LinkDown, Port, is_pty, line_settings
from .protocols import load_protocol, protocol_names
from .sources import is_live

BAUD_RATES = (9600, 4800, 19200, 38400, 115200, 57600, 2400, 1200)
_ENOUGH_BYTES = 96
"""Several whole messages of any protocol, wherever the listening began."""
_ENOUGH_SECONDS = 2.0
SHOWN_BYTES = 64
_ROW = 16


@dataclass(frozen=True, slots=True)
class PortInfo:
    device: str
    description: str
    stable_name: str | None
    """A name that survives a replug, where the system has one."""
    serial_number: str | None


@dataclass(frozen=True, slots=True)
class Detection:
    protocol: str
    line: LineSettings
    cards: int
    """How many cards had passed when the protocol was known."""
    measured: bool = False
    """False if the source cannot show a baud rate, so that `line` is the protocol's usual one."""


def list_ports() -> list[PortInfo]:
    """The serial ports that the system knows. None is opened."""
    from serial.tools.list_ports import comports

    stable = {link.resolve(): str(link) for link in sorted(Path("/dev/serial/by-id").glob("*"))}
    return [
        PortInfo(
            port.device,
            "" if port.description == "n/a" else port.description,
            stable.get(Path(port.device)),
            port.serial_number,
        )
        for port in sorted(comports())
    ]


class Fit:
    """Counts a decoder's events, to tell whether the stream is in its protocol."""

    def __init__(self, protocol: ShoeProtocol) -> None:
        self.protocol = protocol
        self.known = self.unread = self.drawn = self.bad_checksums = 0
        self._whole = self._foreign = self._suited = 0
        self._no_read = _no_read_reasons(protocol) if protocol.text_lines else None

    def add(self, events: Iterable[ShoeEvent]) -> "Fit":
        for event in events:
            if isinstance(event, CardRead):
                self.known += 1
                self._suited += len(event.card) > 1
            elif isinstance(event, Unread):
                self.unread += 1
                # A line protocol takes any foreign line for a card that it does not know.
                if self._no_read is None or event.reason in self._no_read:
                    self._whole += 1
                else:
                    self._foreign += 1
            elif isinstance(event, Noise):
                self._foreign += 1
                self.bad_checksums += event.reason == BAD_CHECKSUM
            elif not isinstance(event, Gap):
                self._whole += 1
                self.drawn += isinstance(event, Drawn)
        return self

    @property
    def certain(self) -> bool:
        """Random bytes never form a framed message, but may form a short line."""
        return self._suited >= 3 if self.protocol.text_lines else self.known + self._whole > 0

    @property
    def fits(self) -> bool:
        good = self.known + self._whole
        return self.certain or (good > 0 and self._foreign <= 4 * (self._suited + self._whole) + good // 2)


def _no_read_reasons(protocol: ShoeProtocol) -> set[str]:
    try:
        events = protocol.decoder().feed(protocol.encoder().unread())
    except (InputError, NotImplementedError):
        return set()
    return {event.reason for event in events if isinstance(event, Unread)}


def _candidates() -> Iterator[ShoeProtocol]:
    for name in protocol_names():
        with suppress(InputError):  # A private driver that needs options cannot be guessed at.
            yield load_protocol(name)


def _fit_of_bytes(protocol: ShoeProtocol, data: bytes) -> Fit:
    return Fit(protocol).add(protocol.decoder().feed(data))


def _best(fits: Iterable[Fit]) -> Fit | None:
    return max((fit for fit in fits if fit.fits), key=lambda fit: (fit.certain, fit.known), default=None)


def detect(
    source: str,
    seconds: float,
    on_try: Callable[[LineSettings], object] | None = None,
    *,
    listen_only: bool = False,
    on_data: Callable[[bytes], object] | None = None,
) -> Detection | None:
    """Listen for at most `seconds` in all. `on_try` is called when cards may be drawn at a new baud rate.

    No byte is sent to the shoe. An RFC 2217 server is told each baud rate, which `listen_only` refuses.
    """
    if not 0 < seconds < math.inf:
        raise InputError(f"{seconds:g} seconds cannot be listened for: give a number above 0")
    if not is_live(source):
        return _detect_in_capture(Path(source), on_data)
    candidates = list(_candidates())
    lines = list(dict.fromkeys([*map(LineSettings, BAUD_RATES), *(each.line for each in candidates)]))
    has_baud = not source.lower().startswith("socket://")
    listen_only = listen_only or not source.lower().startswith("rfc2217://")
    with Port(source, lines[0], listen_only=listen_only) as port:
        deadline = time.monotonic() + seconds
        for tried, line in enumerate(cycle(lines)):
            if time.monotonic() >= deadline:
                break
            if tried and not port.set_line(line):
                continue
            if on_try:
                on_try(line)
            try:
                fit = _listen(port, candidates, deadline, has_baud, on_data)
            except LinkDown:
                break
            if fit:
                # A pty passes bytes at any rate, so a fit at the first try says nothing about it.
                measured = has_baud and (tried > 0 or not is_pty(source))
                return _found(fit, line if measured else None)
    return None


def _listen(
    port: Port,
    candidates: list[ShoeProtocol],
    deadline: float,
    has_baud: bool,
    on_data: Callable[[bytes], object] | None,
) -> Fit | None:
    """Only bytes that fit no protocol rule a baud rate out, so an idle line does not end a try."""
    decoders = [(Fit(protocol), protocol.decoder()) for protocol in candidates]
    heard, best, until = 0, None, deadline
    while time.monotonic() < until:
        try:
            data = port.read(BLOCK)
        except LinkDown:
            if best:
                break
            raise
        if not data:
            continue
        if on_data:
            on_data(data)
        heard += len(data)
        best = _best([fit.add(decoder.feed(data)) for fit, decoder in decoders])
        if (best and best.certain) or (has_baud and heard >= _ENOUGH_BYTES):
            break
        # A byte or two may be a glitch from plugging in.
        if best or (has_baud and heard > 2):
            until = min(until, time.monotonic() + _ENOUGH_SECONDS)
    return best


def _found(fit: Fit, line: LineSettings | None) -> Detection:
    cards = max(fit.known + fit.unread, fit.drawn)
    return Detection(fit.protocol.name, line or fit.protocol.line, cards, measured=line is not None)


def _detect_in_capture(path: Path, on_data: Callable[[bytes], object] | None) -> Detection | None:
    info, candidates = describe_capture(path), list(_candidates())
    if info.protocol:
        with suppress(InputError):
            candidates.append(load_protocol(info.protocol, info.options))
    if on_data:
        on_data(read_start(path))
    fit = _best(_fit_of_capture(path, protocol) for protocol in candidates)
    if fit is None:
        return None
    return _found(_fit_of_capture(path, fit.protocol, whole=True), recorded_line(path))


def recorded_line(path: Path) -> LineSettings | None:
    """The settings that a journal was recorded at. A raw dump or socket:// shows none."""
    info = describe_capture(path)
    if info.line and not info.transport.lower().startswith("socket://"):
        baud, _, framing = info.line.partition(" ")
        with suppress(InputError, ValueError):
            return line_settings(LineSettings(), int(baud), framing)
    return None


def known_protocol(data: bytes) -> str | None:
    """The built-in protocol or plug-in that these bytes are surely in."""
    fit = _best(_fit_of_bytes(protocol, data) for protocol in _candidates())
    return fit.protocol.name if fit and fit.certain else None


def hex_dump(data: bytes) -> str:
    """The first bytes in hex, with their text beside them."""
    rows = [data[at : at + _ROW] for at in range(0, min(len(data), SHOWN_BYTES), _ROW)]
    texts = (re.sub(rb"[^ -~]", b".", row).decode() for row in rows)
    return "\n".join(
        f"  {row.hex(' ').upper():{3 * _ROW}} {text}" for row, text in zip(rows, texts, strict=True)
    )


def _fit_of_capture(path: Path, protocol: ShoeProtocol, *, whole: bool = False) -> Fit:
    fit = Fit(protocol)
    for events in read_events(path, protocol):
        if fit.add(events).certain and not whole:
            break
    return fit


def diagnose(path: Path, protocol: ShoeProtocol) -> str | None:
    """A sentence if the capture's bytes are not in this protocol; None if they are, or there are none."""
    start = read_start(path)
    return explain(start, _fit_of_capture(path, protocol)) if start else None


def explain(start: bytes, fit: Fit) -> str | None:
    """As `diagnose`, from a stream's first bytes and what its decoder made of the stream."""
    if fit.fits or not start:
        return None
    name = fit.protocol.short_name
    if other := _best(_fit_of_bytes(each, start) for each in _candidates() if each.name != name):
        theirs = other.protocol.name
        return f"The shoe's bytes are not the {name} protocol but {theirs}: use --protocol {theirs}."
    if fit.bad_checksums:
        return (
            f"The shoe's bytes look like the {name} protocol, but no frame has a right checksum: "
            "check the cable, the baud rate (--baud) and the framing (--line)."
        )
    if not (start.isascii() and b"".join(start.split()).decode().isprintable()):
        return (
            f"The shoe's bytes fit neither {name} nor any other known protocol, as happens at a wrong baud "
            "rate: check --baud and --line, or run 'shoecert shoe detect' on the port."
        )
    if fit.protocol.text_lines and fit.unread:
        return (
            f"The shoe sent lines of text that the {name} protocol does not know as cards: "
            "name the right card map with --option map=FILE, or check --protocol and the baud rate."
        )
    return (
        f"The shoe sent text with no whole message of the {name} protocol: "
        "check --protocol and the baud rate, or run 'shoecert shoe detect' on the port."
    )
