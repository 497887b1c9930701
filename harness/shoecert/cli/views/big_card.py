"""The live view of a shoe: each card large enough to read from the table, the count, and alarms."""

from collections import deque
from collections.abc import Sequence

from rich.console import Group
from rich.live import Live
from rich.text import Text

from shoecert.core.card_order import SUIT_NAMES
from shoecert.core.events import Event, Note
from shoecert.judge.shoe.pairing import UNREAD
from shoecert.runs.reader.drawing import DrawingEnded
from shoecert.runs.reader.matching import link_trouble
from shoecert_drivers.shoes.events import CardRead, Drawn, Noise, ShoeEvent, Unread
from shoecert_engine.cards import Card

from .console import console, say, show_note, text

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
        elif not (isinstance(event, Noise) and event.harmless) and (trouble := link_trouble(event)):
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


class ShoeView:
    """Where stderr is not a terminal, only the alarms and the notes are printed."""

    def __init__(self, expected: Sequence[Card]) -> None:
        self._err, self._screen = console(stderr=True), _Screen(expected)
        self._live = Live(self._screen, console=self._err, transient=True, refresh_per_second=20)

    def start(self) -> None:
        if self._err.is_terminal:
            self._live.start()

    def stop(self) -> None:
        self._live.stop()

    def show(self, events: Sequence[ShoeEvent]) -> None:
        for alarm in filter(None, [self._screen.take(event) for event in events]):
            if self._err.is_terminal:
                self._err.bell()
            else:
                say(self._err, f"ALARM {alarm}")

    def note(self, event: Event) -> None:
        """While cards are drawn it stands above the large card, and stays there."""
        if isinstance(event, DrawingEnded):
            self.stop()
        if not (self._live.is_started and isinstance(event, Note)):
            show_note(event)
            return
        say(self._err, event.text, "bold yellow", 2)
        if event.tone == "alert":
            self._err.bell()
