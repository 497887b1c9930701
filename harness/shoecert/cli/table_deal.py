"""shoecert table deal"""

import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.profile import load_profile
from shoecert_engine.errors import InputError

from . import options as opt


def deal_command(
    log: Annotated[Path, typer.Option(metavar="FILE", help="The new log to write.")],
    profile: opt.ProfileName = "live",
    settings: opt.Settings = None,
    protocol: Annotated[str, typer.Option(metavar="NAME", help="What the emulated shoe speaks.")] = "beetek",
    plan: Annotated[Path | None, typer.Option(metavar="FILE", help="Deal this plan.json.")] = None,
    rounds: Annotated[int, typer.Option(metavar="N", min=1, help="Rounds to deal, with no plan.")] = 100,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same play.")] = 1,
    pause: Annotated[float, typer.Option(metavar="SECONDS", min=0, max=3600, help="Before each round.")] = 1,
    faults: Annotated[
        list[str] | None, typer.Option("--fault", metavar="NAME", help="One of 'shoecert table faults'.")
    ] = None,
    shoe_faults: Annotated[
        list[str] | None,
        typer.Option("--shoe-fault", metavar="NAME", help="A fault of 'shoecert shoe emulate'."),
    ] = None,
    misstacked: Annotated[
        list[str] | None, typer.Option("--misstack", metavar="ROUND:CARD", help="Stack this card wrongly.")
    ] = None,
) -> None:
    """Deal through an emulated shoe, to rehearse a watch. Writes the log and prints the shoe's port."""
    from shoecert.scenarios.planning.model import load_plan
    from shoecert.tools import emulating, studio
    from shoecert_drivers.shoes.emulator import EmulatedShoe
    from shoecert_drivers.shoes.protocols import load_protocol

    if misstacked and plan is None:
        raise InputError("--misstack needs --plan")
    game = load_profile(profile, settings or ())
    play = (
        studio.planned_rounds(game, load_plan(plan), faults or (), misstacked or ())
        if plan
        else studio.ordinary_rounds(game, rounds, seed, faults or ())
    )
    if log.exists():
        raise InputError(f"{log} exists, and is never overwritten: give --log a new name")
    with (
        EmulatedShoe(load_protocol(protocol), faults=shoe_faults or (), seed=seed, patience=1.0) as shoe,
        log.open("x", encoding="utf-8") as file,
        suppress(KeyboardInterrupt),
    ):
        print(shoe.source, flush=True)
        opt.tell("This is an emulator, not a real table or shoe. Waiting for a reader; Ctrl-C stops it.")
        shoe.wait_for_reader()
        dealt = studio.deal(play, shoe, file, lambda: time.sleep(pause))
        opt.tell(f"Dealt {dealt:,} rounds.")
        emulating.wait_until_reader_leaves(shoe)
