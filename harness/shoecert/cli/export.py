"""shoecert export"""

from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.reasons import counted
from shoecert.review.disputes.export import write_findings
from shoecert.runs.stored import open_run

from . import options as opt
from .new_file import FOR_EXCEL, new_file

_ROWS_IN_A_SHEET = 1 << 20


def export_command(
    folder: opt.Folder,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file. If not given, stdout.")
    ] = None,
    pseudonyms: opt.HidePlayers = False,
) -> None:
    """Write all the findings of an evidence folder as CSV."""
    run = open_run(folder)
    with new_file(out, FOR_EXCEL) as file:
        count = write_findings(run, file, "\r\n" if out else "\n", pseudonyms=pseudonyms)
    if out is None:
        return
    opt.tell(f"Wrote {counted(count, 'finding')} to {out}. The run's verdict is {run.result.verdict}.")
    if count >= _ROWS_IN_A_SHEET:
        opt.tell(f"A spreadsheet shows only the first {_ROWS_IN_A_SHEET:,} rows.")
