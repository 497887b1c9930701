"""shoecert export"""

from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.reasons import counted
from shoecert.review.disputes.export import write_findings, write_refunds
from shoecert.review.disputes.opened import open_folder
from shoecert.review.disputes.refunds import Refunds, refunds_of
from shoecert_engine.money import add, format_money

from . import options as opt
from .new_file import FOR_EXCEL, new_file
from .views.console import progress_bar

_ROWS_IN_A_SHEET = 1 << 20


def export_command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An evidence folder, or a job's.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file. If not given, stdout.")
    ] = None,
    refunds: Annotated[
        bool, typer.Option("--refunds", help="Give what each player was underpaid and not repaid.")
    ] = False,
    pseudonyms: opt.HidePlayers = False,
) -> None:
    """Write all the findings of a run or a job as CSV, or what each player is owed."""
    opened = open_folder(folder)
    names, line_end = opened.names(pseudonyms), "\r\n" if out else "\n"
    with new_file(out, FOR_EXCEL) as file:
        if refunds:
            found = refunds_of(opened, progress_bar)
            write_refunds(found.refunds, file, line_end, names)
            count, notes = len(found.refunds), [_in_all(found), *found.notes]
        else:
            count, notes = write_findings(opened, file, line_end, names, progress_bar)
    if out is not None:
        wrote = f"Wrote {counted(count, 'refund' if refunds else 'finding')} to {out}."
        opt.tell(f"{wrote} The run's verdict is {opened.sealed.result.verdict}." if opened.sealed else wrote)
        if count >= _ROWS_IN_A_SHEET:
            opt.tell(f"A spreadsheet shows only the first {_ROWS_IN_A_SHEET:,} rows.")
    for note in notes:
        opt.tell(note)


def _in_all(found: Refunds) -> str:
    if not found.rounds:
        return "No round of real play was read, so this does not show what anyone is owed."
    owed: dict[str | None, list[Decimal]] = defaultdict(list)
    for refund in found.refunds:
        owed[refund.holder.currency].append(refund.owed)
    sums = [
        format_money(add(amounts), currency) + " in no named currency" * (not currency and len(owed) > 1)
        for currency, amounts in owed.items()
    ]
    read = f"Read {counted(found.rounds, 'round')}."
    return f"{read} Owed in all: {', '.join(sums)}." if sums else f"{read} No amount is proven to be owed."
