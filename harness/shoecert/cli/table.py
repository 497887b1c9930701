"""shoecert table"""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.profile import load_profile
from shoecert_drivers.tables.server import TableServer, address_of, listen
from shoecert_drivers.tables.simulated import CHOICES, FAULTS
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts
from .commands import App
from .new_file import check_free
from .views.console import console, heading, say

app = App(help="A simulated table, sound or with named faults.")

_Faults = Annotated[
    list[str] | None,
    typer.Option("--fault", metavar="NAME", help="Switch on one of 'shoecert table faults'. Repeats."),
]
_GROUPS = {
    "play": "Faults in a round's cards or money",
    "offers": "Faults only in what is offered",
    "betting": "Faults in seating, betting and the wallet",
    "replies": "Faults only in what a reply holds",
}


@app.command()
def deal(
    log: Annotated[Path, typer.Option(metavar="FILE", help="The new log to write.")],
    profile: opt.ProfileName = "live",
    settings: opt.Settings = None,
    protocol: Annotated[str, typer.Option(metavar="NAME", help="What the emulated shoe speaks.")] = "beetek",
    plan: Annotated[Path | None, typer.Option(metavar="FILE", help="Deal this plan.json.")] = None,
    rounds: Annotated[int, typer.Option(metavar="N", min=1, help="Rounds to deal, with no plan.")] = 100,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same play.")] = 1,
    pause: Annotated[float, typer.Option(metavar="SECONDS", min=0, max=3600, help="Before each round.")] = 1,
    faults: _Faults = None,
    shoe_faults: Annotated[
        list[str] | None,
        typer.Option("--shoe-fault", metavar="NAME", help="A fault of 'shoecert shoe emulate'."),
    ] = None,
    misstacked: Annotated[
        list[str] | None, typer.Option("--misstack", metavar="ROUND:CARD", help="Stack this card wrongly.")
    ] = None,
    wrong_stakes: Annotated[
        list[str] | None,
        typer.Option("--wrong-stake", metavar="ROUND:SEAT", help="Stake another amount here."),
    ] = None,
    order: Annotated[
        str | None,
        typer.Option(metavar="1,3,2", help="Deal these packets. 4/5 deals packet 5 to round 4's bets."),
    ] = None,
) -> None:
    """Deal through an emulated shoe, to rehearse a watch. Writes the log and prints the shoe's port."""
    from shoecert.scenarios.planning.model import load_plan
    from shoecert.tools import emulating, studio
    from shoecert_drivers.shoes.emulator import EmulatedShoe
    from shoecert_drivers.shoes.protocols import load_protocol

    if (misstacked or wrong_stakes or order) and plan is None:
        raise InputError("--misstack, --wrong-stake and --order need --plan")
    game = load_profile(profile, settings or ())
    play = (
        studio.planned_rounds(
            game,
            load_plan(plan),
            faults or (),
            misstacked or (),
            order=order,
            wrong_stakes=wrong_stakes or (),
            suits_seed=seed,
        )
        if plan
        else studio.ordinary_rounds(game, rounds, seed, faults or ())
    )
    check_free(log)
    with (
        EmulatedShoe(load_protocol(protocol), faults=shoe_faults or (), seed=seed, patience=1.0) as shoe,
        log.open("x", encoding="utf-8", newline="\n") as file,
        suppress(KeyboardInterrupt),
    ):
        print(shoe.source, flush=True)
        opt.tell("This is an emulator, not a real table or shoe. Waiting for a reader; Ctrl-C stops it.")
        shoe.wait_for_reader()
        dealt = studio.deal(play, shoe, file, lambda: time.sleep(pause))
        opt.tell(f"Dealt {dealt:,} rounds.")
        emulating.wait_until_reader_leaves(shoe)


@app.command()
def emulate(
    profile: opt.ProfileName = "live",
    settings: opt.Settings = None,
    faults: _Faults = None,
    choices: Annotated[
        list[str] | None,
        typer.Option(
            "--choice", metavar="NAME", help="Make a sound choice of 'shoecert table faults'. Repeats."
        ),
    ] = None,
    address: Annotated[
        str | None,
        typer.Option(
            "--listen", metavar="[HOST:]PORT", help="Serve on TCP, by default on loopback. 0 picks a port."
        ),
    ] = None,
    shoe: Annotated[
        str | None, typer.Option(metavar="PORT", help="The shoe's port, if the hello names none.")
    ] = None,
    options: opt.ProtocolOptions = None,
    baud: opt.Baud = None,
) -> None:
    """Speak the table protocol on stdin and stdout, or on TCP."""
    terms = load_profile(profile, settings or ()).terms
    shoe_options = opt.assignments(options, "--option")
    server = TableServer(terms, faults or (), choices or (), shoe=shoe, shoe_options=shoe_options, baud=baud)
    for name in faults or ():
        if not FAULTS[name].applies(terms):
            opt.tell(f"The fault {name} cannot show under these settings.")
    if address is None:
        if prompts.can_ask():
            opt.tell('Type one request a line, such as {"op": "hello", "protocol": 1}')
        with suppress(BrokenPipeError):  # The client has left.
            server.serve(sys.stdin.buffer, sys.stdout.buffer)
        return
    with listen(address) as listener:
        print(f"Listening on {address_of(listener)}", file=sys.stderr, flush=True)
        server.serve_connections(listener)


@app.command("faults")
def list_faults(
    profile: Annotated[
        str | None, typer.Option(metavar="P", help="Say which faults apply to this profile.")
    ] = None,
    settings: opt.Settings = None,
    as_json: opt.AsJson = False,
) -> None:
    """The faults that the simulated table can switch on, and its sound choices."""
    if settings and profile is None:
        raise InputError("--set changes a profile: name one with --profile")
    terms = None if profile is None else load_profile(profile, settings or ()).terms
    applies = {name: None if terms is None else fault.applies(terms) for name, fault in FAULTS.items()}
    if as_json:
        rows = [
            {
                "name": name,
                "description": each.description,
                "shows_in": each.shows_in,
                "applies": applies[name],
            }
            for name, each in FAULTS.items()
        ]
        choices = [{"name": name, "description": description} for name, description in CHOICES.items()]
        opt.print_json({"format": 1, "faults": rows, "choices": choices})
        return
    groups: dict[str, list[str]] = {title: [] for title in _GROUPS.values()}
    for name, fault in FAULTS.items():
        title = f"Not applicable to {profile}" if applies[name] is False else _GROUPS[fault.shows_in]
        groups.setdefault(title, []).append(name)
    out = console()
    for title, names in groups.items():
        if names:
            heading(out, title)
        for name in names:
            say(out, f"- {name}: {FAULTS[name].description}", indent=2)
    heading(out, "Sound choices for --choice, where the rules are silent")
    for name, description in CHOICES.items():
        say(out, f"- {name}: {description}", indent=2)
