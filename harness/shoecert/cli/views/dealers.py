"""The dealers' table in the terminal."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from shoecert.core.dealing import Dealing
from shoecert.report import dealers
from shoecert.report.dealers import Rows

from .console import bullets, columns, heading, say, text

_NAME_WIDTH, _BRIEF_NAME_WIDTH = 24, 16
_ROWS = 40


def lines_of(table: Rows, name_width: int = _NAME_WIDTH) -> Iterator[Text]:
    names = [text(row[0]) for row in table.rows]
    for name in names:
        name.truncate(name_width, overflow="ellipsis")
    return columns([[name, *row[1:]] for name, row in zip(names, table.rows, strict=True)], table.heads)


def brief_table(dealing: Dealing, lines: int) -> list[Text]:
    """As many of the dealers as fit in so many lines."""
    heads, rows = dealers.summary(dealing)
    shown = rows if len(rows) < lines else rows[: max(lines - 2, 0)]
    if not shown:
        return []
    head, *body = lines_of(Rows(heads, shown), _BRIEF_NAME_WIDTH)
    more = [text(f"and {len(rows) - len(shown):,} more with --verbose", "dim")] * (len(shown) < len(rows))
    return [text(head.plain, "bold"), *body, *more]


def show_dealing(out: Console, dealing: Dealing) -> None:
    tables = dealers.tables(dealing)
    if dealers.has_trend(dealing):
        tables["Errors, voids and corrections in each of those periods"] = _trends(dealing)
    for title, (heads, rows) in tables.items():
        heading(out, title)
        for line in lines_of(Rows(heads, rows[:_ROWS])):
            out.print(Text("  ") + line, soft_wrap=True)
        if len(rows) > _ROWS:
            say(out, f"and {len(rows) - _ROWS:,} more, which --json gives", "dim", indent=2)
    bullets(out, "How the dealers differ", dealing.remarks)
    for note in dealers.notes(dealing):
        out.print()
        say(out, note, "dim")


def _trends(dealing: Dealing) -> Rows:
    rows = [
        [name, *(str(dealers.incidents(work)) if work.rounds else "-" for work in each.trend)]
        for name, each in dealing.dealers.items()
    ]
    return Rows(["Dealer", *(f"{number}." for number in range(1, len(dealing.periods) + 1))], rows)
