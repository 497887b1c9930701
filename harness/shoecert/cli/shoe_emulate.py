"""shoecert shoe emulate"""

import random
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.card_order import order_for_decks, sorted_pack
from shoecert.tools import emulating
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.faults import FAULTS
from shoecert_drivers.shoes.protocols import load_protocol, protocol_names
from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError

from .options import Protocol, ProtocolOptions, assignments, tell
from .views.console import console, say

_MOST_LISTED = 50
_SLOWEST = 0.001


def emulate_command(
    protocol: Protocol = None,
    decks: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Deal N decks, shuffled unless sorted.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Fixes the shuffle and the faults.")] = 0,
    order: Annotated[
        str | None, typer.Option(metavar="FILE|sorted", help="Deal the cards in this order.")
    ] = None,
    faults: Annotated[
        list[str] | None,
        typer.Option("--fault", metavar="F", help="NAME, NAME@POSITION,... or NAME=RATE. Repeats."),
    ] = None,
    transport: Annotated[
        str, typer.Option(metavar="pty|socket", help="auto is a pty where one will do.")
    ] = "auto",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The TCP port. 0 is any free one.")
    ] = 0,
    rate: Annotated[
        float | None,
        typer.Option(metavar="CARDS_PER_SECOND", help="Default: as fast as the reader takes them."),
    ] = None,
    protocol_options: ProtocolOptions = None,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a raw dump, and open no port.")
    ] = None,
    list_faults: Annotated[bool, typer.Option("--list-faults", help="Describe the faults.")] = False,
) -> None:
    """Stand in for a shoe, with faults on request. The first line printed is the source to read."""
    loaded = load_protocol(protocol, assignments(protocol_options, "--option")) if protocol else None
    if list_faults:
        out = console()
        for fault in FAULTS:
            if loaded is None or fault.applies(loaded):
                needs = f" (needs {fault.needs})" if fault.needs and loaded is None else ""
                form = fault.name if fault.standing else f"{fault.name}[@N,...|=RATE]"
                say(out, f"{form:<27} {fault.description}{needs}")
        return
    if loaded is None:
        raise InputError(
            f"say what the emulator speaks with --protocol: one of {', '.join(protocol_names())}"
        )
    if rate is not None and not rate >= _SLOWEST:
        raise InputError(f"--rate takes {_SLOWEST} cards a second or more, and not {rate:g}")
    cards = _pack(order, decks, seed)
    emulating.check_sendable(loaded, cards)
    if to is not None:
        if transport != "auto" or port or rate is not None:
            raise InputError("--to writes a file and opens no port: leave out --transport, --port and --rate")
        firmware = emulating.write_dump(to, loaded, cards, faults or (), seed)
        print(to)
        tell(f"This is an emulator's dump of {len(cards):,} cards in {loaded.name}, from no real shoe.")
        _tell_faults(firmware.faults, firmware.injected)
        return
    with EmulatedShoe(loaded, transport, faults=faults or (), seed=seed, port=port, patience=1.0) as shoe:
        try:
            print(shoe.source, flush=True)
            tell(
                f"This is an emulator of {loaded.name}, not a real shoe. Waiting for a reader; Ctrl-C stops it."
            )
            shoe.wait_for_reader()
            drawn = emulating.deal(shoe, cards, rate)
            left = "" if drawn == len(cards) else " before the reader left"
            tell(f"Dealt {drawn:,} of {len(cards):,} cards{left}.")
            _tell_faults(shoe.faults, shoe.injected)
            if not left:
                emulating.wait_until_reader_leaves(shoe)
        except KeyboardInterrupt:
            tell("The emulator was stopped.")


def _pack(order: str | None, decks: int | None, seed: int) -> list[Card]:
    if order is not None:
        return order_for_decks(order, decks)
    if decks is None:
        raise InputError("say what to deal: --decks N for a shuffled pack, or --order with a file or sorted")
    cards = sorted_pack(decks)
    random.Random(seed).shuffle(cards)
    return cards


def _tell_faults(asked: Collection[str], injected: Sequence[tuple[int, str]]) -> None:
    for position, name in injected[:_MOST_LISTED]:
        tell(f"Injected {name} at card {position}.")
    if len(injected) > _MOST_LISTED:
        tell(f"Injected {len(injected) - _MOST_LISTED:,} more.")
    if unused := sorted(set(asked) - {name for _, name in injected}):
        tell(f"Never injected, because this deal gave no occasion: {', '.join(unused)}.")
