"""shoecert audit"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.profile import load_profile
from shoecert.core.window import Window
from shoecert.runs.audit import run_audit

from . import options as opt
from .views.console import progress_bar

DEFAULT_IDLE = 10.0


def audit_command(
    *,
    logs: opt.Logs,
    profile: opt.ProfileName,
    settings: opt.Settings = None,
    reading: opt.LogOptions,
    ledger: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The wallet's transactions, to reconcile with the log."),
    ] = None,
    ledger_mapping: Annotated[
        Path | None, typer.Option(metavar="FILE", help="How to read a vendor's ledger.")
    ] = None,
    jobs: Annotated[
        int, typer.Option(metavar="N", min=1, max=61, help="Processes to use. The result is the same.")
    ] = 1,
    shoe: opt.Shoe = None,
    port: opt.ShoeOptions,
    table: opt.Table = None,
    from_round: Annotated[
        str | None, typer.Option(metavar="ROUND", help="The first round: ROUND or SHOE/ROUND.")
    ] = None,
    to_round: Annotated[str | None, typer.Option(metavar="ROUND", help="The last round.")] = None,
    from_card: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="The capture's first card to use, from 1."),
    ] = None,
    to_card: Annotated[int | None, typer.Option(metavar="N", min=1, help="Its last card.")] = None,
    output: opt.Output,
) -> None:
    """Judge recorded play, round by round, against the rules and the shoe."""
    game = load_profile(profile, settings or ())
    source = None
    if shoe is None:
        port.refuse_without_shoe(from_card, to_card)
    else:
        bounded = replace(port, idle=DEFAULT_IDLE) if port.count is None and port.idle is None else port
        listening = opt.listening_on(bounded.source(shoe))
        source = replace(bounded.source(shoe), on_open=lambda: opt.tell(listening))
    window = Window(
        table=table, from_round=from_round, to_round=to_round, from_card=from_card, to_card=to_card
    )
    recorded = replace(reading.recorded(logs, source, window), ledger=ledger, ledger_mapping=ledger_mapping)
    with progress_bar("rounds", None) as step:
        result = output.seal(lambda folder: run_audit(folder, game, recorded, lambda _: step(), jobs))
    output.end_with(result)
