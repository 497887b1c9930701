"""shoecert diff"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.runs.stored import open_run
from shoecert_engine.errors import InputError

from . import options as opt
from .views.console import console
from .views.progress import progress_bar


def diff_command(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The evidence folder of the first test.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="That of the retest.")],
    as_json: opt.AsJson = False,
) -> None:
    """Tell what a retest fixed, broke, still fails and did not test again. Exit 1 if something broke."""
    from shoecert.review.retest.comparing import compare

    from .views.retest import show_retest

    runs = open_run(old), open_run(new)
    if any(run.result.statistics for run in runs):
        raise InputError(
            "statistics are not compared, since each run has its own chance: read the two reports"
        )
    retest = compare(*runs, progress_bar)
    if as_json:
        print(retest.model_dump_json(indent=2, ensure_ascii=True))
    else:
        show_retest(console(), retest)
    raise typer.Exit(retest.exit_code)
