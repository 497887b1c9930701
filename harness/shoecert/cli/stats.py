"""shoecert stats"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.profile import load_profile
from shoecert.core.window import Window
from shoecert_engine.errors import InputError

from . import options as opt
from .views.console import progress_bar


def stats_command(
    *,
    profile: opt.ProfileName,
    logs: Annotated[
        list[Path] | None, typer.Argument(metavar="LOG", help="The table's logs, in order.")
    ] = None,
    settings: opt.Settings = None,
    reading: opt.LogOptions,
    table: opt.Table = None,
    ignore_shuffles: Annotated[
        bool,
        typer.Option(
            "--ignore-shuffles", help="For a continuous shuffler, or shoe ids that do not mark shuffles."
        ),
    ] = False,
    confidence: Annotated[
        float, typer.Option(metavar="SHARE", help="The least chance that no test rejects a fair table.")
    ] = 0.99,
    readings: Annotated[
        bool, typer.Option("--readings", help="Also work out what each open setting is worth.")
    ] = False,
    shoe: Annotated[Path | None, typer.Option(metavar="CAPTURE", help="A capture of the shoe.")] = None,
    port: opt.CaptureOptions,
    cards_per_shoe: Annotated[
        int | None,
        typer.Option(metavar="N", help="Every shoe in the capture is exactly N cards, burns included."),
    ] = None,
    burn_starts_shoe: Annotated[
        bool,
        typer.Option("--burn-starts-shoe", help="A marked burn starts a new shoe."),
    ] = False,
    output: opt.Output,
) -> None:
    """Test whether the cards and the players' results fit a fair game."""
    game, source = load_profile(profile, settings or ()), None
    if shoe is not None:
        if not shoe.is_file():
            raise InputError(
                f"--shoe {shoe} is not a file: name a capture, as 'shoecert shoe read --record' makes"
            )
        source = port.source(str(shoe))
    else:
        port.refuse_without_shoe()
    # They load SciPy, which --help and a refusal need not wait for.
    from shoecert.runs.stats.judging import StatsOptions
    from shoecert.runs.stats.run import run_stats

    recorded = reading.recorded(logs or [], source, Window(table=table))
    options = StatsOptions(
        confidence=confidence,
        cards_per_shoe=cards_per_shoe,
        burn_starts_shoe=burn_starts_shoe,
        ignore_shuffles=ignore_shuffles,
        readings=readings,
    )
    output.end_with(output.seal(lambda folder: run_stats(folder, game, recorded, options, progress_bar)))
