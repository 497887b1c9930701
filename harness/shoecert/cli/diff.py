"""shoecert diff"""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from shoecert.core.reasons import counted
from shoecert.review.retest.comparing import compare
from shoecert.review.retest.model import Outcome, Retest
from shoecert.runs.stored import open_run
from shoecert_engine.errors import InputError

from . import options as opt
from .views.console import badge, bullets, console, heading, progress_bar, say

_TITLES: dict[Outcome, str] = {
    "fixed": "Fixed",
    "still_failing": "Still failing",
    "not_retested": "Not retested",
    "changed": "Failing in another way",
    "broke": "Broke",
}
_SHOWN = 15


def diff_command(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The evidence folder of the first test.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="That of the retest.")],
    as_json: opt.AsJson = False,
) -> None:
    """Tell what a retest fixed, broke, still fails and did not test again. Exit 1 if something broke."""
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
    raise typer.Exit(retest.exit_code)


def _show(out: Console, retest: Retest) -> None:
    for title, side in (("Old", retest.old), ("New", retest.new)):
        findings = counted(side.findings_total, "finding")
        say(out, f"{title}: {side.folder}, {side.command}, {side.verdict}, {findings}")
    if retest.shared_rounds:
        say(out, f"Both hold {counted(retest.shared_rounds, 'round')} with the same id, deal and play.")
    bullets(out, "Where the runs differ", retest.differences, 30)
    for outcome, title in _TITLES.items():
        if outcome in retest.counts:
            heading(out, title)
        for by, count in retest.counts.get(outcome, {}).items():
            changes = [change for change in getattr(retest, outcome) if change.by == by][:_SHOWN]
            more = f"and {count - len(changes):,} more" if count > len(changes) else None
            if by in ("clause", "round"):
                names = [change.name for change in changes]
                say(out, f"- {counted(count, by)}: {', '.join(filter(None, [*names, more]))}", indent=2)
                continue
            for change in changes:
                say(out, f"- {change}", indent=2)
            if more:
                say(out, f"{more}, which --json gives", "dim", indent=2)
    bullets(out, "The new run left unchecked", retest.not_checked, 10)
    out.print()
    say(out, _ending(retest))


def _ending(retest: Retest) -> Text:
    """Green only if nothing is left: exit 0 alone does not say that the table is sound."""
    parts = [
        f"{title.lower()}: {', '.join(counted(count, by) for by, count in retest.counts[outcome].items())}"
        for outcome, title in _TITLES.items()
        if outcome in retest.counts
    ]
    clear = retest.new.verdict == "PASS" and not retest.not_retested
    word = "SOMETHING BROKE" if retest.exit_code else "NOTHING BROKE"
    colour = "FAIL" if retest.exit_code else "PASS" if clear else "INCONCLUSIVE"
    return badge(word, colour, "; ".join(parts) or "neither run has a proven failure")
