"""shoecert show"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.review.disputes.dispute import dispute_of
from shoecert.review.disputes.gherkin import feature_of
from shoecert.review.disputes.lookup import RoundName, find_round
from shoecert.runs.stored import open_run
from shoecert_engine.errors import InputError

from . import options as opt
from .new_file import check_free, new_file
from .views.console import console
from .views.dispute import show_dispute
from .views.progress import progress_bar


def show_command(
    folder: opt.Folder,
    name: Annotated[
        str, typer.Argument(metavar="ROUND", help="ROUND, SHOE/ROUND, or a finding's FILE:LINE.")
    ],
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="With --gherkin, a new .feature file to write.")
    ] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="The table that played it.")] = None,
    nth: Annotated[int | None, typer.Option(metavar="N", min=1, help="Which of several matches.")] = None,
    gherkin: Annotated[
        bool, typer.Option("--gherkin", help="Give it as a scenario of what the rules require.")
    ] = False,
    pseudonyms: opt.HidePlayers = False,
    as_json: opt.AsJson = False,
) -> None:
    """Replay one round of an evidence folder, card by card."""
    if gherkin and as_json:
        raise InputError("--gherkin and --json are two forms of the round: give one")
    if file is not None:
        if not gherkin:
            raise InputError(f"show takes one round, and a file only after --gherkin: leave out {file}")
        if file.suffix != ".feature":
            raise InputError(f"spec run would skip {file}: give it a name that ends in .feature")
        check_free(file)
    run = open_run(folder)
    verdict = find_round(run, RoundName(name.strip(), table, nth), progress_bar)
    dispute = dispute_of(run, verdict, pseudonyms)
    if as_json:
        opt.print_json(dispute)
    elif not gherkin:
        show_dispute(console(), dispute)
    else:
        feature, notes = feature_of(run.game, verdict, dispute.findings)
        with new_file(file) as written:
            written.write(feature)
        if file is not None:
            for note in notes:
                opt.tell(note)
            opt.tell(f"Wrote {file}. 'shoecert spec run --features' plays it, under the run's profile.")
