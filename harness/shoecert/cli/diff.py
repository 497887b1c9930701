"""shoecert diff"""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from shoecert.core.reasons import counted
from shoecert.review.printing import Cited, printed
from shoecert.review.retest.comparing import compare
from shoecert.review.retest.model import TITLES, Retest
from shoecert.runs.stored import open_run
from shoecert_engine.errors import InputError

from . import options as opt
from .new_file import check_free, new_file
from .views.console import badge, bullets, console, heading, progress_bar, say

_SHOWN = 15


def diff_command(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The evidence folder of the first test.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="That of the retest.")],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write it to this new file, as a page to print.")
    ] = None,
    as_json: opt.AsJson = False,
) -> None:
    """Tell what a retest fixed, broke, still fails and did not test again. Exit 1 if something broke."""
    if html is not None:
        check_free(html)
    runs = open_run(old), open_run(new)
    if any(run.result.statistics for run in runs):
        raise InputError(
            "statistics are not compared, since each run has its own chance: read the two reports"
        )
    retest = compare(*runs, progress_bar)
    if as_json:
        opt.print_json(retest)
    else:
        _show(console(), retest)
    if html is not None:
        cited = dict(zip(("The first test", "The retest"), map(Cited.of, runs), strict=True))
        with new_file(html) as file:
            file.write(printed("retest.html", "Retest", cited, retest=retest, titles=TITLES))
        opt.tell(f"Wrote {html}.")
    raise typer.Exit(retest.exit_code)


def _show(out: Console, retest: Retest) -> None:
    for title, side in (("Old", retest.old), ("New", retest.new)):
        findings = counted(side.findings_total, "finding")
        say(out, f"{title}: {side.folder}, {side.command}, {side.verdict}, {findings}")
    if retest.shared_rounds:
        say(out, f"Both hold {counted(retest.shared_rounds, 'round')} with the same id, deal and play.")
    bullets(out, "Where the runs differ", retest.differences, 30)
    for outcome, title in TITLES.items():
        if outcome in retest.counts:
            heading(out, title)
        for by, count in retest.counts.get(outcome, {}).items():
            if by in ("clause", "round"):
                say(out, f"- {retest.named(outcome, by, _SHOWN)}", indent=2)
                continue
            changes = [change for change in getattr(retest, outcome) if change.by == by][:_SHOWN]
            for change in changes:
                say(out, f"- {change}", indent=2)
            if count > len(changes):
                say(out, f"and {count - len(changes):,} more, which --json gives", "dim", indent=2)
    bullets(out, "The new run left unchecked", retest.not_checked, 10)
    out.print()
    say(
        out,
        badge(retest.word, retest.standing, "; ".join(retest.totals) or "neither run has a proven failure"),
    )
