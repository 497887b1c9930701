"""shoecert shoe enrol"""

import os
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.card_order import order_for_decks, order_sheet
from shoecert.tools.enrolment import Enrolment
from shoecert_drivers.shoes.card_map import write_card_map
from shoecert_drivers.shoes.port import line_settings
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.shoes.sources import is_live
from shoecert_engine.errors import InputError

from .new_file import check_free
from .options import Baud, Line, Protocol, ProtocolOptions, Source, assignments, tell
from .views.console import console, say


def enrol_command(
    source: Source,
    out: Annotated[Path, typer.Option(metavar="MAP", help="The new file for the map.")],
    protocol: Protocol = None,
    decks: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many decks the pack has. Default: 1.")
    ] = None,
    order: Annotated[
        str, typer.Option(metavar="FILE|sorted", help="The order that the pack is stacked in.")
    ] = "sorted",
    protocol_options: ProtocolOptions = None,
    baud: Baud = None,
    line: Line = None,
    idle: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="On a live port, give up after this long with no card."),
    ] = 600,
) -> None:
    """Write the map of a pack's barcodes or RFID tags. You draw the pack in a known order."""
    if not protocol:
        raise InputError("say what the reader speaks with --protocol: barcode or rfid")
    if not idle > 0:
        raise InputError(f"--idle takes a number of seconds above 0, and not {idle:g}")
    _check_writable(out)
    loaded = load_protocol(protocol, assignments(protocol_options, "--option"))
    cards = order_for_decks(order, decks)
    enrolment = Enrolment(loaded, cards)

    def prompt() -> None:
        print(order_sheet(cards), flush=True)
        tell("Draw the cards one at a time. Check that each is the card named here.")

    if is_live(source):
        enrolment.read_port(source, line_settings(loaded.line, baud, line), idle, prompt, tell)
    else:
        print(order_sheet(cards))
        enrolment.read_capture(Path(source))
    card_map = enrolment.card_map()
    _check_writable(out)  # Another run may have written it meanwhile.
    write_card_map(out, card_map)
    say(
        console(),
        f"Wrote {len(card_map):,} codes for {len(cards):,} cards to {out}. Use it with --option map={out}",
    )
    say(console(), "Not checked: that the pack was stacked as the sheet says. Test the map on another order.")


def _check_writable(out: Path) -> None:
    """Found out before the pack is drawn, not after."""
    check_free(out)
    if not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"{out.parent} is not a folder that may be written to: give --out another place")
