"""shoecert shoe check"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.card_order import SORTED, order_sheet
from shoecert.evidence.shoe_input import ShoeSource
from shoecert.runs.reader.check import PATIENCE_SECONDS, answer_to_check
from shoecert.runs.reader.record_names import new_record
from shoecert_drivers.shoes.detect import detect, list_ports
from shoecert_drivers.shoes.sources import describe_capture, is_live
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts, shoe_fleet, shoe_test
from .views.brief import show_check
from .views.console import badge, console, heading, say
from .views.result import show_result

_RESULT_LINES = 11
"""The rest of the screen is for the shoe's history and the answer."""
_DETECT_SECONDS = 60


def check_command(
    *,
    source: Annotated[
        str | None, typer.Argument(metavar="SOURCE", help="The port, if it should not be looked for.")
    ] = None,
    port: opt.ShoeOptions,
    serial: shoe_test.Serial = None,
    firmware: shoe_test.Firmware = None,
    decks: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=8, help="How many decks to draw, if not one.")
    ] = None,
    order: shoe_test.Order = SORTED,
    max_error_rate: Annotated[
        str | None,
        typer.Option(metavar="RATE", help="Say how many more cards would prove a rate under this."),
    ] = None,
    records: shoe_fleet.Records = None,
    job: opt.InJob = None,
    as_json: opt.AsJson = False,
    verbose: opt.Verbose = False,
) -> None:
    """Before a shift: draw a sorted deck, and get GO or NO-GO."""
    rate, pack = shoe_test.error_rate(max_error_rate), shoe_test.chosen_pack(decks, order or SORTED)
    cards = pack.cards()
    shoe = port.source(source or _find_port())
    live = is_live(shoe.source)
    serial = prompts.require(serial, "Serial number of the shoe:", "--serial")
    firmware = prompts.require(firmware, "Firmware version:", "--firmware")
    records = shoe_fleet.records_folder(records)
    serial, firmware = shoe_fleet.confirmed_names(records, serial, firmware)
    if port.protocol is None and (live or describe_capture(Path(shoe.source)).protocol is None):
        shoe = _find_protocol(shoe, live)
    if live:
        print(order_sheet(cards), file=sys.stderr)
        if prompts.can_ask():
            prompts.ask("Sort the cards as above, load them with card 1 in front, and press Enter.")
    out = new_record(records, serial)
    result = shoe_test.watched_test(
        shoe,
        pack,
        opt.Output(out=out),
        prompts.ask if prompts.can_ask() else None,
        serial=serial,
        firmware=firmware,
        patience=PATIENCE_SECONDS,
        for_play=True,
    )
    if job:
        opt.add_to_job(job, out)
    screen = console(stderr=as_json)
    if as_json:
        print(result.to_json())
    elif verbose:
        show_result(screen, result)
    else:
        show_check(screen, result, _RESULT_LINES)
    shoe_fleet.show_after_check(screen, records, result, rate)
    heading(screen, f"The record is in {out}")
    screen.print()
    word, why = answer_to_check(result)
    say(screen, badge(word, "PASS" if result.verdict == "PASS" else "FAIL", why))
    raise typer.Exit(result.exit_code)


def _find_port() -> str:
    ports = list_ports()
    if not ports:
        raise InputError(
            "no serial port was found: plug in the shoe's adapter, or name the port after shoe check"
        )
    names = [f"{port.device} ({port.description})" for port in ports]
    if len(ports) == 1:
        opt.tell(f"Using {names[0]}.")
        return ports[0].device
    # Opening a port can reset what is on it, and another may be a running table's, so none is tried unasked.
    if not prompts.can_ask():
        raise InputError(f"there are several ports, so name one after shoe check: {', '.join(names)}")
    return ports[prompts.pick("Which port is the shoe on?", names)].device


def _find_protocol(shoe: ShoeSource, live: bool) -> ShoeSource:
    if live:
        opt.tell("To find the protocol, keep drawing spare cards through the shoe until it is named.")
    found = detect(shoe.source, _DETECT_SECONDS, listen_only=shoe.listen_only)
    if found is None:
        raise InputError("no known protocol was heard: check the shoe's power and cable, or give --protocol")
    opt.tell(f"The shoe speaks {found.protocol}" + (f" at {found.line}. Stop drawing." if live else "."))
    if found.measured:
        shoe = replace(shoe, baud=shoe.baud or found.line.baud, line=shoe.line or str(found.line).split()[1])
    return replace(shoe, protocol=found.protocol)
