"""The terminal. Nothing printed through here is read as markup or can send escape codes."""

from rich.console import Console
from rich.text import Text

from shoecert.core.events import Event, Note
from shoecert_drivers.text import printable

VERDICT_STYLES = {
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
    hanging = 2 if body.plain.startswith("- ") else 0
    for number, part in enumerate(body.wrap(out, max(out.width - indent - hanging, 20))):
        part.rstrip()
        out.print(Text(" " * (indent + (hanging if number else 0))) + part, soft_wrap=True)


def heading(out: Console, title: str) -> None:
    out.print()
    say(out, title, "bold")


def bullets(out: Console, title: str, lines: list[str], most: int = 1000) -> None:
    if lines:
        heading(out, title)
        for line in lines[:most]:
            say(out, f"- {line}", indent=2)
        if len(lines) > most:
            say(out, f"and {len(lines) - most:,} more, which --json gives", "dim", indent=2)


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
