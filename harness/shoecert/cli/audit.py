"""shoecert audit"""

from typing import Annotated

import typer

from shoecert.api import audit
from shoecert.core.profile import load_profile
from shoecert.core.window import Window
from shoecert_engine.errors import InputError

from . import options as opt
from .views.progress import progress_bar

_WINDOW = "Window"
DEFAULT_IDLE = 10.0


def audit_command(
    logs: opt.Logs,
    profile: opt.ProfileName,
    settings: opt.Settings = None,
    log_format: opt.LogFormat = None,
    mapping: opt.LogMapping = None,
    jobs: Annotated[
        int, typer.Option(metavar="N", min=1, max=61, help="Processes to use. The result is the same.")
    ] = 1,
    shoe: opt.Shoe = None,
    protocol: opt.Protocol = None,
    protocol_options: opt.ProtocolOptions = None,
    baud: opt.Baud = None,
    line: opt.Line = None,
    listen_only: opt.ListenOnly = False,
    count: opt.Count = None,
    idle: opt.Idle = None,
    declared: opt.Declared = None,
    any_ten: Annotated[
        bool,
        typer.Option(
            "--any-ten", help="The log writes T for a jack, queen or king too.", rich_help_panel="Shoe"
        ),
    ] = False,
    table: Annotated[
        str | None, typer.Option(help="Only this table's rounds.", rich_help_panel=_WINDOW)
    ] = None,
    from_round: Annotated[
        str | None, typer.Option(help="The first round: ROUND or SHOE/ROUND.", rich_help_panel=_WINDOW)
    ] = None,
    to_round: Annotated[str | None, typer.Option(help="The last round.", rich_help_panel=_WINDOW)] = None,
    from_card: Annotated[
        int | None,
        typer.Option(min=1, help="The capture's first card to use, from 1.", rich_help_panel=_WINDOW),
    ] = None,
    to_card: Annotated[
        int | None, typer.Option(min=1, help="Its last card.", rich_help_panel=_WINDOW)
    ] = None,
    as_json: opt.AsJson = False,
    out: opt.Out = None,
    details: opt.DetailsFile = None,
) -> None:
    """Judge recorded play, round by round, against the rules and the shoe."""
    game = load_profile(profile, settings or ())
    source = None
    if shoe is not None:
        if count is None and idle is None:
            idle = DEFAULT_IDLE
        listening = opt.listening_on(shoe, count, idle)
        source = opt.shoe_source(
            shoe,
            protocol,
            protocol_options,
            baud,
            line,
            listen_only,
            count,
            idle,
            declared,
            on_open=lambda: opt.tell(listening),
        )
    elif any(
        (protocol, protocol_options, baud, line, listen_only, count, idle, declared, from_card, to_card)
    ):
        raise InputError("an option for the shoe is given, but no shoe: add --shoe SOURCE")
    window = Window(
        table=table, from_round=from_round, to_round=to_round, from_card=from_card, to_card=to_card
    )
    with progress_bar("rounds", None) as step:
        result = audit(
            logs,
            game,
            shoe=source,
            window=window,
            out=out,
            on_round=lambda _: step(),
            log_format=log_format,
            mapping=mapping,
            any_ten=any_ten,
            jobs=jobs,
            details=details,
        )
    opt.end_with(result, as_json, out)
