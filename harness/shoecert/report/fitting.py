"""Shares a fixed number of printed lines among the lists of page one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from shoecert_drivers.text import printable

_LINE_WIDTH = 45.5
"""In ems, less what is lost where a word does not fit."""
_MOST_CHARACTERS = 1000
_CUT = "… [cut]"


class Item(NamedTuple):
    text: str
    strong: bool = False
    lead: str = ""
    """A word or two in bold before it."""


class Line(NamedTuple):
    item: Item
    height: int
    """In print it is held to this many lines, however wide its letters are."""


@dataclass
class Block:
    """One list of page one. A line under it counts the items that did not fit."""

    title: str
    items: Sequence[Item]
    section: str
    """The one that has them all."""
    tallest: int = 3
    """The lines that one item may take."""
    names: Sequence[str] = ()
    """One for each item, by which it is still named if it does not fit."""
    shown: list[Line] = field(default_factory=list)

    @property
    def left(self) -> int:
        return len(self.items) - len(self.shown)

    @property
    def rest(self) -> Line:
        return fitted(Item(", ".join(self.names[len(self.shown) :])), 4)

    @property
    def height(self) -> int:
        more = 1 + self.rest.height * bool(self.names) if self.left else 0
        return sum(line.height for line in self.shown) + more

    def grow(self, spare: int, most: int) -> int:
        """Shows more items, up to `most` in all. Gives the lines that are then spare."""
        room, count = self.height + spare, len(self.shown)
        # The last item frees the line that counts the rest, so it may fit where the one before does not.
        for item in self.items[count : min(most, count + room)]:
            self.shown.append(fitted(item, self.tallest))
            if self.height <= room:
                count = len(self.shown)
        del self.shown[count:]
        return room - self.height


def fitted(item: Item, tallest: int) -> Line:
    text = printable(item.text[:_MOST_CHARACTERS])
    scale, lead = 1.08 if item.strong else 1, _width(item.lead) * 1.2
    height = max(ceil((lead + _width(text) * scale) / _LINE_WIDTH), 1)
    if height <= tallest:
        return Line(item._replace(text=text), height)
    room, kept = (tallest * _LINE_WIDTH - lead) / scale - _width(_CUT), 0
    while (room := room - _width(text[kept])) > 0:
        kept += 1
    return Line(item._replace(text=text[:kept] + _CUT), tallest)


def _width(text: str) -> float:
    """Roughly, in ems of Helvetica."""
    return sum(
        0.3 if c in " ,.;:'’iljtfr()-" else 0.72 if c.isupper() or c in "mw" else 0.56 if c < "\u2100" else 1
        for c in text
    )
