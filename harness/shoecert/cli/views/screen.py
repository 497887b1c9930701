"""Keeps what an operator must read on the screen, by waiting before it would scroll away."""

from collections.abc import Callable, Sequence

from rich.console import Console
from rich.text import Text

from shoecert.cli import prompts

from .console import text, wrapped


class Screen:
    """It waits only where a person is at both ends. Elsewhere it just prints."""

    def __init__(self, out: Console, wait: Callable[[], object]) -> None:
        self._out, self._wait = out, wait
        self._unread = 0

    def lines(self, body: str, style: str = "", margin: str | Text = "") -> list[Text]:
        return wrapped(self._out, margin if isinstance(margin, Text) else text(margin), text(body, style))

    def mark_read(self) -> None:
        self._unread = 0

    def add(self, lines: Sequence[Text]) -> None:
        """Print without waiting."""
        self._unread += len(lines)
        for line in lines:
            self._out.print(line, soft_wrap=True)

    def show(self, *blocks: Sequence[Text], below: int = 2) -> None:
        """The blocks share a screen if one can hold them, and so does each by itself. `below` lines stay free."""
        room = max(self._out.height - below, 1)
        self._make_room(sum(map(len, blocks)), room)
        for block in blocks:
            self._make_room(len(block), room)
            for line in block:
                self._make_room(1, room)
                self.add([line])

    def would_scroll(self, blocks: Sequence[Sequence[Text]], below: int) -> bool:
        return self._can_wait and self._unread + sum(map(len, blocks)) > self._out.height - below

    @property
    def _can_wait(self) -> bool:
        return self._out.is_terminal and prompts.can_ask()

    def _make_room(self, needed: int, room: int) -> None:
        # What needs several screens starts near the top of one.
        needed = needed if needed <= room else room * 3 // 4
        if self._unread + needed > room and self._can_wait:
            self._wait()
            self.mark_read()
