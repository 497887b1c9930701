"""The wrong line of a paytable paid."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ...conditions import Shown
from ...layout import NOTHING
from ...paytables import Line, Paytable
from ...round import Round
from .reach import misreading, wrong_line


@lru_cache(maxsize=256)
def _without_false_conditions(line: Line) -> Line:
    unset: dict[str, Any] = {name: None for name, value in vars(line).items() if value is False}
    return replace(line, **unset)


@wrong_line("side-bet-last-line-paid", "Of the lines that hold, the last is paid.")
class LastLinePaid(Round):
    def line_paid(self, paytable: Paytable, shown: Shown) -> Line | None:
        return next(reversed(self.lines_that_hold(paytable, shown)), None)


@wrong_line("side-bet-best-line-paid", "Of the lines that hold, the one with the highest odds is paid.")
class BestLinePaid(Round):
    def line_paid(self, paytable: Paytable, shown: Shown) -> Line | None:
        return max(self.lines_that_hold(paytable, shown), key=lambda line: line.odds, default=None)


@wrong_line("side-bet-lines-added", "The winnings of all the lines that hold are added.")
class LinesAdded(Round):
    def paytable_return(self, paytable: Paytable, shown: Shown, stake: Fraction) -> Fraction:
        others = self.lines_that_hold(paytable, shown)[1:]
        more = sum((self.rounded(stake * line.odds) for line in others), NOTHING)
        return super().paytable_return(paytable, shown, stake) + more


@wrong_line("side-bet-odds-of-next-line", "Every line but the last is paid at the odds of the one below.")
class OddsOfNextLine(Round):
    def line_paid(self, paytable: Paytable, shown: Shown) -> Line | None:
        line, lines = super().line_paid(paytable, shown), paytable.lines
        return lines[lines.index(line) + 1] if line in lines[:-1] else line


@wrong_line("side-bet-first-line-skipped", "The first line of a paytable is never tried.")
class FirstLineSkipped(Round):
    def lines_that_hold(self, paytable: Paytable, shown: Shown) -> list[Line]:
        return super().lines_that_hold(replace(paytable, lines=paytable.lines[1:]), shown)


@wrong_line("side-bet-last-line-skipped", "The last line of a paytable is never tried.")
class LastLineSkipped(Round):
    def lines_that_hold(self, paytable: Paytable, shown: Shown) -> list[Line]:
        return super().lines_that_hold(replace(paytable, lines=paytable.lines[:-1]), shown)


@wrong_line(
    "side-bet-middle-lines-swapped", "The second and third lines of a paytable are tried in the wrong order."
)
class MiddleLinesSwapped(Round):
    def lines_that_hold(self, paytable: Paytable, shown: Shown) -> list[Line]:
        lines = paytable.lines
        return super().lines_that_hold(
            replace(paytable, lines=(*lines[:1], *lines[1:3][::-1], *lines[3:])), shown
        )


@misreading(
    "side-bet-false-condition-ignored",
    "A condition that is set to false is taken as not set.",
    lambda line: _without_false_conditions(line) != line,
)
class FalseConditionIgnored(Round):
    def ranks_fit(self, line: Line, ranks: str) -> bool:
        return super().ranks_fit(_without_false_conditions(line), ranks)

    def holds(self, line: Line, shown: Shown) -> bool:
        return super().holds(_without_false_conditions(line), shown)
