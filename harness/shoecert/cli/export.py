"""shoecert export"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.reasons import counted
from shoecert.runs.stored import open_run

from . import options as opt
from .new_file import new_file
from .show import HidePlayers
from .verify import Folder

_ROWS_IN_A_SHEET = 1 << 20


def export_command(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file. If not given, stdout.")
    ] = None,
    pseudonyms: HidePlayers = False,
) -> None:
    """Write all the findings of an evidence folder as CSV."""
    from shoecert.review.disputes.export import write_findings

    run = open_run(folder)
    if out is None:
        write_findings(run, sys.stdout, "\n", pseudonyms=pseudonyms)
        return
    # Excel reads a CSV file as UTF-8 only if it starts with the mark.
    with new_file(out, "utf-8-sig") as file:
        count = write_findings(run, file, pseudonyms=pseudonyms)
    opt.tell(f"Wrote {counted(count, 'finding')} to {out}. The run's verdict is {run.result.verdict}.")
    if count >= _ROWS_IN_A_SHEET:
        opt.tell(f"A spreadsheet shows only the first {_ROWS_IN_A_SHEET:,} rows.")
