"""shoecert table"""

import json
import sys
from typing import Annotated

import typer

from shoecert.core.profile import load_profile
from shoecert_engine.errors import InputError

from . import options as opt
from .table_deal import deal_command
from .views.console import console, heading, say

app = typer.Typer(help="A simulated table, sound or with named faults.", no_args_is_help=True)
app.command("deal")(deal_command)

_GROUPS = {
    "play": "Faults in a round's cards or money",
    "offers": "Faults only in what is offered",
    "betting": "Faults in seating and betting",
}


@app.command()
def emulate(
    profile: opt.ProfileName = "live",
    settings: opt.Settings = None,
    faults: Annotated[
        list[str] | None,
        typer.Option("--fault", metavar="NAME", help="Switch on one of 'shoecert table faults'. Repeats."),
    ] = None,
    address: Annotated[
        str | None,
        typer.Option(
            "--listen", metavar="[HOST:]PORT", help="Serve on TCP, by default on loopback. 0 picks a port."
        ),
    ] = None,
    shoe: Annotated[
        str | None,
        typer.Option("--shoe", metavar="PORT", help="The shoe's port, if the hello names none."),
    ] = None,
    options: opt.ProtocolOptions = None,
    baud: opt.Baud = None,
) -> None:
    """Speak the table protocol on stdin and stdout, or on TCP."""
    from shoecert_drivers.tables.server import TableServer, address_of, listen
    from shoecert_drivers.tables.simulated import FAULTS

    values = load_profile(profile, settings or ()).values
    shoe_options = opt.assignments(options, "--option")
    server = TableServer(values, faults or (), shoe=shoe, shoe_options=shoe_options, baud=baud)
    for name in faults or ():
        if not FAULTS[name].applies(values):
            opt.tell(f"The fault {name} cannot show under these settings.")
    if address is None:
        if sys.stdin.isatty():
            opt.tell('Type one request a line, such as {"op": "hello", "protocol": 1}')
        server.serve(sys.stdin.buffer, sys.stdout.buffer)
        return
    with listen(address) as listener:
        print(f"Listening on {address_of(listener)}", file=sys.stderr, flush=True)
        server.serve_connections(listener)


@app.command("faults")
def list_faults(
    profile: Annotated[
        str | None, typer.Option("--profile", metavar="P", help="Say which faults apply to this profile.")
    ] = None,
    settings: opt.Settings = None,
    as_json: opt.AsJson = False,
) -> None:
    """The faults that the simulated table can switch on."""
    from shoecert_drivers.tables.simulated import FAULTS

    if settings and profile is None:
        raise InputError("--set changes a profile: name one with --profile")
    values = None if profile is None else load_profile(profile, settings or ()).values
    applies = {name: None if values is None else fault.applies(values) for name, fault in FAULTS.items()}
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
        print(json.dumps({"format": 1, "faults": rows}, indent=2))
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
