"""shoecert shoe test"""

import sys
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import typer

from shoecert.core.card_order import order_name, order_sheet
from shoecert.core.events import Ask
from shoecert.core.result import Result
from shoecert.evidence.shoe_input import ShoeSource
from shoecert.runs.reader.run import Pack, run_shoe_test
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.shoes.sources import is_live
from shoecert_engine.errors import InputError

from . import options as opt
from .views.big_card import ShoeView

Serial = Annotated[str | None, typer.Option(metavar="TEXT", help="The shoe's serial number.")]
Firmware = Annotated[str | None, typer.Option(metavar="TEXT", help="The shoe's firmware version.")]
Order = Annotated[
    str | None,
    typer.Option(
        metavar="FILE|sorted",
        help="The known order: a file with one card a line, sorted, new-deck or new-deck-reversed.",
    ),
]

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


def chosen_pack(decks: int | None, order: str | None) -> Pack:
    if decks is not None and order is not None and not order_name(order):
        raise InputError("an order file already lists every card: leave out --decks")
    return Pack(decks or 1, order)


def watched_test(
    source: ShoeSource, pack: Pack, output: opt.Output, ask: Ask | None = None, **more: Any
) -> Result:
    """Run the test, with instructions and the live view if the shoe is on a port."""
    cards = pack.cards()
    view = ShoeView(cards)

    def ready() -> None:
        if source.protocol and load_protocol(source.protocol, source.options).discloses_late:
            opt.tell(BACCARAT)
        opt.tell(
            f"Listening on {source.source}. Draw all {len(cards)} cards, one at a time. Ctrl-C ends the test."
        )
        view.start()

    shoe = replace(source, on_open=ready)
    try:
        return output.seal(
            partial(
                run_shoe_test, source=shoe, pack=pack, on_events=view.show, emit=view.note, ask=ask, **more
            )
        )
    finally:
        view.stop()


def test_command(
    *,
    source: opt.Source,
    port: opt.ShoeOptions,
    decks: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=100_000, help="A full pack of this many decks.")
    ] = None,
    order: Order = None,
    max_error_rate: Annotated[
        str | None,
        typer.Option(metavar="RATE", help="Pass only if the reads prove a rate under this: 0.01 or 1%."),
    ] = None,
    serial: Serial = None,
    firmware: Firmware = None,
    output: opt.Output,
) -> None:
    """Is this reader sound? Draw a known pack through it."""
    if decks is None and order is None:
        raise InputError(
            "say what goes through the shoe: --decks N for a shuffled pack, or --order FILE or sorted"
        )
    pack = chosen_pack(decks, order)
    shoe = port.source(source)
    rate = error_rate(max_error_rate)
    if order and order_name(order) and is_live(source):
        print(order_sheet(pack.cards()), file=sys.stderr)
    output.end_with(watched_test(shoe, pack, output, max_error_rate=rate, serial=serial, firmware=firmware))
