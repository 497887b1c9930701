"""Options and endings that several commands share."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from shoecert.core.result import Result
from shoecert.evidence.details import Details, load_details
from shoecert.evidence.names import REPORT
from shoecert.evidence.shoe_input import ShoeSource
from shoecert_drivers.shoes.base import LineSettings
from shoecert_drivers.shoes.port import line_settings
from shoecert_engine.errors import InputError

from .views.console import console, say
from .views.result import show_result

ProfileName = Annotated[
    str,
    typer.Option("--profile", metavar="P", help="live, live-vip, online, online-multihand, or a TOML file."),
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Settle or change a setting. Repeats.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]
Out = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="Write the evidence to this new folder.")
]
DetailsFile = Annotated[
    Details | None,
    typer.Option(
        "--details",
        metavar="FILE",
        envvar="SHOECERT_DETAILS",
        parser=lambda name: load_details(Path(name)),
        help="The lab, client and item to name in the report, as TOML.",
    ),
]
BenchFile = Annotated[
    Path | None,
    typer.Option("--bench", metavar="FILE", help="A TOML file of these options. The command line wins."),
]
Logs = Annotated[list[Path], typer.Argument(metavar="LOG...", help="The table's logs, in order.")]
LogFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help="jsonl, json, csv, tsv, xlsx or a plug-in. Told from the file if not given.",
    ),
]
LogMapping = Annotated[
    Path | None,
    typer.Option(
        "--mapping", metavar="FILE", help="How to read a vendor's layout. 'log inspect' drafts one."
    ),
]

_SHOE = "Shoe"
Shoe = Annotated[
    str | None,
    typer.Option(
        "--shoe", metavar="SOURCE", help="A serial port, a pyserial URL or a capture.", rich_help_panel=_SHOE
    ),
]
Protocol = Annotated[
    str | None,
    typer.Option(
        "--protocol",
        metavar="NAME",
        help="What the shoe speaks: a name, or a TOML file.",
        rich_help_panel=_SHOE,
    ),
]
ProtocolOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--option", metavar="NAME=VALUE", help="An option of the protocol. Repeats.", rich_help_panel=_SHOE
    ),
]
Baud = Annotated[
    int | None,
    typer.Option("--baud", min=1, help="Override the protocol's baud rate.", rich_help_panel=_SHOE),
]
Line = Annotated[
    str | None,
    typer.Option(
        "--line", metavar="8N1", help="Override the data bits, parity and stop bits.", rich_help_panel=_SHOE
    ),
]
ListenOnly = Annotated[
    bool,
    typer.Option(
        "--listen-only", help="For a tap: never write, and keep DTR and RTS down.", rich_help_panel=_SHOE
    ),
]
Count = Annotated[
    int | None,
    typer.Option(
        "--count", metavar="N", min=1, help="On a live port, end after N cards.", rich_help_panel=_SHOE
    ),
]
Idle = Annotated[
    float | None,
    typer.Option(
        "--idle",
        metavar="SECONDS",
        help="On a live port, end after this much silence.",
        rich_help_panel=_SHOE,
    ),
]
Declared = Annotated[
    str | None,
    typer.Option(
        "--declare", metavar="hardware|emulator", help="Say what the source is.", rich_help_panel=_SHOE
    ),
]


def assignments(values: list[str] | None, option: str) -> dict[str, str]:
    pairs = [value.partition("=") for value in values or ()]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f"{option} takes NAME=VALUE, and not {name!r}")
    return {name.strip(): value for name, _, value in pairs}


def declaration(value: str | None) -> str | None:
    if value not in (None, "hardware", "emulator"):
        raise InputError(f"--declare takes hardware or emulator, and not {value!r}")
    return value


def shoe_source(
    source: str,
    protocol: str | None,
    protocol_options: list[str] | None,
    baud: int | None,
    line: str | None,
    listen_only: bool,
    count: int | None,
    idle: float | None,
    declared: str | None,
    **more: Any,
) -> ShoeSource:
    """The shoe options of a command line. `more` sets the other fields of `ShoeSource`."""
    line_settings(LineSettings(), baud, line)  # A mistyped setting is refused even with a capture.
    options = assignments(protocol_options, "--option")
    return ShoeSource(
        source,
        protocol,
        options,
        baud,
        count,
        idle,
        declaration(declared),
        line=line,
        listen_only=listen_only,
        **more,
    )


def listening_on(source: str, count: int | None, idle: float | None) -> str:
    ends = [f"{count} cards" if count else "", f"{idle:g} seconds of silence" if idle else ""]
    return f"Listening on {source} until {' or '.join(filter(None, ends)) or 'Ctrl-C'}."


def tell(message: str) -> None:
    """Progress and prompts go to stderr, so that stdout holds the result alone."""
    say(console(stderr=True), message)


def end_with(result: Result, as_json: bool, out: Path | None) -> NoReturn:
    if as_json:
        print(result.to_json())
    else:
        show_result(console(), result)
    if out is not None:
        tell(f"The evidence is in {out}, and its report is {out / REPORT}")
    raise typer.Exit(result.exit_code)


def new_folder(command: str) -> Path:
    """A free name, such as `watch-DATE-TIME`, for work that cannot be had again and was given no --out."""
    name = f"{command}-{datetime.now():%Y%m%d-%H%M%S}"
    places = (Path(f"{name}-{number}" if number > 1 else name) for number in range(1, 10**6))
    return next(place for place in places if not place.exists())
