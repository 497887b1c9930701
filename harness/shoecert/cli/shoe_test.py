"""shoecert shoe test"""

import sys
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import typer

from shoecert.core.card_order import order_sheet
from shoecert.core.result import Result
from shoecert.evidence.shoe_input import ShoeSource
from shoecert.runs.reader.run import Pack, run_shoe_test
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.shoes.sources import is_live
from shoecert_engine.errors import InputError

from . import options as opt
from .views.big_card import shoe_view

Serial = Annotated[str | None, typer.Option(metavar="TEXT", help="The shoe's serial number.")]
Firmware = Annotated[str | None, typer.Option(metavar="TEXT", help="The shoe's firmware version.")]

BACCARAT = (
    "This shoe names its cards only after a round, so deal the pack as baccarat rounds, ending each one."
)


def error_rate(text: str | None) -> float | None:
    if text is None:
        return None
    try:
        rate = float(text.strip().removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        rate = 0
    if not 1e-12 <= rate < 1:
        raise InputError(f"--max-error-rate {text} is not a rate between 0 and 1: write 0.01, or 1%")
    return rate


def watched_test(source: ShoeSource, pack: Pack, output: opt.Output, **more: Any) -> Result:
    """Run the test, with instructions and the live view if the shoe is on a port."""
    cards, live = pack.cards(), is_live(source.source)

    def ready() -> None:
        if source.protocol and load_protocol(source.protocol, source.options).discloses_late:
            opt.tell(BACCARAT)
        opt.tell(
            f"Listening on {source.source}. Draw all {len(cards)} cards, one at a time. Ctrl-C ends the test."
        )

    with shoe_view(cards) if live else nullcontext() as show:
        run = partial(run_shoe_test, source=replace(source, on_open=ready), pack=pack, on_events=show, **more)
        return output.seal(run)


def test_command(
    *,
    source: opt.Source,
    port: opt.ShoeOptions,
    decks: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=100_000, help="A full pack of this many decks.")
    ] = None,
    order: Annotated[
        str | None, typer.Option(metavar="FILE|sorted", help="The known order, one card a line.")
    ] = None,
    max_error_rate: Annotated[
        str | None,
        typer.Option(metavar="RATE", help="Pass only if the reads prove a rate under this: 0.01 or 1%."),
    ] = None,
    serial: Serial = None,
    firmware: Firmware = None,
    output: opt.Output,
) -> None:
    """Is this reader sound? Draw a known pack through it."""
    is_sorted = order is not None and order.lower() == "sorted"
    if decks is None and order is None:
        raise InputError(
            "say what goes through the shoe: --decks N for a shuffled pack, or --order FILE or sorted"
        )
    if decks is not None and order is not None and not is_sorted:
        raise InputError("an order file already lists every card: leave out --decks")
    pack = Pack(decks or 1, order)
    shoe = port.source(source)
    rate = error_rate(max_error_rate)
    if is_sorted and is_live(source):
        print(order_sheet(pack.cards()), file=sys.stderr)
    output.end_with(watched_test(shoe, pack, output, max_error_rate=rate, serial=serial, firmware=firmware))
