"""A round record, laid out as its cards."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from rich.text import Text

from shoecert.core.result import Finding
from shoecert.report.rounds import Row, round_rows

from .console import columns, text


def cards_text(cards: Sequence[str]) -> Text:
    return Text(" ").join(text(card, "bold red" if card[1:] in ("H", "D") else "bold") for card in cards)


def round_lines(
    record: Mapping[str, Any], findings: Sequence[Finding] = (), covered: Container[str] | None = None
) -> Iterator[Text]:
    """The rows that the findings are about are pointed at."""
    rows = round_rows(record, findings, covered)
    cells = [
        (r.name.lower(), cards_text(r.cards), r.total and f"({r.total})", r.play, _money(r)) for r in rows
    ]
    for row, line in zip(rows, columns(cells), strict=True):
        yield Text("> " if row.marked else "  ") + line


def _money(row: Row) -> str:
    amounts = (("staked", row.stake), ("returned", row.returned))
    return ", ".join(f"{what} {amount}" for what, amount in amounts if amount)
