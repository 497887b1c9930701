"""shoecert shoe"""

import math
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from shoecert.core.result import EXIT_CODES
from shoecert.evidence.shoe_input import NO_BYTES, shoe_protocol
from shoecert_drivers.shoes.base import LineSettings, ShoeProtocol
from shoecert_drivers.shoes.captures import first_cards, read_events, read_start
from shoecert_drivers.shoes.detect import SHOWN_BYTES, Fit, detect, diagnose, explain, hex_dump, list_ports
from shoecert_drivers.shoes.events import (
    BAD_CHECKSUM,
    Alarm,
    CardRead,
    Gap,
    Noise,
    Notice,
    Restart,
    ShoeEvent,
    Unread,
)
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_drivers.shoes.sources import is_live
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError

from . import options as opt
from . import shoe_fleet
from .commands import App
from .shoe_check import check_command
from .shoe_emulate import emulate_command
from .shoe_enrol import enrol_command
from .shoe_learn import learn_command
from .shoe_test import test_command
from .streams import stdout_error
from .views.console import console, say

app = App(help="Find, read and test a card shoe.")

_WARN_AFTER_BYTES = 128
_NOISE_SHOWN = 40
_QUICK_REPEAT_SECONDS = 0.25


@app.command("ports")
def ports_command(as_json: opt.AsJson = False) -> None:
    """List this computer's serial ports, without opening any."""
    ports = list_ports()
    if as_json:
        opt.print_json({"format": 1, "ports": [asdict(port) for port in ports]})
        return
    for port in ports:
        serial_number = port.serial_number and f"serial number {port.serial_number}"
        say(
            console(),
            "  ".join(filter(None, (port.device, port.description, serial_number, port.stable_name))),
        )
    if not ports:
        opt.tell("No serial port was found: plug the adapter in, and check that its driver is installed.")


@app.command("detect")
def detect_command(
    source: opt.Source,
    seconds: Annotated[
        float, typer.Option(metavar="SECONDS", help="On a live port, give up after this long.")
    ] = 60,
    listen_only: opt.ListenOnly = False,
    as_json: opt.AsJson = False,
) -> None:
    """Tell a shoe's protocol and baud rate by listening. Exit 3 if nothing fits."""
    # The first bytes at each setting. A capture and socket:// have no setting.
    starts: dict[LineSettings | None, bytes] = {}
    trying: LineSettings | None = None

    def keep(data: bytes) -> None:
        shown_at = None if source.lower().startswith("socket://") else trying
        starts[shown_at] = (starts.get(shown_at, b"") + data)[:SHOWN_BYTES]

    def prompt(line: LineSettings) -> None:
        nonlocal trying
        is_first, trying = trying is None, line
        if is_first:
            opt.tell(f"Listening on {source} for up to {seconds:g} seconds. Draw cards, one at a time.")
        else:
            opt.tell(f"That made no sense, so now trying {line}. Keep drawing.")

    try:
        found = detect(source, seconds, prompt, listen_only=listen_only, on_data=keep)
    except KeyboardInterrupt:
        found = None
    heard = {line: data for line, data in starts.items() if data and (not found or line in (None, trying))}
    if not as_json:
        for line, data in heard.items():
            print(f"Heard{f' at {line}' if line else ''}:\n{hex_dump(data)}", file=sys.stderr)
    if as_json:
        answer = {"protocol": None, "baud": None, "line": None, "measured": False, "cards": 0}
        about = found and asdict(found) | {"baud": found.line.baud, "line": str(found.line).split()[1]}
        shown = [{"line": line and str(line), "hex": data.hex(" ").upper()} for line, data in heard.items()]
        opt.print_json({"format": 1, **answer, **(about or {}), "bytes_heard": bool(heard), "heard": shown})
    if found is None:
        unknown = (
            "No known protocol fits the shoe's bytes: it may use another baud rate or framing, "
            "send codes that need a card map, or speak a protocol of its own, "
            "which 'shoecert shoe learn' can work out from a sorted deck."
        )
        _give_up(unknown if heard else NO_BYTES.in_full)
    if not as_json:
        out = console()
        usual = "" if found.measured else " (the protocol's usual one: this source does not show it)"
        say(out, f"Protocol: {found.protocol}")
        say(out, f"Line: {found.line}{usual}")
        say(out, f"Cards heard: {found.cards}")
        baud, framing = str(found.line).split()
        settings = f" --baud {baud} --line {framing}" if found.measured else ""
        say(out, f"Use: --protocol {found.protocol}{settings}")


@app.command("read")
def read_command(
    *,
    source: opt.Source,
    port: opt.ShoeOptions,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep a live port's raw bytes in this new file.")
    ] = None,
) -> None:
    """Print one line for each physical card, ?? if it was never known. All else goes to stderr."""
    shoe = port.source(source)
    spoken = shoe_protocol(shoe)[1]
    printer = _Printer(spoken, timed=is_live(source) and not spoken.discloses_late)
    if is_live(source):
        replace(
            shoe,
            on_open=lambda: _note(opt.listening_on(shoe)),
            on_events=printer.show,
            on_poll=printer.watch,
            # With no record to keep, nothing is left to do once the cards cannot be printed.
            until=lambda: record is None and stdout_error() is not None,
            interrupt_ends=True,
        ).record(spoken, record)
    elif record is not None:
        raise InputError(
            f"{source} is a capture already, and --record is for a live port: copy the file instead"
        )
    else:
        path = Path(source)
        if trouble := diagnose(path, spoken):
            _give_up(trouble)
        printer.start = read_start(path)
        for events in first_cards(read_events(path, spoken), port.count):
            printer.show(events)
    if not printer.start:
        _give_up(NO_BYTES.in_full)
    if is_live(source) and (trouble := explain(printer.start, printer.fit)):
        _give_up(trouble)
    if not printer.fit.known + printer.fit.unread:
        _give_up(f"The shoe speaks {spoken.name}, but reported no card: draw some while it is being read.")


class _Printer:
    def __init__(self, protocol: ShoeProtocol, *, timed: bool) -> None:
        """`timed` if each card is given as it is drawn."""
        self._timed = timed
        self._last: tuple[ShoeEvent | None, float] = None, -math.inf
        self.fit = Fit(protocol)
        self.start = b""
        self._connected = True
        self._diagnosed = False

    def show(self, events: list[ShoeEvent]) -> None:
        number = self.fit.known + self.fit.unread
        self.fit.add(events)
        lines: list[str] = []
        for event in events:
            if isinstance(event, (CardRead, Unread)):
                number += 1
                lines.append(event.card if isinstance(event, CardRead) else "??")
            for remark in filter(None, (_remark(event, number), self._quick_repeat(event, number))):
                _print_cards(lines)
                _note(remark)
        _print_cards(lines)

    def _quick_repeat(self, event: ShoeEvent, number: int) -> str | None:
        if not (self._timed and isinstance(event, CardRead)):
            return None
        (last, then), self._last = self._last, (event, time.monotonic())
        quick = event == last and self._last[1] - then < _QUICK_REPEAT_SECONDS
        return (
            f"repeat: card {number} is {event.card} again at once, and may be a double scan"
            if quick
            else None
        )

    def watch(self, listener: ShoeListener) -> None:
        self.start = listener.first_bytes
        if listener.connected and not self._connected:
            _note("link: connected again")
        self._connected = listener.connected
        # Without this, a run with no end would show nothing for as long as the tech kept drawing.
        if not self._diagnosed and listener.bytes_read >= _WARN_AFTER_BYTES:
            self._diagnosed = True
            if trouble := explain(self.start, self.fit):
                _note(f"warning: {trouble}")


def _remark(event: ShoeEvent, number: int) -> str | None:
    match event:
        case CardRead():
            return f"burn: card {number}" if event.burn else None
        case Unread():
            return f"unread: card {number}{', a burn' if event.burn else ''}: {event.reason}"
        case Alarm():
            return f"alarm: {event.text}"
        case Notice():
            return f"notice: {event.text}"
        case Noise():
            kind = "bad checksum" if event.reason == BAD_CHECKSUM else "noise"
            return f"{kind}: {len(event.data)} bytes, {repr(event.data[:_NOISE_SHOWN])[1:]}"
        case Gap():
            return f"gap after card {number}: {event.reason}"
        case Restart():
            return "restart: the shoe powered up"
    return None


def _print_cards(lines: list[str]) -> None:
    if lines:
        sys.stdout.write("\n".join(lines) + "\n")
        sys.stdout.flush()
        lines.clear()


def _note(text: str) -> None:
    # One unwrapped line for each event, and fast enough for a noisy line.
    print(printable(text), file=sys.stderr, flush=True)


def _give_up(sentence: str) -> NoReturn:
    _note(sentence)
    raise typer.Exit(EXIT_CODES["INCONCLUSIVE"])


app.command("check")(check_command)
app.command("test")(test_command)
app.command("emulate")(emulate_command)
app.command("enrol")(enrol_command)
app.command("learn")(learn_command)
shoe_fleet.add_commands(app)
