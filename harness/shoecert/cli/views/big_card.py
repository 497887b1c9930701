"""The live view of a shoe: each card large enough to read from the table, the count, and alarms."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Group
from rich.live import Live
from rich.text import Text

from shoecert.core.card_order import SUIT_NAMES
from shoecert.judge.shoe.pairing import UNREAD
from shoecert.runs.reader.matching import link_trouble
from shoecert_drivers.shoes.events import CardRead, Drawn, ShoeEvent, Unread
from shoecert_engine.cards import Card

from .console import console, say, text

# Five rows of dots for each sign.
_SIGNS = {
    "A": ".#. #.# ### #.# #.#",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# .#. .#. .#.",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "T": "#.### #.#.# #.#.# #.#.# #.###",
    "J": "..# ..# ..# #.# ###",
    "Q": ".##.. #..#. #..#. #.##. .##.#",
    "K": "#..# #.#. ##.. #.#. #..#",
    "?": "### ..# .## ... .#.",
    "S": "...#... ..###.. ####### ##.#.## ..###..",
    "H": ".##.##. ####### .#####. ..###.. ...#...",
    "D": "...#... ..###.. .#####. ..###.. ...#...",
    "C": "..###.. ..###.. ##.#.## ####### ...#...",
}


def big_card(card: str) -> Text:
    rows = zip(*(_SIGNS[sign].split() for sign in card), strict=True)
    drawn = "\n".join("  " + "..".join(row).replace(".", "  ").replace("#", "██") for row in rows)
    return Text(drawn, "yellow" if card == UNREAD else "red" if card[1:] in ("H", "D") else "")


class _Screen:
    def __init__(self, expected: Sequence[Card]) -> None:
        self.total = len(expected)
        self.card: str | None = None
        self.count = self.held_back = 0
        self.alarms: deque[str] = deque(maxlen=5)

    def take(self, event: ShoeEvent) -> str | None:
        """Note the event, and give the alarm that it raises."""
        alarm = None
        if isinstance(event, Drawn):
            self.held_back += 1
        elif isinstance(event, CardRead | Unread):
            self.count, self.held_back = self.count + 1, max(self.held_back - 1, 0)
            self.card = event.card if isinstance(event, CardRead) else UNREAD
            alarm = f"card {self.count} was not read: {event.reason}" if isinstance(event, Unread) else None
        elif trouble := link_trouble(event):
            alarm = f"{trouble[0]} after card {self.count}: {trouble[1]}"
        # A shoe that sends each frame three times gives each fault three times.
        if alarm is None or alarm in self.alarms:
            return None
        self.alarms.append(alarm)
        return alarm

    def __rich__(self) -> Group:
        face = big_card(self.card) if self.card else Text("\n\n  Waiting for the first card\n\n")
        name = (
            f"   {self.card} ({SUIT_NAMES[self.card[1]].lower()})"
            if self.card and self.card[1:] in SUIT_NAMES
            else ""
        )
        waiting = (
            f", and {self.held_back} drawn that the shoe will name after the round" if self.held_back else ""
        )
        count = Text(f"\n  Card {self.count} of {self.total}{name}{waiting}", "bold")
        return Group(Text(), face, count, *(text(f"  ALARM {alarm}", "bold red") for alarm in self.alarms))


@contextmanager
def shoe_view(expected: Sequence[Card]) -> Iterator[Callable[[Sequence[ShoeEvent]], None]]:
    """Where stderr is not a terminal, only the alarms are printed."""
    err, screen = console(stderr=True), _Screen(expected)
    live = Live(screen, console=err, transient=True, refresh_per_second=20)

    def show(events: Sequence[ShoeEvent]) -> None:
        for alarm in filter(None, [screen.take(event) for event in events]):
            if err.is_terminal:
                err.bell()
            else:
                say(err, f"ALARM {alarm}")

    if err.is_terminal:
        with live:
            yield show
    else:
        yield show
