"""The terminal. Nothing printed through here is read as markup or can send escape codes."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from shoecert.core.events import Event, Note
from shoecert_drivers.text import printable

Row = Sequence[Text | str | int | None]
_VERDICT_STYLES = {
    "PASS": "bold white on green",
    "FAIL": "bold white on red",
    "INCONCLUSIVE": "bold black on yellow",
}


def console(*, stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        # A sentence stays on one line in a pipe or a CI log, where it may be searched for.
        made.width = 1000
    return made


def text(value: object, style: str = "") -> Text:
    return Text(printable(str(value)), style)


def say(out: Console, line: object = "", style: str = "", indent: int = 0) -> None:
    """One line or wrapped paragraph, with no padding at its right."""
    body = line if isinstance(line, Text) else text(line, style)
    if body.plain.startswith("- "):
        say_beside(out, Text(" " * indent + "- "), body[2:])
    else:
        say_beside(out, Text(" " * indent), body)


def wrapped(out: Console, margin: Text, body: Text) -> list[Text]:
    """The lines of a paragraph, of which the first has `margin` at its left."""
    lines = []
    for number, part in enumerate(body.wrap(out, max(out.width - len(margin), 20))):
        part.rstrip()
        lines.append(Text.assemble(" " * len(margin) if number else margin, part))
    return lines


def say_beside(out: Console, margin: Text, body: Text) -> None:
    for line in wrapped(out, margin, body):
        out.print(line, soft_wrap=True)


def heading(out: Console, title: str) -> None:
    out.print()
    say(out, title, "bold")


def bullets(out: Console, title: str, lines: list[str], most: int = 1000, rest: str = "--json") -> None:
    if lines:
        heading(out, title)
        for line in lines[:most]:
            say(out, f"- {line}", indent=2)
        if len(lines) > most:
            say(out, f"and {len(lines) - most:,} more, which {rest} gives", "dim", indent=2)


def columns(rows: Sequence[Row], titles: Sequence[str] = ()) -> Iterator[Text]:
    """Lines in which the cells are aligned. A column with nothing in it is left out."""
    cells = [[c if isinstance(c, Text) else text("" if c is None else c) for c in row] for row in rows]
    used = [place for place, column in enumerate(zip(*cells, strict=True)) if any(column)]
    if titles:
        cells.insert(0, [text(title, "dim") for title in titles])
    widths = {place: max(row[place].cell_len for row in cells) for place in used}
    for row in cells:
        line = Text("  ").join(row[place] + " " * (widths[place] - row[place].cell_len) for place in used)
        line.rstrip()
        yield line


def table(out: Console, titles: Sequence[str], rows: Sequence[Row]) -> None:
    for line in columns(rows, titles):
        out.print(Text("  ") + line, soft_wrap=True)


def badge(word: str, verdict: str, after: str = "") -> Text:
    """A word in the colours of a verdict."""
    return Text.assemble((f" {word} ", _VERDICT_STYLES[verdict]), " ", text(after))


def show_note(event: Event) -> None:
    """For a run whose only events are notes to its operator."""
    out = console(stderr=True)
    match event:
        case Note(line, "heading"):
            heading(out, line)
        case Note(line, "cards"):
            say(out, line, "bold cyan", 6)
        case Note(line, tone):
            say(out, line, "bold yellow" if tone == "alert" else "", 2)


_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(what: str, total: int | None) -> Iterator[Callable[[], object]]:
    """Where stderr is not a terminal, one plain line stands for the bar."""
    err = console(stderr=True)
    if not err.is_terminal:
        if total and total > 1:
            say(err, f"{total:,} {what}")
        yield lambda: None
        return
    count = "{task.completed:,}" + (f" of {total:,} " if total else " ")
    with Progress(
        BarColumn(), TextColumn(count + what), TimeElapsedColumn(), console=err, transient=True
    ) as bar:
        task, done, due = bar.add_task("", total=total), 0, 0.0

        def step() -> None:
            nonlocal done, due
            done += 1
            if time.monotonic() > due:
                due = time.monotonic() + _REDRAW_SECONDS
                bar.update(task, completed=done)

        yield step
