"""A report on shoes alone."""

from rich.console import Console

from shoecert.core.result import Result
from shoecert.report.shoes import shoe_counts, shoe_line, shoe_name

from .console import badge, heading, say

_SHOES, _REASONS = 8, 4


def show_shoe_report(out: Console, result: Result, *, verbose: bool) -> None:
    shoes = result.job.shoes if result.job else []
    for title, lines, most in (
        ("Shoes", [f"{each.outcome}: {shoe_name(each)}, {shoe_line(each)}" for each in shoes], _SHOES),
        ("Not checked", result.not_checked, _REASONS),
    ):
        shown = lines if verbose else lines[:most]
        left = len(lines) - len(shown)
        heading(out, title + f" ({left:,} more with --verbose)" * bool(left))
        for line in shown:
            say(out, f"- {line}", indent=2)
    out.print()
    say(out, badge(result.verdict, result.verdict, "; ".join(shoe_counts(shoes))))
